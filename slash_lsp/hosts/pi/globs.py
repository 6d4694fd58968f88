"""Matching globs one path segment at a time, which no pattern can make slow."""

import re
from collections.abc import Sequence

from slash_lsp.base.globs import expand_braces, matches_wildcards


def matches(glob: Sequence[str], path: Sequence[str], *, dots: bool = False) -> bool:
    """Whether the segments match. With `dots`, a wildcard matches a hidden name too."""
    reached = {0}
    for index, part in enumerate(glob):
        if part != "**":
            reached = {
                at + 1
                for at in reached
                if at < len(path) and matches_name(part, path[at], dots=dots)
            }
            continue
        # At the end it stands for what is inside a folder, and not for the folder.
        beyond = set() if index == len(glob) - 1 else set(reached)
        for at, name in enumerate(path):
            if (at in reached or at in beyond) and (dots or not name.startswith(".")):
                beyond.add(at + 1)
        reached = beyond
    return len(path) in reached


def matches_name(glob: str, name: str, *, dots: bool = False) -> bool:
    if name.startswith(".") and not dots and not glob.startswith("."):
        return False
    return matches_wildcards(name, re.sub(r"\\(.)|\[\^", _for_fnmatch, glob))


def _for_fnmatch(match: re.Match[str]) -> str:
    if not match[1]:
        return "[!"
    return f"[{match[1]}]" if match[1] in "*?[" else match[1]


def alternatives(glob: str) -> list[str]:
    """Expand each `{a,b}`."""
    return expand_braces(glob, r"\{([^{},]*+,[^{}]*+)\}")
