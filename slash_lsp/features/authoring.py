"""Features inside a command file: its keys, placeholders and helpers."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Literal, NamedTuple

from slash_lsp.base.text import Span
from slash_lsp.catalog.entries import Entry
from slash_lsp.catalog.parts import Definition
from slash_lsp.features import markup
from slash_lsp.features.context import standing
from slash_lsp.features.header_completion import complete_in_header, reachable_names
from slash_lsp.features.items import Completions, Item
from slash_lsp.index.documents import Document
from slash_lsp.index.mentions import live_mentions
from slash_lsp.index.names import BEFORE_A_SUBAGENT, as_references, resolve, written_names
from slash_lsp.index.parameters import parameters, usage
from slash_lsp.index.records import SearchedText
from slash_lsp.project.view import HostView
from slash_lsp.prompts.dialect import Dialect
from slash_lsp.prompts.prompt import Prompt

_MOST_TOKENS = 5000
_DOLLAR_SO_FAR = re.compile(r"\$[\w@{]*\Z")
_SUBAGENT_SO_FAR = rf"{BEFORE_A_SUBAGENT}[\"'`]?([\w:.-]*)\Z"
_TAG_SO_FAR = re.compile(r"\{\{(?:~?[#/]?|[^{}]*[( ])(\w*)\Z")


class SemanticToken(NamedTuple):
    span: Span
    kind: Literal["property", "parameter", "function"]


def _opened(view: HostView, document: Document) -> tuple[Definition, Dialect, Prompt] | None:
    entry = document.definition(view)
    # During a scan the project may lag behind the buffer, and its spans would not fit.
    if entry and entry.dialect and (prompt := entry.read()).text == document.text:
        return entry, entry.dialect, prompt
    return None


def complete_in_file(view: HostView, document: Document, offset: int) -> Completions | None:
    if not (opened := _opened(view, document)):
        return None
    entry, dialect, prompt = opened
    line_start = document.text.rfind("\n", 0, offset) + 1
    line = document.text[max(line_start, offset - 300) : offset]
    if dialect.vocabulary.is_in_header(prompt, offset):
        return complete_in_header(view, entry, line, offset)
    if name := re.search(_SUBAGENT_SO_FAR, line):
        items = reachable_names(view, entry, "subagent")
        return Completions(Span(offset - len(name[1]), offset), items) if items else None
    if tag := _TAG_SO_FAR.search(line):
        terms = [term for term in dialect.vocabulary.terms(prompt) if term.kind == "helper"]
        is_block = tag[0].rstrip("~").startswith(("{{#", "{{/")) and " " not in tag[0]
        terms = [term for term in terms if is_block == (term.usage or "").startswith("{{#")]
        typed = tag[1]
    elif dollar := _DOLLAR_SO_FAR.search(line):
        terms = [term for term in dialect.vocabulary.terms(prompt) if term.kind == "placeholder"]
        typed = dollar[0]
    else:
        return None
    items = [Item(term.text, term.kind, term.summary, term.usage) for term in terms]
    return Completions(Span(offset - len(typed), offset), items)


def describe_in_file(view: HostView, document: Document, offset: int) -> tuple[Span, str] | None:
    """Return markdown for the key, helper or placeholder at the cursor."""
    if not (opened := _opened(view, document)):
        return None
    entry, dialect, prompt = opened
    for key in dialect.vocabulary.keys:
        field = prompt.field(key.name)
        if field and field.key_span.touches(offset):
            sections = (f"**`{key.name}`**", key.summary, *_in_listing(view, entry, key.name))
            return field.key_span, "\n\n".join(sections)
    span = prompt.span_of("description")
    if span and span.touches(offset) and (listed := _in_listing(view, entry, "description")):
        return span, listed[0]
    for span, term in dialect.vocabulary.marks(prompt):
        if span.touches(offset):
            return span, f"**{markup.code(term.usage or term.text)}**\n\n{term.summary}"
    if not isinstance(entry, Entry):
        return None
    for item in usage(entry).placeholders:
        if item.span.touches(offset):
            heading = f"**{markup.code(item.span.of(prompt.text))}**"
            names = [markup.code(part.text) for part in parameters(entry)[item.start : item.stop]]
            named = f": {' '.join(names)}" if names and entry.hint else ""
            return item.span, f"{heading}\n\n{_what_it_takes(item.start, item.stop)}{named}."
    return None


def _in_listing(view: HostView, entry: Definition, key: str) -> list[str]:
    found = standing(view, entry) if key == "description" and isinstance(entry, Entry) else None
    return [markup.message(f"{found[0]}. {found[1] or ''}".strip())] if found else []


def _what_it_takes(start: int, stop: int | None) -> str:
    if stop is None:
        return f"The arguments from number {start + 1} on" if start else "All the arguments"
    if stop <= start:
        return "No argument"
    return f"Argument {stop}" if stop == start + 1 else f"Arguments {start + 1} to {stop}"


def tokens(view: HostView, document: Document) -> list[SemanticToken]:
    """Return the semantic tokens in order, each on one line and none overlapping."""
    kept: list[SemanticToken] = []
    for token in sorted(islice(_tokens(view, document), _MOST_TOKENS)):
        text = token.span.of(document.text)
        if text and text.isprintable() and (not kept or kept[-1].span.end <= token.span.start):
            kept.append(token)
    return kept


def _tokens(view: HostView, document: Document) -> Iterator[SemanticToken]:
    if document.is_chat:
        acted_on = (m for m in live_mentions(view, document) if m.match(view, document))
        yield from (SemanticToken(mention.span, "function") for mention in acted_on)
    else:
        names = islice(written_names(view, document), _MOST_TOKENS)
        known = (name for name in names if resolve(view, document, name))
        for reference in as_references(view, SearchedText("", document), known):
            yield SemanticToken(reference.whole, "function")
    if opened := _opened(view, document):
        entry, dialect, prompt = opened
        fields = (prompt.field(key.name) for key in dialect.vocabulary.keys)
        yield from (SemanticToken(field.key_span, "property") for field in fields if field)
        for span, term in dialect.vocabulary.marks(prompt):
            yield SemanticToken(span, "function" if term.usage else "parameter")
        for item in usage(entry).placeholders if isinstance(entry, Entry) else ():
            if prompt.text.startswith(dialect.arguments.opening, item.span.start):
                yield SemanticToken(item.span, "parameter")
