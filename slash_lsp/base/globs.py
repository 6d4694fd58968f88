"""Matching globs one path segment at a time, which no pattern can make slow."""

import os
import re
from collections.abc import Sequence
from fnmatch import fnmatchcase
from functools import lru_cache
from math import prod

from slash_lsp.base import limits

_ESCAPE_OR_CLASS = r"\\(.)|\[([!^]?+)(\]?+(?:\\.|[^]\\])*+)\]"


def matches_globs(globs: tuple[str, ...], path: str) -> bool:
    """Whether a setting's gitignore-style globs cover a file.

    The last that matches the file decides, or else the last that matches one of its folders.
    """
    parts = path.replace(os.sep, "/").removeprefix("./").lstrip("/").split("/")
    by_folder = None
    for written in reversed(globs):
        line = written.removeprefix("./")
        line = line if line.endswith("\\ ") else line.rstrip()
        if line.startswith("#") or not (glob := line.removeprefix("!")).strip("/"):
            continue
        segments = ignore_segments(glob.removesuffix("/"))
        while glob.endswith("/") and segments[1:] and segments[-1] == "**":
            segments.pop()  # `a/**/` covers `a` itself too.
        depths = _matching_depths(segments, parts, dots=True)
        if len(parts) in depths and not glob.endswith("/"):
            return glob == line
        if by_folder is None and depths - {0, len(parts)}:
            by_folder = glob == line
    return bool(by_folder)


def ignore_segments(glob: str) -> list[str]:
    """Split a gitignore-style glob. Without a slash, it matches at any depth."""
    return glob.removeprefix("/").split("/") if "/" in glob else ["**", glob]


def matches(glob: Sequence[str], path: Sequence[str], *, dots: bool = False) -> bool:
    """Whether the segments match. With `dots`, a wildcard matches a hidden name too."""
    return len(path) in _matching_depths(glob, path, dots=dots)


def _matching_depths(glob: Sequence[str], path: Sequence[str], *, dots: bool) -> set[int]:
    """Return each number of leading segments that the glob matches."""
    reached = {0}
    for index, part in enumerate(glob):
        if not reached:
            break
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
    return reached


def matches_name(glob: str, name: str, *, dots: bool = False) -> bool:
    if len(glob) > limits.GLOB_LENGTH or (name[:1] == "." and not dots and glob[:1] != "."):
        return False
    return fnmatchcase(name, _for_fnmatch(glob))


@lru_cache(maxsize=4096)
def _for_fnmatch(glob: str) -> str:
    def respelled(match: re.Match[str]) -> str:
        if match[1]:
            return f"[{match[1]}]" if match[1] in "*?[" else match[1]
        return ("[!" if match[2] else "[") + re.sub(r"\\(.)", r"\1", match[3]) + "]"

    return re.sub(_ESCAPE_OR_CLASS, respelled, glob)


def matches_wildcards(name: str, glob: str) -> bool:
    """As `fnmatchcase`, which never backtracks but takes quadratic time to compile a long glob."""
    return len(glob) <= limits.GLOB_LENGTH and fnmatchcase(name, glob)


def is_glob(value: object) -> bool:
    if not isinstance(value, str) or len(value) > limits.GLOB_LENGTH or value == "!":
        return False
    classes = (members for _, _, members in re.findall(_ESCAPE_OR_CLASS, value))
    ranges = (ends for members in classes for ends in re.findall(r"(.)-(.)", members))
    has_open_escape = re.search(r"\\(?:/|$)", value.replace("\\\\", ""))
    return not has_open_escape and all(first <= last for first, last in ranges)


def is_too_large(glob: str) -> bool:
    if len(glob) > limits.GLOB_LENGTH:
        return True
    groups = re.findall(r"\{([^{}]*+)\}", glob) if "{" in glob else ()
    return prod(group.count(",") + 1 for group in groups) > limits.GLOB_ALTERNATIVES


def expand_braces(glob: str, group: str) -> list[str]:
    """Expand each `{a,b}`. Hosts differ on what counts as one, so `group` captures its inside."""
    if is_too_large(glob):
        return []
    variants = [""]
    for index, part in enumerate(re.split(group, glob)):
        options = part.split(",") if index % 2 else [part]
        variants = [start + option for start in variants for option in options]
    return variants
