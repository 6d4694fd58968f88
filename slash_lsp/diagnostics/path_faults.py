"""Which paths in a text are its author's to get right, and what is wrong with each.

A path that leads nowhere is more often an example, an output or the user's than a fault. So a
warning needs evidence both that the file is the author's and that the model needs it.
"""

import os
import posixpath
import re
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from slash_lsp.base.limits import EXAMINED
from slash_lsp.base.problems import quoted
from slash_lsp.base.text import Excerpt, Span
from slash_lsp.catalog.entries import Entry, Origin
from slash_lsp.catalog.files import file_key
from slash_lsp.catalog.scan import is_within, lineage
from slash_lsp.catalog.walk import SKILL_FILE
from slash_lsp.index.near_paths import nearest, relative, respelled
from slash_lsp.index.path_wording import Wording, is_made_up, teaches_packaging
from slash_lsp.index.paths import WrittenPath, find_from, folders_of, locate, names_package
from slash_lsp.project.disk import Disk
from slash_lsp.project.view import HostView
from slash_lsp.prompts.inclusions import Inclusions

_READING = ("references", "reference", "resources")
_BUNDLED = (*_READING, "scripts", "assets", "templates", "examples")
_INVENTORY = r"(?i)(?:resource|reference|script|asset|template)(?:s| files)\b|bundled|supporting"
_MOST_ALIKE = 20
_MOST_SHELL = 200
_SHARED = rf"/(?:{'|'.join(_BUNDLED)})/"
_PROJECT_PAGE = r"(?:\.\./)+[A-Z_]+\.md"
# A marketplace's clone and the cache do hold plugins.
_IN_HOME = r"\.[\w-]+/(?:[\w-]+/)?(?:skills|plugins|extensions)/(?!marketplaces/|cache/)"
_HOSTS_VARIABLE = r"\$\{?(?:CLAUDE_|extensionPath)"


class PathText(NamedTuple):
    """A text that a model gets or is led to, with what decides whether its paths work."""

    view: HostView
    disk: Disk
    origin: Origin
    path: str
    body: Excerpt
    purpose: str
    """The text that says what it is for: its own, or its skill's."""
    inclusions: Inclusions = Inclusions()
    is_bundled: bool = False
    """Whether the model reads it with a tool, so that the host fills in no variable."""

    @classmethod
    def bundled(cls, view: HostView, disk: Disk, skill: Entry, path: str, text: str) -> "PathText":
        purpose = skill.file.text if skill.file else ""
        return cls(view, disk, skill.origin, path, Excerpt(text), purpose, is_bundled=True)


class PathFault(NamedTuple):
    message: str
    meant: str | None = None
    """What to write for the whole path."""
    lost_folder: str | None = None
    """The outermost folder on the way that is missing too."""
    is_sure: bool = True
    """Whether there is evidence that the file is the author's, and is needed."""

    def sure_if(self, evidence: object) -> "PathFault":
        return self._replace(is_sure=bool(evidence))


class PathJudge:
    """Decides, for the paths of one text, which are its author's to get right."""

    def __init__(self, text: PathText, paths: list[WrittenPath]) -> None:
        self._text, self._disk, self._paths = text, text.disk, paths
        self._by_name: dict[str, list[WrittenPath]] = {}
        for written in paths:
            self._by_name.setdefault(posixpath.basename(written.path), []).append(written)
        # A linked file was written for the place where it really is.
        disk = text.disk
        real = disk.ask(file_key, text.path) if disk.ask(os.path.islink, text.path) else ""
        self._folders = folders = folders_of(text.view, real or text.path, text.disk)
        self._is_linked = bool(real)
        is_in_skill = text.origin.kind == "skill" and folders.skill
        self._skill = folders.skill if is_in_skill else None
        self._package = folders.package if text.origin.package else None
        self._package_variable = next(filter(names_package, text.origin.variables), None)

    def fault_of(self, written: WrittenPath) -> PathFault | None:
        if written.root == "home":
            fault = self._installed_path(written)
        elif target := locate(written, self._folders, self._disk):
            fault = self._out_of_reach(written, target.base, target.path)
        elif self._is_linked and self._has(os.path.dirname(self._text.path), written.path):
            return None
        else:
            fault = self._missing(written)
        if not fault or not self._is_meant(written):
            return None
        if self._skill and self._text.path == os.path.join(self._skill, "README.md"):
            fault = fault._replace(is_sure=False)  # It tells people how to install the skill.
        # A file that the skill's own text names too is reported there, once.
        is_repeat = self._text.is_bundled and written.lead + written.path in self._text.purpose
        return None if is_repeat and not fault.meant else fault

    def _wording(self, written: WrittenPath) -> Wording:
        return Wording(self._text.body.text, written)

    @cached_property
    def _teaches(self) -> bool:
        return teaches_packaging(self._text.purpose)

    def _is_meant(self, written: WrittenPath) -> bool:
        wording = self._wording(written)
        if is_made_up(written.path) or not wording.is_instruction or wording.is_example:
            return False
        if written.form != "link" and (
            wording.may_be_absent or wording.is_label or wording.is_quoted
        ):
            return False
        alike = self._by_name[posixpath.basename(written.path)][:_MOST_ALIKE]
        return not any(self._wording(each).is_output for each in alike)

    def _missing(self, written: WrittenPath) -> PathFault | None:
        folders, path = self._folders, written.path
        if written.root != "relative":
            return self._missing_below_root(written)
        if written.form == "attachment":
            is_own = path.startswith(("./", "../")) or not self._text.origin.is_published
            if not is_own or self._wording(written).code:
                return None
            return self._absent(written, folders.own, nearest(self._disk, folders.own, path))
        if written.form == "link":
            return self._missing_link(written)
        return self._missing_word(written, self._skill) if self._skill else None

    def _missing_below_root(self, written: WrittenPath) -> PathFault | None:
        base, path = self._package if written.root == "package" else self._skill, written.path
        if not base or self._teaches or posixpath.basename(path).startswith("."):
            return None
        wording, is_shipped = self._wording(written), path.partition("/")[0] in _BUNDLED
        is_needed = wording.is_run or wording.is_pointed_to
        # The author's own variable may stand for any skill or plugin, or for a folder in one.
        is_hosts = re.match(_HOSTS_VARIABLE, written.lead)
        if not is_hosts and not (is_shipped and is_needed):
            return None
        near = nearest(self._disk, base, path)
        is_sure = (is_needed or is_shipped or near) if is_hosts else written.root == "bundle"
        return self._absent(written, base, near).sure_if(is_sure)

    def _missing_link(self, written: WrittenPath) -> PathFault | None:
        own, path = self._folders.own, written.path
        home = self._skill or self._package
        place = os.path.normpath(os.path.join(own, path))
        near = nearest(self._disk, own, path, home)
        near = None if near == os.path.basename(self._text.path) else near
        if self._skill:
            top = path.removeprefix("./").partition("/")[0]
            is_users = top in ("src", "docs") or bool(re.match(r"\.\w", top))
            if self._text.origin.is_published and not is_within(place, home or own):
                is_users = not path.endswith((".md", "/")) and not re.search(_SHARED, path)
                # It climbs out of the repository, so it counts from where the skill is installed.
                if re.fullmatch(_PROJECT_PAGE, path) and not is_within(
                    place, self._folders.project
                ):
                    return None
            is_own = bool(near) or not is_users or self._has_folder(top)
        else:
            is_beside = path.startswith("../") or path.removeprefix("./").startswith(_READING)
            is_own = is_beside and is_within(place, self._folders.project)
        if not is_own:
            return None
        # A sample's links, or a copied page's, lead to folders where none of its links works.
        folder = posixpath.dirname(path)
        is_sure = (
            not self._text.is_bundled
            or (near and (near.lower() == path.lower() or near.endswith(posixpath.basename(path))))
            or not {"references", SKILL_FILE}.isdisjoint(path.split("/"))
            or any(w.form == "link" and posixpath.dirname(w.path) == folder for w in self._working)
        )
        return self._absent(written, own, near).sure_if(is_sure)

    @cached_property
    def _working(self) -> list[WrittenPath]:
        """The relative paths that lead to something from the file's folder or its skill's."""
        folders = list(filter(None, {self._folders.own, self._skill}))
        return [
            each
            for each in self._paths[:EXAMINED]
            if each.root == "relative" and any(self._has(folder, each.path) for folder in folders)
        ]

    def _missing_word(self, written: WrittenPath, skill: str) -> PathFault | None:
        path = written.path.removeprefix("./")
        top, slash, _ = path.partition("/")
        name = os.path.basename(skill)
        if not slash:
            near = respelled(self._disk, self._folders.own, path)
            is_other = near and near != os.path.basename(self._text.path)
            is_told = is_other and self._wording(written).is_pointed_to
            return self._absent(written, skill, near) if is_told else None
        if top.isupper() and not self._has_folder(top):
            return None  # It stands for a folder, as a variable does.
        if f"skills/{name}/" in path:
            return self._installed_path(written)
        is_sibling = bool(re.fullmatch(r"\.\./[\w-]+/(?:SKILL\.md|references/.*)", path))
        if not (top.lower() in (*_BUNDLED, name) or is_sibling or self._has_folder(top)):
            return None
        wording = self._wording(written)
        if self._teaches or not wording.is_instruction or wording.follows_a_move:
            return None
        if top == name:
            is_own = wording.is_run and not self._has(skill, path.partition("/")[2])
            return self._absent(written, skill, None) if is_own else None
        if wording.is_anothers or self._is_another_skills(path, wording):
            return None
        near = nearest(self._disk, self._folders.own, written.path, skill)
        if not is_sibling and not (top in _READING and path.endswith(".md")):
            return self._missing_file(written, skill, near)
        if wording.is_in_block and not wording.is_pointed_to:
            return None
        is_sure = near or wording.is_pointed_to or self._is_in_inventory(written, top)
        is_likely = is_sibling or self._has_folder(top) or not self._text.is_bundled
        return self._absent(written, skill, near).sure_if(is_sure) if is_sure or is_likely else None

    def _missing_file(self, written: WrittenPath, skill: str, near: str | None) -> PathFault | None:
        """Judge a path such as `scripts/a.py`, which the user's project may have as well."""
        wording, top = self._wording(written), written.path.removeprefix("./").partition("/")[0]
        if wording.is_in_block and not wording.is_run:
            return None
        has_folder, is_usual = self._has_folder(top), top.lower() in _BUNDLED
        near_top = near and relative(os.path.join(self._folders.own, near), skill).partition("/")[0]
        if near_top in ("template", "templates", "assets") and near_top != top:
            return None  # The skill copies it into the project.
        is_run = wording.is_run and has_folder and not wording.is_in_project
        # A script in a folder that the skill lacks is a copy, or the project's own.
        is_here = self._has_folder(posixpath.dirname(written.path))
        is_moved = near_top and near_top.lower() == top.lower() and (is_here or not is_run)
        is_sure = (
            (is_usual and (is_moved or (near and top in _READING)))
            or (is_usual and self._is_in_inventory(written, top))
            or (
                has_folder
                and top != "docs"
                and written.path.endswith(".md")
                and wording.is_pointed_to
            )
            # A skill's pages mostly show how to work in the user's project.
            or (is_run and is_here and wording.is_step and (near or not self._text.is_bundled))
        )
        is_likely = is_run or (is_usual and (near or (has_folder and top != "scripts")))
        return self._absent(written, skill, near).sure_if(is_sure) if is_sure or is_likely else None

    def _is_in_inventory(self, written: WrittenPath, top: str) -> bool:
        """Whether it is in a list of the skill's files, by its heading or its other paths."""
        wording = self._wording(written)
        if not wording.is_listed:
            return False
        if re.search(_INVENTORY, wording.heading):
            return self._has_folder(top) or not self._text.is_bundled
        paragraph = wording.paragraph
        return any(
            paragraph.touches(each.span.start) and f"{top}/" in each.path for each in self._working
        )

    def _absent(self, written: WrittenPath, base: str, near: str | None) -> PathFault:
        shown = quoted(written.lead + written.path, 80)
        # Another skill's file is not this one's file of the same name.
        if near and not near.startswith("../") and self._leads_to_another_skill(written, base):
            near = None
        meant = written.lead + near if near else None
        if near and near.lower() == posixpath.normpath(written.path).lower():
            message = f"{shown} has the wrong letter case, so it is not found on Linux."
            return PathFault(f"{message} Write {quoted(written.lead + near, 80)}.", meant)
        place = os.path.normpath(os.path.join(base, written.path))
        holders = (("skill", self._skill), ("plugin", self._package))
        where = next((f" in this {noun}" for noun, f in holders if f and is_within(place, f)), "")
        verb = "run" if self._wording(written).is_run else "read"
        noun = "link" if written.form == "link" else "path"
        advice = f"Did you mean {quoted(meant, 80)}?" if meant else None
        lost = [f for f in lineage(os.path.dirname(place)) if not self._disk.exists(f)]
        return PathFault(
            f"{shown} does not exist{where}, so the model cannot {verb} it. "
            + (advice or f"Add the file, or remove the {noun}."),
            meant,
            lost[-1] if lost and not meant else None,
        )

    def _leads_to_another_skill(self, written: WrittenPath, base: str) -> bool:
        if not self._skill or f"/{os.path.basename(self._skill)}/" in written.path:
            return False
        way = relative(os.path.normpath(os.path.join(base, written.path)), self._skill)
        return bool(re.match(rf"(?:\.\./)++(?!{_SHARED[1:]})[^/]+/", way))

    def _out_of_reach(self, written: WrittenPath, base: str, place: str) -> PathFault | None:
        """Judge a path that leads somewhere here, by where it leads for the plugin's users."""
        package, path = self._package, written.path
        if written.root == "relative" and base == self._skill and self._is_inline_shell(written):
            is_opened = "/" in path or self._wording(written).is_run
            if not is_opened or find_from(self._folders.project, path, self._disk):
                return None
            cause = f"{self._text.view.host.agent} runs this in the working directory"
            return self._from_root(written, cause, place)
        if not package or not self._package_variable or not self._text.origin.is_published:
            return None
        if not is_within(place, package):
            if not path.startswith("../") or base == self._folders.project:
                return None
            # Most such links cite a design note or another plugin, for those who browse the source.
            return PathFault(
                f"{quoted(written.lead + path, 80)} lies outside the plugin. Only the plugin's "
                "folder is installed, so its users lack the file. Move it in, or link to its URL."
            ).sure_if(written.root != "relative" or self._wording(written).is_run)
        is_from_skill = self._skill and (base != package or base == self._skill)
        if written.root != "relative" or is_from_skill or self._teaches:
            return None
        wording, top = self._wording(written), path.removeprefix("./").partition("/")[0]
        is_reading = path.endswith(".md") and top in (*_READING, "skills", "templates", "..")
        is_needed = wording.is_run or (is_reading and wording.is_pointed_to)
        if "/" not in path or not is_needed or wording.follows_a_move or wording.is_placed:
            return None
        if not self._is_inline_shell(written) and (self._text.is_bundled or self._names_its_root):
            return None
        where = "this skill or the user's project" if self._skill else "the user's project"
        fault = self._from_root(written, f"The model looks for it in {where}", place)
        # A skill can be called by its name, and is told where it is. A README is for people.
        is_findable = path.endswith((SKILL_FILE, "README.md")) or (self._skill and top == "skills")
        # Where the repository is the plugin, its scripts are its developers' too.
        is_aside = wording.is_run and (package == self._folders.project or not wording.is_step)
        return fault.sure_if(self._is_inline_shell(written) or not (is_findable or is_aside))

    @cached_property
    def _names_its_root(self) -> bool:
        """Whether the text tells the model where the plugin is, so that it can find the rest."""
        return f"${{{self._package_variable}}}" in self._text.body.text

    def _installed_path(self, written: WrittenPath) -> PathFault | None:
        """Judge a path through the folder where the author expects the skill to be installed."""
        if written.root == "home" and not re.match(_IN_HOME, written.path):
            return None
        wording, origin = self._wording(written), self._text.origin
        is_needed = wording.is_run or wording.is_pointed_to
        for folder in filter(None, (self._skill, self._package)):
            _, found, rest = written.path.rpartition(f"/{os.path.basename(folder)}/")
            if not found:
                continue
            if not (target := find_from(folder, rest, self._disk)):
                is_own = rest.partition("/")[0] in _BUNDLED and not self._teaches
                return self._absent(written, folder, None).sure_if(is_needed) if is_own else None
            is_in_project = origin.level == "project" and not origin.is_published
            is_elsewhere = self._package or (is_in_project and written.root == "home")
            if is_elsewhere and is_needed:
                cause = "A plugin is not installed there" if self._package else "It is not in home"
                return self._from_root(written, cause, target.path)
            break
        return None

    def _from_root(self, written: WrittenPath, cause: str, place: str) -> PathFault:
        text, skill = self._text, self._skill
        shown = quoted(written.lead + written.path, 80)
        is_in_skill = bool(skill and is_within(place, skill))
        meant = relative(place, skill or self._folders.own)
        if self._package and self._package_variable and not text.is_bundled:
            meant = f"${{{self._package_variable}}}/{relative(place, self._package)}"
        elif is_in_skill and self._is_inline_shell(written):
            meant = relative(place, self._folders.project)
        elif not skill:
            return PathFault(f"{shown} will not be found. {cause}.")
        return PathFault(f"{shown} will not be found. {cause}. Write {quoted(meant, 100)}.", meant)

    def _is_inline_shell(self, written: WrittenPath) -> bool:
        if not any(span.touches(written.span.start) for span in self._inline_shell):
            return False
        wording = self._wording(written)
        return not (wording.follows_a_move or wording.is_only_text)

    @cached_property
    def _inline_shell(self) -> list[Span]:
        found = self._text.inclusions.shell_commands(self._text.body.text)
        return [each.span for each in islice(found, _MOST_SHELL)]

    def _has(self, folder: str, path: str) -> bool:
        return find_from(folder, path, self._disk) is not None

    def _has_folder(self, name: str) -> bool:
        folder = self._skill and name not in ("", "..") and os.path.join(self._skill, name)
        return bool(folder and self._disk.ask(os.path.isdir, folder))

    def _is_another_skills(self, path: str, wording: Wording) -> bool:
        beside = os.path.dirname(self._skill or "")
        # Skills may be grouped in folders.
        above = os.path.dirname(beside)
        is_grouped = os.path.basename(beside) != "skills" and is_within(
            above, self._folders.project
        )
        folders = (beside, above) if is_grouped else (beside,)
        # A model that knows the other skill's name will find a text there, but just runs a script.
        told = self._names_in_text if path.endswith(".md") else _names_in(wording.nearby)
        return any(
            self._has(folder, f"{child.name}/{path}")
            for folder in folders
            for child in self._disk.children(folder)
            if child.name in told
        )

    @cached_property
    def _names_in_text(self) -> set[str]:
        return _names_in(f"{self._text.body.text} {self._text.purpose}")


def _names_in(text: str) -> set[str]:
    """Return the words of a text that might be a folder's name."""
    return set(re.findall(r"\w(?:[\w.-]*\w)?", " ".join(set(text.split()))))
