"""Matching globs so that no pattern can run away: gitignore's, and a shell's by path segment."""

import re
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from functools import lru_cache
from math import prod
from typing import TYPE_CHECKING

from slash_lsp.base import limits

if TYPE_CHECKING:  # Importing pathspec takes longer than most walks.
    from pathspec import GitIgnoreSpec

_RUN = 5
_ESCAPE_OR_CLASS = r"\\(.)|\[([!^]?+)(\]?+(?:\\.|[^]\\])*+)\]"
# How pathspec spells `*`, and a `**` in the middle.
_STAR, _FOLDERS = re.escape("[^/]*"), re.escape("(?:/.+)?")


def matches_globs(globs: tuple[str, ...], path: str) -> bool:
    """Whether a setting's gitignore-style globs cover a file."""
    spec = ignore_spec(tuple(glob.removeprefix("./") for glob in globs)) if globs else None
    return bool(spec and spec.match_file(path))


class GlobIndex:
    """Finds, among many globs, the few that a path could match.

    Each is filed under the rarest run of a few plain characters that it has.
    """

    def __init__(self, globs: Iterable[str]) -> None:
        self._globs = list(globs)
        runs = [set(_plain_runs(glob)) for glob in self._globs]
        counts = Counter(run for own in runs for run in own)
        self._positions: dict[str, list[int]] = {}
        for position, own in enumerate(runs):
            rarest = min(own, key=counts.__getitem__, default="")
            self._positions.setdefault(rarest, []).append(position)

    def candidates(self, path: str) -> tuple[str, ...]:
        """Return them in their order, which matters beside a negation."""
        runs = {"", *_runs(path)}
        positions = sorted(at for run in runs for at in self._positions.get(run, ()))
        return tuple(self._globs[at] for at in positions)


def _plain_runs(glob: str) -> Iterator[str]:
    before_class = re.split(r"[\[\\]", glob.strip().removeprefix("!"))[0]
    return (run for part in re.split("[*?/]", before_class) for run in _runs(part))


def _runs(text: str) -> Iterator[str]:
    return (text[at : at + _RUN] for at in range(len(text) - _RUN + 1))


def is_glob(value: object) -> bool:
    return isinstance(value, str) and ignore_spec((value,)) is not None


@lru_cache(maxsize=4096)
def ignore_spec(lines: tuple[str, ...]) -> "GitIgnoreSpec | None":
    """Compile gitignore lines. None if one is too long or invalid, such as `[z-a]`."""
    from pathspec import GitIgnoreSpec
    from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

    if max(map(len, lines)) > limits.GLOB_LENGTH:
        return None
    try:
        # Python warns of a class such as `[[:alpha:]]`.
        with warnings.catch_warnings(action="ignore", category=FutureWarning):
            patterns = [
                GitIgnoreSpecPattern(re.compile(_atomic(regex)), include)
                for regex, include in map(GitIgnoreSpecPattern.pattern_to_regex, lines)
                if regex
            ]
    except (ValueError, re.error):
        return None
    return GitIgnoreSpec(patterns, backend="simple")


def _atomic(regex: str) -> str:
    """Rewrite pathspec's expression, which backtracks exponentially, so that it cannot.

    A wildcard that another follows can keep its first match: the later one takes up the rest.
    """
    # As in git, a class matches no slash. Otherwise a segment could end in several places.
    regex = re.sub(
        r"\\.|\[\^/\]|(\[\^?+\]?+[^]]*+\])", lambda m: f"(?!/){m[0]}" if m[1] else m[0], regex
    )
    regex = re.sub(rf"{_STAR}((?:\[\^/\]|\(\?!/\)|[^/])*?)(?={_STAR})", r"(?>[^/]*?\1)", regex)
    return re.sub(rf"\(\?:(/?)\.\+(/?)\)\?(.*?)(?={_FOLDERS})", r"(?>(?:\1.+?\2)??\3(?=/))", regex)


def matches(glob: Sequence[str], path: Sequence[str], *, dots: bool = False) -> bool:
    """Whether the segments match. With `dots`, a wildcard matches a hidden name too."""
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
    return len(path) in reached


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
