"""What a name may hold, and where a typed one ends."""

import re
from itertools import groupby, takewhile

from slash_lsp.formats.javascript import WHITESPACE
from slash_lsp.prompts.invocations import Invocation

# JavaScript's `\b` knows only ASCII.
_ENDS_NAME = re.compile(rf"[{WHITESPACE}]|\Z|\b", re.ASCII)
_GAP = re.compile(r"[ \t]+")


def clean_name(name: str) -> str:
    """Return a name with a hyphen for each run of characters that cannot be typed in one."""
    return "".join("".join(run) if fits else "-" for fits, run in groupby(name, _fits))


def one_word_call(text: str) -> list[Invocation]:
    """Read `/name`, which needs no space after it."""
    line = text.lstrip(WHITESPACE)
    longest = "".join(takewhile(_fits, line[1:])) if line.startswith("/") else ""
    ends = (end for end in range(len(longest) + 1, 1, -1) if _ENDS_NAME.match(line, end))
    end = next(ends, None)
    return [_call(text, line[1:end], len(text) - len(line) + end)] if end else []


def two_word_call(text: str) -> list[Invocation]:
    """Read `/git pr` as a call of `git:pr`."""
    for first in one_word_call(text):
        gap = _GAP.match(text, text.index("/") + 1 + len(first.name))
        rest = text[gap.end() :] if gap else ""
        if second := "".join(takewhile(_fits, rest)).partition(":")[0]:
            return [_call(text, f"{first.name}:{second}", len(text) - len(rest) + len(second))]
    return []


def _fits(character: str) -> bool:
    return character.isalpha() or character in "0123456789_-.:"


def _call(text: str, name: str, end: int) -> Invocation:
    start = len(text) - len(text[end:].lstrip(WHITESPACE))
    return Invocation(name, text[start:], start, text.lstrip(WHITESPACE))
