"""Completion items."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from slash_lsp.base.text import Span

# Editors ask again as the name grows, and encoding the items is most of a request's cost.
MOST_ITEMS = 100


class Item(NamedTuple):
    label: str
    """The text that is shown, and as a rule inserted."""
    kind: Literal[
        "command",
        "subcommand",
        "key",
        "value",
        "placeholder",
        "helper",
        "file",
        "folder",
        "subagent",
    ]
    detail: str = ""
    hint: str | None = None
    source: str | None = None


class Completions(NamedTuple):
    span: Span
    items: list[Item]
    is_incomplete: bool = False
    typed: str = ""
    """The text before the cursor, if items may match it elsewhere than at their start."""
    key: str | None = None
    """The header key whose values these are."""
    inserted: Mapping[str, str] = {}
    """What to insert for a label, where that is not the label."""
