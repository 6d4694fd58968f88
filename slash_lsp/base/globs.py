"""Matching paths against gitignore-style globs from the settings."""

import re
from functools import lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

_MOST_ALTERNATIVES = 256


def matches_globs(globs: tuple[str, ...], path: str) -> bool:
    spec = _compile(globs) if globs else None
    return bool(spec and spec.match_file(path))


def is_glob(value: object) -> bool:
    return isinstance(value, str) and _compile((value,)) is not None


@lru_cache(maxsize=256)
def _compile(globs: tuple[str, ...]) -> "GitIgnoreSpec | None":
    from pathspec import GitIgnoreSpec

    try:
        return GitIgnoreSpec.from_lines(glob.removeprefix("./") for glob in globs)
    except (ValueError, re.error):
        return None


def expand_braces(glob: str, group: str) -> list[str]:
    """Expand each `{a,b}`. Hosts differ on what counts as one, so `group` captures its inside."""
    variants = [""]
    for index, part in enumerate(re.split(group, glob)):
        options = part.split(",") if index % 2 else [part]
        variants = [start + option for start in variants for option in options][:_MOST_ALTERNATIVES]
    return variants
