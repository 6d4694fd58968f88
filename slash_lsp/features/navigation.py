"""Definitions and symbols."""

from collections.abc import Iterator
from typing import NamedTuple

from slash_lsp.base.text import Span
from slash_lsp.catalog.entries import Entry
from slash_lsp.index.documents import Document
from slash_lsp.index.mentions import mention_at
from slash_lsp.index.name_index import NameIndex
from slash_lsp.project.view import HostView

_MOST_SYMBOLS = 200


class NamedCommand(NamedTuple):
    entry: Entry
    span: Span
    """The span of its name at the cursor, without the sigil."""


def target_at(view: HostView, document: Document, offset: int) -> NamedCommand | None:
    """Return the command that is named at the cursor, or else the one that the document defines."""
    if mention := mention_at(view, document, offset):
        match, name = mention.match(view, document), Span(mention.span.start + 1, mention.span.end)
        return NamedCommand(match.entry, name) if match else None
    entries = view.catalog.in_file(document.key)
    declared = (e for e in entries if e.declaration.span and e.declaration.span.touches(offset))
    own = document.entry(view)
    entry = next(declared, own if own and own.dialect else None)
    return NamedCommand(entry, Span(offset, offset)) if entry else None


def symbols(view: HostView, query: str) -> Iterator[Entry]:
    catalog = view.catalog
    index = catalog.derived(
        "symbols", lambda: NameIndex({e.name for e in catalog.entries if e.path})
    )
    for name in index.ranked(" ".join(query.lstrip("/$").split())[:200], _MOST_SYMBOLS):
        yield from (e for e in catalog.named(name) if e.path and e.name == name)
