"""The syntax tree."""

from typing import NamedTuple

from slash_lsp.base.text import Span


class Path(NamedTuple):
    span: Span
    spelling: str
    parts: tuple[str, ...]
    depth: int = 0
    """How many `../` it starts with."""
    is_data: bool = False
    is_scoped: bool = False
    """Whether it starts with `.` or has `this`, and so never names a helper or block parameter."""

    @property
    def is_simple(self) -> bool:
        return len(self.parts) == 1 and not self.is_scoped and not self.depth


class Constant(NamedTuple):
    span: Span
    value: object


class Call(NamedTuple):
    span: Span
    path: Path
    parameters: tuple["Expression", ...]
    hash: tuple[tuple[str, "Expression"], ...]


Expression = Path | Constant | Call


class Strip(NamedTuple):
    """The `~` marks of one tag."""

    before: bool = False
    after: bool = False


class Text:
    """Literal text. It is mutable, because whitespace control trims it from both sides."""

    __slots__ = ("lost_line_end", "original", "value")

    def __init__(self, value: str) -> None:
        self.original = self.value = value
        self.lost_line_end = False


class Comment(NamedTuple):
    span: Span
    strip: Strip


class Mustache(NamedTuple):
    span: Span
    call: Call
    strip: Strip
    is_decorator: bool = False


class Program(NamedTuple):
    body: list["Statement"]
    block_parameters: tuple[str, ...] = ()
    is_chained: bool = False
    """Whether it holds only the block of an `{{else if ...}}`."""


class Block(NamedTuple):
    span: Span
    """The opening tag."""
    call: Call
    program: Program | None
    inverse: Program | None
    open_strip: Strip = Strip()
    else_strip: Strip = Strip()
    close_strip: Strip = Strip()
    is_decorator: bool = False


class Partial(NamedTuple):
    span: Span
    name: str | Call
    parameters: tuple[Expression, ...]
    hash: tuple[tuple[str, Expression], ...]
    open_strip: Strip
    program: Program | None = None
    close_strip: Strip = Strip()
    indent: str = ""


Statement = Text | Comment | Mustache | Block | Partial
