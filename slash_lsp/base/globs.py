"""Matching paths against gitignore-style globs from the settings."""

import re
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import TYPE_CHECKING

from slash_lsp.base import limits

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

_MOST_ALTERNATIVES = 256


def matches_globs(globs: tuple[str, ...], path: str) -> bool:
    spec = _compile(globs) if globs else None
    return bool(spec and spec.match_file(path))


def matches_wildcards(name: str, glob: str) -> bool:
    """As `fnmatchcase`, which takes quadratic time to compile a long glob."""
    return len(glob) <= limits.GLOB_LENGTH and fnmatchcase(name, glob)


def is_glob(value: object) -> bool:
    return isinstance(value, str) and _compile((value,)) is not None


def quiet_pathspec() -> None:
    """Keep Python's warning about a class such as `[[:alpha:]]` off the user's terminal."""
    import warnings

    warnings.filterwarnings("ignore", category=FutureWarning, module="pathspec")


@lru_cache(maxsize=256)
def _compile(globs: tuple[str, ...]) -> "GitIgnoreSpec | None":
    from pathspec import GitIgnoreSpec

    if max(map(len, globs)) > limits.GLOB_LENGTH:
        return None
    quiet_pathspec()
    try:
        return GitIgnoreSpec.from_lines(glob.removeprefix("./") for glob in globs)
    except (ValueError, re.error):
        return None


def expand_braces(glob: str, group: str) -> list[str]:
    """Expand each `{a,b}`. Hosts differ on what counts as one, so `group` captures its inside."""
    if len(glob) > limits.GLOB_LENGTH:
        return []
    variants = [""]
    for index, part in enumerate(re.split(group, glob)):
        options = part.split(",") if index % 2 else [part]
        variants = [start + option for start in variants for option in options][:_MOST_ALTERNATIVES]
    return variants
