"""Links and paths to a skill's or plugin's own files that lead nowhere, or will once installed."""

import os
import posixpath
import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from slash_lsp.base.limits import examined
from slash_lsp.base.problems import Fix, Problem, quoted
from slash_lsp.base.text import Edit, Excerpt, Span, is_one_slip_from
from slash_lsp.catalog.entries import Entry, Origin
from slash_lsp.catalog.parts import Definition
from slash_lsp.catalog.scan import is_within
from slash_lsp.diagnostics.registry import CommandFile, PartFile, file_rule, part_rule
from slash_lsp.index.path_wording import Wording, is_made_up, teaches_packaging
from slash_lsp.index.paths import WrittenPath, find_from, folders_of, locate, written_paths
from slash_lsp.project.disk import Disk
from slash_lsp.project.view import HostView
from slash_lsp.prompts.inclusions import Inclusions

_FILE = re.compile(r".*[\w)]\.(?!(?:com|org|net|io|dev|ai)$)[A-Za-z]\w{0,8}")
_READING = ("references", "reference", "resources")
_BUNDLED = (*_READING, "scripts", "assets", "templates", "examples")
_INVENTORY = r"(?i)resource|reference|bundled|script|asset|template|included|helper|support"
_IN_HOME = r"\.[\w./-]+?/(?:skills|plugins|extensions)/"
_MOST_FOLDERS = 30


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


class _Fault(NamedTuple):
    message: str
    meant: str | None = None
    """What to write for the whole path."""


@file_rule
def broken_link(file: CommandFile) -> Iterable[Problem]:
    return _in_definition(file.view, file.disk, file.entry)


@part_rule
def broken_link_in_part(file: PartFile) -> Iterable[Problem]:
    return _in_definition(file.view, file.disk, file.part)


def _in_definition(view: HostView, disk: Disk, entry: Definition) -> Iterable[Problem]:
    is_read = entry.status != "not-loaded" or entry.is_blocked
    if not (entry.file and entry.dialect and entry.path and is_read) or entry.span:
        return ()
    body, purpose, inclusions = entry.read().body, entry.file.text, entry.dialect.inclusions
    return broken_paths(PathText(view, disk, entry.origin, entry.path, body, purpose, inclusions))


def broken_paths(text: PathText) -> Iterator[Problem]:
    """Report each fault once, where it first shows. Its fix changes every place."""
    body, paths = text.body, written_paths(text.body.text)
    judge = _Judge(text, paths)
    faults: dict[object, list[tuple[WrittenPath, _Fault]]] = {}
    for written in examined(filter(_names_a_file, paths), "paths"):
        if fault := judge.fault_of(written):
            faults.setdefault(_cause(written, fault), []).append((written, fault))
    for places in faults.values():
        written, (message, meant) = places[0]
        edits = tuple(Edit(body.locate(*w.whole), w.spell(f.meant)) for w, f in places if f.meant)
        if len(places) > 1:
            message += f" This file has the fault in {len(places)} places."
        fixes = (Fix(f"Change to {quoted(meant, 80)}", edits),) if meant else ()
        code = "missing-file" if written.form == "attachment" else "broken-link"
        yield Problem(code, body.locate(*written.whole), message, fixes=fixes)


def _names_a_file(written: WrittenPath) -> bool:
    is_folder = written.form == "link" and written.path.endswith("/")
    return written.root not in ("unknown", "project") and bool(
        is_folder or _FILE.fullmatch(written.path)
    )


def _cause(written: WrittenPath, fault: _Fault) -> object:
    """Return what the places of one fault share: the wrong part, and what it should be."""
    wrong = posixpath.normpath(written.lead + written.path).split("/")
    right = posixpath.normpath(fault.meant).split("/") if fault.meant else []
    while wrong and right and wrong[-1] == right[-1]:
        del wrong[-1], right[-1]
    return tuple(wrong), tuple(right)


class _Judge:
    """Decides, for the paths of one text, which are its author's to get right."""

    def __init__(self, text: PathText, paths: list[WrittenPath]) -> None:
        self._text, self._paths, self._disk = text, paths, text.disk
        self._folders = folders = folders_of(text.view, text.path, text.disk)
        is_in_skill = text.origin.kind == "skill" and folders.skill
        self._skill = folders.skill if is_in_skill else None
        self._package = folders.package if text.origin.package else None
        named = (name for name, value in text.origin.variables.items() if value == self._package)
        self._package_variable = next(named, None)

    def fault_of(self, written: WrittenPath) -> _Fault | None:
        if written.root == "home":
            fault = self._installed_path(written)
        elif target := locate(written, self._folders, self._disk):
            fault = self._out_of_reach(written, target.base, target.path)
        else:
            fault = self._missing(written)
        return fault if fault and self._is_meant(written) else None

    def _wording(self, written: WrittenPath) -> Wording:
        return Wording(self._text.body.text, written)

    @cached_property
    def _teaches(self) -> bool:
        return teaches_packaging(self._text.purpose)

    def _is_meant(self, written: WrittenPath) -> bool:
        wording = self._wording(written)
        if is_made_up(written.path) or not wording.is_instruction or wording.is_example:
            return False
        if written.form != "link" and (wording.may_be_absent or wording.is_label):
            return False
        return posixpath.basename(written.path) not in self._outputs

    @cached_property
    def _outputs(self) -> set[str]:
        """The names of the files that the text says are written."""
        files = filter(_names_a_file, self._paths)
        return {posixpath.basename(w.path) for w in files if self._wording(w).is_output}

    def _missing(self, written: WrittenPath) -> _Fault | None:
        folders, path = self._folders, written.path
        if written.root != "relative":
            base = self._skill if written.root == "skill" else self._package
            if not base or self._teaches or posixpath.basename(path).startswith("."):
                return None
            return self._absent(written, base, self._nearest(base, path))
        if written.form == "attachment":
            is_own = path.startswith(("./", "../")) or not self._text.origin.is_published
            if not is_own or self._wording(written).code:
                return None
            return self._absent(written, folders.own, self._nearest(folders.own, path))
        if written.form == "link":
            return self._missing_link(written)
        return self._missing_word(written, self._skill) if self._skill else None

    def _missing_link(self, written: WrittenPath) -> _Fault | None:
        own, path = self._folders.own, written.path
        home = self._skill or self._package
        place = os.path.normpath(os.path.join(own, path))
        near = self._nearest(own, path, home)
        if self._skill:
            top = path.removeprefix("./").partition("/")[0]
            is_users = top in ("src", "docs") or bool(re.match(r"\.\w", top))
            is_own = bool(near) or not is_users or self._has_folder(top)
        else:
            is_beside = path.startswith("../") or path.removeprefix("./").startswith(_READING)
            is_own = is_beside and is_within(place, self._folders.project)
        return self._absent(written, own, near) if is_own else None

    def _missing_word(self, written: WrittenPath, skill: str) -> _Fault | None:
        path = written.path.removeprefix("./")
        top, slash, _ = path.partition("/")
        name = os.path.basename(skill)
        if not slash:
            near = self._respelled(self._folders.own, path)
            is_told = near and self._wording(written).is_pointed_to
            return self._absent(written, skill, near) if is_told else None
        if f"skills/{name}/" in path:
            return self._installed_path(written)
        is_sibling = bool(re.fullmatch(r"\.\./[\w-]+/(?:SKILL\.md|references/.*)", path))
        if not (top.lower() in (*_BUNDLED, name) or is_sibling or self._has_folder(top)):
            return None
        wording = self._wording(written)
        if self._teaches or wording.follows_a_move or self._is_another_skills(path, wording):
            return None
        if top == name:
            is_own = wording.is_run and not self._has(skill, path.partition("/")[2])
            return self._absent(written, skill, None) if is_own else None
        near = self._nearest(self._folders.own, written.path, skill)
        is_reading = is_sibling or (top in _READING and path.endswith(".md"))
        if wording.is_in_block:
            is_own = (wording.is_run and bool(near or self._has_folder(top))) or (
                is_reading and wording.is_pointed_to
            )
        elif top.lower() in _BUNDLED or is_sibling:
            is_listed = wording.is_listed and re.search(_INVENTORY, wording.heading)
            is_own = is_reading or bool(near or is_listed) or self._has_folder(top)
        else:
            is_own = path.endswith(".md") and wording.is_pointed_to and top != "docs"
        return self._absent(written, skill, near) if is_own else None

    def _absent(self, written: WrittenPath, base: str, near: str | None) -> _Fault:
        shown = quoted(written.lead + written.path, 80)
        meant = written.lead + near if near else None
        if near and near.lower() == posixpath.normpath(written.path).lower():
            message = f"{shown} has the wrong letter case, so it is not found on Linux."
            return _Fault(f"{message} Write {quoted(written.lead + near, 80)}.", meant)
        place = os.path.normpath(os.path.join(base, written.path))
        holders = (("skill", self._skill), ("plugin", self._package))
        where = next((f" in this {noun}" for noun, f in holders if f and is_within(place, f)), "")
        verb = "run" if self._wording(written).is_run else "read"
        noun = "link" if written.form == "link" else "path"
        advice = f"Did you mean {quoted(meant, 80)}?" if meant else None
        return _Fault(
            f"{shown} does not exist{where}, so the model cannot {verb} it. "
            + (advice or f"Add the file, or remove the {noun}."),
            meant,
        )

    def _out_of_reach(self, written: WrittenPath, base: str, place: str) -> _Fault | None:
        """Judge a path that leads somewhere here, by where it leads for the plugin's users."""
        package, path = self._package, written.path
        if written.root == "relative" and base == self._skill and self._is_inline_shell(written):
            if find_from(self._folders.project, path, self._disk):
                return None
            cause = f"{self._text.view.host.agent} runs this in the working directory"
            return self._from_root(written, cause, place)
        if not package or not self._package_variable or not self._text.origin.is_published:
            return None
        if not is_within(place, package):
            if not path.startswith("../") or base == self._folders.project:
                return None
            return _Fault(
                f"{quoted(written.lead + path, 80)} lies outside the plugin. Only the plugin's "
                "folder is installed, so its users lack the file. Move it in, or link to its URL."
            )
        if written.root != "relative" or (self._skill and base != package) or self._teaches:
            return None
        wording, top = self._wording(written), path.removeprefix("./").partition("/")[0]
        is_reading = path.endswith(".md") and top in (*_READING, "skills", "templates", "..")
        is_needed = wording.is_run or (is_reading and wording.is_pointed_to)
        if "/" not in path or not is_needed or wording.follows_a_move or self._names_its_root:
            return None
        where = "this skill or the user's project" if self._skill else "the user's project"
        return self._from_root(written, f"The model looks for it in {where}", place)

    @cached_property
    def _names_its_root(self) -> bool:
        """Whether the text tells the model where the plugin is, so that it can find the rest."""
        return f"${{{self._package_variable}}}" in self._text.body.text

    def _installed_path(self, written: WrittenPath) -> _Fault | None:
        """Judge a path through the folder where the author expects the skill to be installed."""
        if written.root == "home" and not re.match(_IN_HOME, written.path):
            return None
        for folder in filter(None, (self._skill, self._package)):
            _, found, rest = written.path.rpartition(f"/{os.path.basename(folder)}/")
            if not found:
                continue
            if not (target := find_from(folder, rest, self._disk)):
                is_own = rest.partition("/")[0] in _BUNDLED and not self._teaches
                return self._absent(written, folder, None) if is_own else None
            wording, origin = self._wording(written), self._text.origin
            is_in_project = origin.level == "project" and not origin.is_published
            is_elsewhere = self._package or (is_in_project and written.root == "home")
            if is_elsewhere and (wording.is_run or wording.is_pointed_to):
                cause = "A plugin is not installed there" if self._package else "It is not in home"
                return self._from_root(written, cause, target.path)
        return None

    def _from_root(self, written: WrittenPath, cause: str, place: str) -> _Fault:
        text, skill = self._text, self._skill
        is_in_skill = bool(skill and is_within(place, skill))
        meant = _relative(place, skill or self._folders.own)
        if self._package and self._package_variable and not text.is_bundled:
            meant = f"${{{self._package_variable}}}/{_relative(place, self._package)}"
        elif is_in_skill and self._is_inline_shell(written):
            meant = _relative(place, self._folders.project)
        elif not skill:
            return _Fault(f"{quoted(written.lead + written.path, 80)} will not be found. {cause}.")
        shown = quoted(written.lead + written.path, 80)
        return _Fault(f"{shown} will not be found. {cause}. Write {quoted(meant, 100)}.", meant)

    def _is_inline_shell(self, written: WrittenPath) -> bool:
        return any(span.touches(written.span.start) for span in self._inline_shell) and (
            not self._wording(written).follows_a_move
        )

    @cached_property
    def _inline_shell(self) -> list[Span]:
        return [each.span for each in self._text.inclusions.shell_commands(self._text.body.text)]

    def _has(self, folder: str, path: str) -> bool:
        return find_from(folder, path, self._disk) is not None

    def _has_folder(self, name: str) -> bool:
        folder = self._skill and name != ".." and os.path.join(self._skill, name)
        return bool(folder and self._disk.ask(os.path.isdir, folder))

    def _is_another_skills(self, path: str, wording: Wording) -> bool:
        beside = os.path.dirname(self._skill or "")
        skills = {child.name for child in self._disk.children(beside)}
        return any(self._has(beside, f"{n}/{path}") for n in wording.names_nearby if n in skills)

    def _nearest(self, base: str, path: str, home: str | None = None) -> str | None:
        """Find what a path from `base` may mean: another case or place in `home`, or a slip."""
        if respelled := self._respelled(base, path):
            return respelled
        name, folders = posixpath.basename(path).lower(), [home or base]
        found: list[str] = []
        for folder in folders:
            for child in self._disk.children(folder):
                place = os.path.join(folder, child.name)
                if not child.is_directory:
                    found += [place] if child.name.lower() == name else []
                elif len(folders) < _MOST_FOLDERS and not child.name.startswith("."):
                    folders.append(place)
        if len(found) == 1 and name not in ("skill.md", "readme.md", "index.md"):
            return _relative(found[0], base)
        parent = posixpath.dirname(path)
        beside = self._disk.children(os.path.normpath(os.path.join(base, parent)))
        is_distinct = len(name) > 6 and not re.search(r"\d", name)
        slips = (c.name for c in beside if is_distinct and is_one_slip_from(name, c.name))
        return next((posixpath.join(parent, slip) for slip in slips), None)

    def _respelled(self, base: str, path: str) -> str | None:
        parts = []
        for part in posixpath.normpath(path).split("/"):
            names = ("..", *(child.name for child in self._disk.children(base)))
            if not (stored := next((n for n in names if n.lower() == part.lower()), None)):
                return None
            parts.append(stored)
            base = os.path.normpath(os.path.join(base, stored))
        return "/".join(parts) if parts != posixpath.normpath(path).split("/") else None


def _relative(path: str, base: str) -> str:
    return os.path.relpath(path, base).replace(os.sep, "/")
