"""A text with paths in it, and what the rules for them know of its surroundings."""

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
from slash_lsp.index.near_paths import relative
from slash_lsp.index.path_wording import Wording, teaches_packaging
from slash_lsp.index.paths import WrittenPath, find_from, folders_of, names_package
from slash_lsp.project.disk import Disk
from slash_lsp.project.view import HostView
from slash_lsp.prompts.dialect import Dialect

READING = ("references", "reference", "resources")
BUNDLED = (*READING, "scripts", "assets", "templates", "examples")
SHARED = rf"/(?:{'|'.join(BUNDLED)})/"
_MOST_SHELL = 200
_SOURCES = ("src/", "lib/", "test/", "tests/")
_SKILL_VARIABLE = "${CLAUDE_SKILL_DIR}"
_LOCK = "skills-lock.json"


class PathText(NamedTuple):
    """A text that a model gets or is led to, with what decides whether its paths work."""

    view: HostView
    disk: Disk
    origin: Origin
    path: str
    body: Excerpt
    purpose: str
    """The text that says what it is for: its own, or its skill's."""
    dialect: Dialect | None = None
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


class PathSite:
    """The paths of one text, in their skill and package."""

    def __init__(self, text: PathText, paths: list[WrittenPath]) -> None:
        self.text, self.disk, self._paths = text, text.disk, paths
        self.by_name: dict[str, list[WrittenPath]] = {}
        for written in paths:
            self.by_name.setdefault(posixpath.basename(written.path), []).append(written)
        # A linked file was written for the place where it really is.
        disk = text.disk
        real = disk.ask(file_key, text.path) if disk.ask(os.path.islink, text.path) else ""
        self.folders = folders = folders_of(text.view, real or text.path, text.disk)
        self.is_linked = bool(real)
        is_in_skill = text.origin.kind == "skill" and folders.skill
        self.skill = folders.skill if is_in_skill else None
        self.package = folders.package if text.origin.package else None
        self.package_variable = next(filter(names_package, text.origin.variables), None)

    def wording(self, written: WrittenPath) -> Wording:
        return Wording(self.text.body.text, written)

    @cached_property
    def teaches(self) -> bool:
        return teaches_packaging(self.text.purpose)

    @cached_property
    def working(self) -> list[WrittenPath]:
        """The relative paths that lead to something from the file's folder or its skill's."""
        folders = list(filter(None, {self.folders.own, self.skill}))
        return [
            each
            for each in self._paths[:EXAMINED]
            if each.root == "relative" and any(self.has(folder, each.path) for folder in folders)
        ]

    def is_inline_shell(self, written: WrittenPath) -> bool:
        if not any(span.touches(written.span.start) for span in self._inline_shell):
            return False
        wording = self.wording(written)
        return not (wording.follows_a_move or wording.is_only_text)

    @cached_property
    def _inline_shell(self) -> list[Span]:
        dialect = self.text.dialect
        found = dialect.inclusions.shell_commands(self.text.body.text) if dialect else ()
        return [each.span for each in islice(found, _MOST_SHELL)]

    def has(self, folder: str, path: str) -> bool:
        return find_from(folder, path, self.disk) is not None

    def is_beside(self, written: WrittenPath) -> bool:
        """Whether it is the bare name of a page in the same folder, which needs no judging."""
        path = written.path
        is_bare = written.root == "relative" and path.endswith(".md") and "/" not in path
        return is_bare and self.text.is_bundled and self.has(self.folders.own, path)

    def has_folder(self, name: str) -> bool:
        found = self.skill and name not in ("", "..") and find_from(self.skill, name, self.disk)
        return bool(found and self.disk.ask(os.path.isdir, found.path))

    @property
    def skill_variable(self) -> str | None:
        """What the host replaces with the skill's folder in this text, if anything."""
        dialect = None if self.text.is_bundled else self.text.dialect
        return _SKILL_VARIABLE if dialect and any(dialect.variables(_SKILL_VARIABLE)) else None

    @cached_property
    def names_its_root(self) -> bool:
        """Whether the text tells the model where the plugin is, so that it can find the rest."""
        text = self.text.body.text
        return f"${{{self.package_variable}}}" in text or any(
            each.root == "package" and str(self.package_variable) not in each.lead
            for each in self._paths
        )

    @cached_property
    def runs_sources(self) -> bool:
        """Whether it runs the plugin's sources or tests, as a guide for its developers does."""
        return any(
            self.package and self.has(self.package, each.path) and self.wording(each).is_run
            for each in self._paths[:EXAMINED]
            if each.root == "relative" and each.path.removeprefix("./").startswith(_SOURCES)
        )

    @cached_property
    def is_fetched(self) -> bool:
        """Whether an installer's lock file lists the skill, so that an update would undo a fix."""
        if not self.skill:
            return False
        root = os.path.normpath(os.path.join(self.skill, "../../.."))
        lock = is_within(root, self.folders.project) and self.disk.read(os.path.join(root, _LOCK))
        name = re.escape(os.path.basename(self.skill))
        entry = rf'"{name}": *\{{[^{{}}]{{0,999}}"sourceType": *"(?!local")'
        return bool(lock and re.search(entry, lock.text))

    @cached_property
    def names_in_text(self) -> set[str]:
        return folder_names(f"{self.text.body.text} {self.text.purpose}")

    def absent(self, written: WrittenPath, base: str, near: str | None) -> PathFault:
        shown = quoted(written.lead + written.path, 80)
        # Another skill's file is not this one's file of the same name.
        if near and not near.startswith("../") and self._leads_to_another_skill(written, base):
            near = None
        meant = written.lead + near if near else None
        if near == posixpath.normpath(written.path):
            return PathFault(f"{shown} is a symbolic link that leads nowhere. Mend or replace it.")
        if near and near.lower() == posixpath.normpath(written.path).lower():
            message = f"{shown} has the wrong letter case, so it is not found on Linux."
            return PathFault(f"{message} Write {quoted(written.lead + near, 80)}.", meant)
        place = os.path.normpath(os.path.join(base, written.path))
        holders = (("skill", self.skill), ("plugin", self.package))
        where = next((f" in this {noun}" for noun, f in holders if f and is_within(place, f)), "")
        verb = "run" if self.wording(written).is_run else "read"
        noun = "link" if written.form == "link" else "path"
        advice = f"Did you mean {quoted(meant, 80)}?" if meant else None
        lost = [f for f in lineage(os.path.dirname(place)) if not self.disk.exists(f)]
        return PathFault(
            f"{shown} does not exist{where}, so the model cannot {verb} it. "
            + (advice or f"Add the file, or remove the {noun}."),
            meant,
            lost[-1] if lost and not meant else None,
        )

    def _leads_to_another_skill(self, written: WrittenPath, base: str) -> bool:
        if not self.skill or f"/{os.path.basename(self.skill)}/" in written.path:
            return False
        way = relative(os.path.normpath(os.path.join(base, written.path)), self.skill)
        return bool(re.match(rf"(?:\.\./)++(?!{SHARED[1:]})[^/]+/", way))


def folder_names(text: str) -> set[str]:
    """Return the words of a text that might be a folder's name."""
    return set(re.findall(r"\w(?:[\w.-]*\w)?", " ".join(set(text.split()))))
