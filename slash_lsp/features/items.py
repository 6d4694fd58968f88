"""What completion offers."""

from typing import Literal, NamedTuple

from slash_lsp.syntax.text import Span


class Item(NamedTuple):
    label: str
    """Also the text that is inserted."""
    kind: Literal[
        "command", "subcommand", "key", "value", "placeholder", "helper", "file", "folder"
    ]
    detail: str = ""
    hint: str | None = None
    source: str | None = None


class Completions(NamedTuple):
    span: Span
    items: list[Item]
    is_incomplete: bool = False
