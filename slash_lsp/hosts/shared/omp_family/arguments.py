"""Splitting what follows a command's name, and the `$` placeholders that take it."""

import re
from collections.abc import Iterator

from slash_lsp.base.text import Span
from slash_lsp.formats import javascript
from slash_lsp.prompts.invocations import Word

_WORD = r"""(?:[^ \t'"]++|"[^"]*+"?|'[^']*+'?)++"""
_QUOTED = r""""([^"]*)"?|'([^']*)'?"""
POSITION = r"\$([0-9]+)"
SLICE = r"\$@\[([0-9]+)(?::([0-9]*))?\]"
DOLLAR_PLACEHOLDER = re.compile(rf"{POSITION}|{SLICE}|\$ARGUMENTS|\$@")
_TEMPLATE_PLACEHOLDER = (
    rf"(?a)\b(?:(?:args|arguments|ARGUMENTS)\b|arg[{javascript.WHITESPACE}][^}}])"
)


def split_words(arguments: str) -> Iterator[Word]:
    for match in re.finditer(_WORD, arguments):
        if text := re.sub(_QUOTED, r"\1\2", match[0]):
            yield Word(text, Span(*match.span()))


def word_texts(arguments: str) -> list[str]:
    """Return the texts of `split_words`, several times faster on a long message."""
    words: list[str] = re.findall(_WORD, arguments)
    unquoted = (
        re.sub(_QUOTED, r"\1\2", word) if "'" in word or '"' in word else word for word in words
    )
    return list(filter(None, unquoted))


def dollar_placeholders(body: str) -> Iterator[re.Match[str]]:
    at = body.find("$")
    while at >= 0:
        if match := DOLLAR_PLACEHOLDER.match(body, at):
            yield match
        at = body.find("$", at + 1)


def dollar_bounds(match: re.Match[str]) -> tuple[int, int | None]:
    """Return the range of words that a match of `DOLLAR_PLACEHOLDER` takes."""
    if match[1]:
        return slice_bounds(match[1], "1")
    return slice_bounds(match[2], match[3]) if match[2] else (0, None)


def slice_bounds(first: str, count: str | None) -> tuple[int, int | None]:
    start = javascript.whole_number(first) - 1
    if start < 0:
        return 0, 0
    return start, start + javascript.whole_number(count) if count else None


def has_placeholder(body: str) -> bool:
    """Whether the host sees a placeholder, and so appends nothing. Its test looks across tags."""
    if DOLLAR_PLACEHOLDER.search(body):
        return True
    opening, closing = body.find("{{"), body.rfind("}}")
    return 0 <= opening < closing and bool(re.search(_TEMPLATE_PLACEHOLDER, body[opening:closing]))
