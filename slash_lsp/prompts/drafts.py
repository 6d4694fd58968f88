"""A command's body in no host's syntax: what one dialect is read into, and another writes."""

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from slash_lsp.base.text import Span
from slash_lsp.prompts.placeholders import Placeholder


class Text(NamedTuple):
    """Text as the model gets it. Each piece's span is in the file that it was read from."""

    span: Span
    text: str


class Variable(NamedTuple):
    span: Span
    written: str
    folder: Literal["project", "skill", "package"] | None
    """The folder that it stands for, if any."""


class Mention(NamedTuple):
    """A call of another command, such as `/git:pr`."""

    span: Span
    written: str
    key: str
    """The key of that command's file."""
    name: str


class Inclusion(NamedTuple):
    """A shell command or a file whose content the host puts in."""

    span: Span
    kind: Literal["shell", "file"]
    parts: tuple["Piece", ...]
    """The command or the path. An argument goes into a command as it is typed, unquoted."""
    is_allowed: bool = True
    """False for a command that its own host refuses to run."""


Piece = Text | Placeholder | Variable | Mention | Inclusion


class Loss(NamedTuple):
    """Something that a conversion does not carry over as it is."""

    span: Span
    message: str
    changes_behaviour: bool = True


def placeholders_in(pieces: Iterable[Piece]) -> Iterator[Placeholder]:
    for piece in pieces:
        if isinstance(piece, Placeholder):
            yield piece
        elif isinstance(piece, Inclusion):
            yield from placeholders_in(piece.parts)
