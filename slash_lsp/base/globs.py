"""Matching paths against gitignore-style globs from the settings."""

import re
from functools import lru_cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec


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
