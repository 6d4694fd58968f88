"""What a dialect understands: its frontmatter keys, placeholders and helpers."""

from typing import Literal, NamedTuple

from slash_lsp.base.problems import Severity
from slash_lsp.base.text import Span

ValueType = Literal["text", "boolean", "number", "list", "mapping", "nothing"]
ANYTHING: tuple[ValueType, ...] = ("text", "boolean", "number", "list", "mapping", "nothing")
_TYPES: dict[type, ValueType] = {
    str: "text",
    bool: "boolean",
    float: "number",
    list: "list",
    type(None): "nothing",
}


class Key(NamedTuple):
    name: str
    summary: str
    types: tuple[ValueType, ...] = ("text",)
    choices: tuple[str, ...] = ()
    otherwise: str = "ignores it"
    """What the host does with a wrong value."""
    severity: Severity | None = None


ARGUMENT_HINT = Key(
    "argument-hint",
    "The arguments, as shown beside the name: `<required> [optional]`.",
    ANYTHING,
)


class Term(NamedTuple):
    """A placeholder or helper, for completion and hover."""

    text: str
    summary: str
    kind: Literal["placeholder", "helper"] = "placeholder"
    usage: str | None = None


class Mark(NamedTuple):
    """A term where it stands in a file."""

    span: Span
    term: Term


class Placeholder(NamedTuple):
    """A place in a file that takes the arguments `start:stop`, counted from 0."""

    span: Span
    start: int = 0
    stop: int | None = None
    name: str | None = None
    is_optional: bool = False
    """The body allows for its being missing."""
    is_positional: bool = False

    def takes(self, index: int) -> bool:
        return self.start <= index and (self.stop is None or index < self.stop)


def type_of(value: object) -> ValueType:
    return _TYPES.get(type(value), "mapping")
