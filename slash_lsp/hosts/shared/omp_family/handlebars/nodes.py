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


class Form(NamedTuple):
    """A name with its parameters: the inside of a tag, or a subexpression."""

    span: Span
    path: Path
    parameters: tuple["Expression", ...]
    hash: "Pairs"


Expression = Path | Constant | Form
Pairs = tuple[tuple[str, Expression], ...]


class Strip(NamedTuple):
    """The `~` marks of one tag."""

    before: bool = False
    after: bool = False


class Verbatim:
    """Literal text. It is mutable, because whitespace control trims it from both sides."""

    def __init__(self, value: str) -> None:
        self.original = self.value = value
        self.lost_line_end = False


class Comment(NamedTuple):
    span: Span
    strip: Strip


class Mustache(NamedTuple):
    span: Span
    call: Form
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
    call: Form
    program: Program | None
    inverse: Program | None
    strip: Strip = Strip()
    else_strip: Strip = Strip()
    close_strip: Strip = Strip()
    is_decorator: bool = False


class Partial(NamedTuple):
    span: Span
    name: str | Form
    parameters: tuple[Expression, ...]
    hash: Pairs
    strip: Strip
    program: Program | None = None
    close_strip: Strip = Strip()
    indent: str = ""


Statement = Verbatim | Comment | Mustache | Block | Partial
