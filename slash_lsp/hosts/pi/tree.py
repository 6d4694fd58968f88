"""What pi's search of one folder adds to the plain walk, and what it takes away."""

import os
from collections.abc import Iterator

from slash_lsp.catalog.scan import Scan
from slash_lsp.catalog.walk import SKILL_FILE
from slash_lsp.hosts.pi import SKILLS
from slash_lsp.hosts.pi.ignore import Ignores


class Tree:
    def __init__(self, scan: Scan, root: str) -> None:
        self._scan, self._root = scan, root
        self._ignores = Ignores(scan, root)
        self._holds_skill: dict[str, bool] = {}

    def parts(self, path: str) -> tuple[str, ...]:
        return tuple(path[len(os.path.join(self._root, "")) :].split(os.sep))

    def why_ignored(self, path: str) -> str | None:
        return self._ignores.reason(self.parts(path))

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
            ) and not self._ignores.reason((*folders, SKILL_FILE))
        return self._holds_skill[directory]
