"""What a person types to call a command: `/name` and its arguments."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from slash_lsp.base.text import Span


class Invocation(NamedTuple):
    name: str
    arguments: str = ""
    arguments_start: int = 0
    line: str = ""
    """All that was typed, for a host that passes it on."""
    path: str | None = None
    """The file that was chosen, where several have the name."""


def made_up_call(sigil: str, name: str, arguments: str) -> Invocation:
    """Return an invocation that nobody has typed, for a preview."""
    return Invocation(name, arguments, line=f"{sigil}{name} {arguments}")


class Word(NamedTuple):
    """One argument as the host reads it, and where in the arguments it was typed."""

    text: str
    span: Span


DOLLAR_MENTION = (
    r"(?P<link>\[(?=\$[\w:-]++\]\s*+\((?!\s*+\))[^)]{1,1000}+\)))?"
    r"(?P<token>\$(?P<name>[A-Za-z0-9_:-]*+))(?(link)\]\s*+\(\s*+(?P<path>[^)]*[^)\s])\s*+\))"
)
"""`$name` anywhere in a message, or `[$name](path)`."""

InvocationReader = Callable[[str], list[Invocation]]


def reader_for(pattern: str) -> InvocationReader:
    """Return a reader for a message that starts with a pattern, whose first group is the name."""

    def read(text: str) -> list[Invocation]:
        match = re.match(pattern, text)
        return [Invocation(match[1], text[match.end() :], match.end(), text)] if match else []

    return read


def leading_slash(separators: str) -> InvocationReader:
    """Return a reader for a message that starts `/name`, up to any one of `separators`."""
    return reader_for(f"(?s)/([^{re.escape(separators)}]*).?")


def plain_words(arguments: str) -> Iterator[Word]:
    return (Word(match[0], Span(*match.span())) for match in re.finditer(r"\S+", arguments))
