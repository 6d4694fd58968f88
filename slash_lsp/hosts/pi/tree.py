"""What pi's search of one folder adds to the plain walk, and what it takes away."""

import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from slash_lsp.base.globs import matches
from slash_lsp.base.problems import quoted
from slash_lsp.catalog.ignore import report_if_too_large
from slash_lsp.catalog.scan import Scan
from slash_lsp.catalog.walk import SKILL_FILE
from slash_lsp.hosts.pi import AGENT, SKILLS

_FILES = (".gitignore", ".ignore", ".fdignore")


class _Rule(NamedTuple):
    line: str
    path: str
    glob: list[str]
    is_negated: bool
    needs_folder: bool


class Tree:
    """One folder that pi searches. Only the ignore files inside it count, in any letter case."""

    def __init__(self, scan: Scan, root: str) -> None:
        self._scan, self._root = scan, root
        self._rules: dict[tuple[str, ...], list[_Rule]] = {}
        self._holds_skill: dict[str, bool] = {}

    def parts(self, path: str) -> tuple[str, ...]:
        return tuple(path[len(os.path.join(self._root, "")) :].split(os.sep))

    def why_ignored(self, path: str) -> str | None:
        return self._why_ignored(self.parts(path))

    def is_inside_a_skill(self, path: str) -> bool:
        """Whether the search ends at another `SKILL.md` before it reaches this file."""
        parts = self.parts(path)
        depths = range(len(parts) - (parts[-1] == SKILL_FILE))
        return any(self._is_skill(parts[:depth]) for depth in depths)

    def loose_files(self, *, is_shared: bool) -> Iterator[str]:
        """Yield the other Markdown files that may be skills.

        pi takes those at the top of a folder, but in `.agents/skills` only those further down.
        """
        waiting: list[tuple[str, ...]] = [()] if self._scan.exists(self._root) else []
        entered = set()
        while waiting:
            folders = waiting.pop()
            directory = os.path.join(self._root, *folders)
            if (key := self._scan.key(directory)) in entered or self._is_skill(folders):
                continue
            entered.add(key)
            for child in self._scan.children(directory):
                if child.name[0] == "." or child.name in ("node_modules", SKILL_FILE):
                    continue
                if not child.is_directory:
                    if child.name.endswith(".md") and bool(folders) == is_shared:
                        yield os.path.join(directory, child.name)
                elif is_shared and len(folders) + 1 in SKILLS.layout.depths:
                    waiting.append((*folders, child.name))

    def _is_skill(self, folders: tuple[str, ...]) -> bool:
        directory = os.path.join(self._root, *folders)
        if directory not in self._holds_skill:
            self._holds_skill[directory] = any(
                child.name == SKILL_FILE and not child.is_directory
                for child in self._scan.children(directory)
            ) and not self._why_ignored((*folders, SKILL_FILE))
        return self._holds_skill[directory]

    def _why_ignored(self, parts: tuple[str, ...]) -> str | None:
        """Say why pi skips the file at these segments below the folder, if it does."""
        for depth in range(1, len(parts) + 1):
            if not (rules := self._rules_in(parts[: depth - 1])):
                continue
            path = [part.lower() for part in parts[:depth]]
            deciding = (
                rule
                for rule in reversed(rules)
                if depth < len(parts) or not rule.needs_folder
                if matches(rule.glob, path, dots=True)
            )
            if (rule := next(deciding, None)) and not rule.is_negated:
                return (
                    f"{AGENT} skips it, because {quoted(rule.line)} in {rule.path} ignores it. "
                    "Change that line, or move the file."
                )
        return None

    def _rules_in(self, folders: tuple[str, ...]) -> list[_Rule]:
        if folders not in self._rules:
            rules = list(self._rules_in(folders[:-1])) if folders else []
            directory = os.path.join(self._root, *folders)
            present = {child.name for child in self._scan.children(directory)}
            for path in (os.path.join(directory, name) for name in _FILES if name in present):
                file = self._scan.read(path)
                report_if_too_large(self._scan, path, file)
                lines = re.split(r"\r?\n", file.text) if file else ()
                rules += filter(None, (_rule(line, path, folders) for line in lines))
            self._rules[folders] = rules
        return self._rules[folders]


def _rule(line: str, path: str, folders: tuple[str, ...]) -> _Rule | None:
    if line.strip()[:1] in ("", "#"):
        return None
    # pi drops a leading slash and puts the subfolder in front. So, unlike git, it anchors no
    # single name at the top, and every name further down.
    pattern = "/".join((*folders, line.removeprefix("!").removeprefix("/"))).lower()
    pattern = pattern if pattern.endswith("\\ ") else pattern.rstrip()
    glob = pattern.removesuffix("/").split("/")
    glob = glob if len(glob) > 1 else ["**", glob[0].replace("**", "*")]
    return _Rule(line, path, glob, line.startswith("!"), pattern.endswith("/"))
