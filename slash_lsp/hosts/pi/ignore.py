"""Ignore files as pi reads them: only those inside the folder, and in any letter case."""

import os
import re
from typing import NamedTuple

from slash_lsp.base.globs import matches
from slash_lsp.base.problems import quoted
from slash_lsp.catalog.ignore import report_if_too_large
from slash_lsp.catalog.scan import Scan
from slash_lsp.hosts.pi import AGENT

_FILES = (".gitignore", ".ignore", ".fdignore")


class _Rule(NamedTuple):
    line: str
    path: str
    glob: list[str]
    is_negated: bool
    needs_folder: bool


class Ignores:
    """The ignore files at and below one folder."""

    def __init__(self, scan: Scan, root: str) -> None:
        self._scan, self._root = scan, root
        self._rules: dict[tuple[str, ...], list[_Rule]] = {}

    def reason(self, parts: tuple[str, ...]) -> str | None:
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
