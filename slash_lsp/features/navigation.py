"""Definitions and symbols."""

from collections.abc import Iterator
from typing import NamedTuple

from slash_lsp.base.text import Span
from slash_lsp.catalog.entries import Entry
from slash_lsp.catalog.parts import Definition
from slash_lsp.index.attachments import subagent_at
from slash_lsp.index.documents import Document
from slash_lsp.index.mentions import mention_at
from slash_lsp.index.name_index import NameIndex
from slash_lsp.index.names import as_references, names_near, resolve
from slash_lsp.index.records import Reference, SearchedText
from slash_lsp.index.vscode_chat import can_send
from slash_lsp.project.view import HostView

_MOST_SYMBOLS = 200


class Named(NamedTuple):
    """A command or subagent, at a place that names it."""

    entry: Definition
    span: Span
    """The span of its name at the cursor, without the sigil."""
    call: str | None = None
    """The message that calls it, with any arguments, if it is named as a command."""


def named_at(view: HostView, document: Document, offset: int) -> Named | None:
    """Return what the name at the cursor reaches."""
    if addressed := subagent_at(view, document, offset):
        return Named(*addressed)
    mention = mention_at(view, document, offset)
    reference = None if mention and mention.is_live else _reference_at(view, document, offset)
    if mention and (reference or mention.is_live):
        match, name = mention.match(view, document), Span(mention.span.start + 1, mention.span.end)
        call = mention.sent_text(document).of(document.text)
        return Named(match.entry, name, call) if match else None
    if not reference or not (found := resolve(view, document, reference)):
        return None
    if document.is_vscode_chat and not (isinstance(found, Entry) and can_send(view, found)):
        return None
    return Named(found, reference.span, reference.target if reference.kind == "command" else None)


def target_at(view: HostView, document: Document, offset: int) -> Named | None:
    """Return what is named at the cursor, or, away from any name, what the document defines."""
    if named := named_at(view, document, offset):
        return named
    if any(name.whole.touches(offset) for name in names_near(view, document, offset)):
        return None
    held: list[Definition] = [
        *view.catalog.in_file(document.key),
        *view.catalog.parts_in(document.key),
    ]
    declared = (each for each in held if each.span and each.span.touches(offset))
    own = document.definition(view)
    entry = next(declared, own if own and own.dialect else None)
    return Named(entry, Span(offset, offset)) if entry else None


def _reference_at(view: HostView, document: Document, offset: int) -> Reference | None:
    touching = (name for name in names_near(view, document, offset) if name.whole.touches(offset))
    return next(as_references(view, SearchedText("", document), touching), None)


def symbols(view: HostView, query: str) -> Iterator[Entry]:
    catalog = view.catalog
    index = catalog.derived(
        "symbols", lambda: NameIndex({e.name for e in catalog.entries if e.path})
    )
    for name in index.ranked(" ".join(query.lstrip("/$").split())[:200], _MOST_SYMBOLS):
        yield from (e for e in catalog.named(name) if e.path and e.name == name)
