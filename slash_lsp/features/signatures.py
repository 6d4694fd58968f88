"""Signature help and inlay hints, which match typed words to arguments."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from slash_lsp.base.limits import EXAMINED
from slash_lsp.base.text import Span, one_line
from slash_lsp.catalog.entries import Entry
from slash_lsp.index.documents import Document
from slash_lsp.index.mentions import find_mentions, mention_at
from slash_lsp.index.parameters import parameters, typed_words, usage
from slash_lsp.project.view import HostView
from slash_lsp.prompts.hints import parse_hint


class CallSignature(NamedTuple):
    label: str
    parameters: list[str]
    active: int | None
    description: str


class InlayHint(NamedTuple):
    offset: int
    label: str


def signature(view: HostView, document: Document, offset: int) -> CallSignature | None:
    mention = mention_at(view, document, offset, in_arguments=True)
    if not mention or offset <= mention.span.end or not (match := mention.match(view, document)):
        return None
    name, words, expected = mention.token, typed_words(mention, match), parameters(match.entry)
    description = match.entry.description
    for subcommand in match.entry.declaration.subcommands:
        if words and words[0].text == subcommand.name and offset > words[0].span.end:
            name, description = f"{name} {subcommand.name}", subcommand.description
            words, expected = words[1:], parse_hint(subcommand.usage).parameters
            break
    if not expected:
        return None
    index = sum(word.span.end < offset for word in words)
    takes_rest = expected[-1].is_repeated or not _is_positional(match.entry)
    active = index if index < len(expected) else len(expected) - 1 if takes_rest else None
    labels = [one_line(parameter.text) for parameter in expected]
    return CallSignature(
        " ".join((one_line(name), *labels)), labels, active, one_line(description, 300)
    )


def inlay_hints(view: HostView, document: Document, within: Span) -> Iterator[InlayHint]:
    for mention in islice(find_mentions(view, document), EXAMINED):
        is_shown = mention.message.end >= within.start and mention.span.start <= within.end
        is_call = is_shown and (mention.is_live or not document.is_chat)
        if not is_call or not (match := mention.match(view, document)) or not match.entry.dialect:
            continue
        expected = parameters(match.entry)
        # With flags or alternatives in the hint, a word's place does not tell which part it is.
        is_unordered = any(part.is_flag or part.text == "|" for part in expected)
        if is_unordered and not _is_positional(match.entry):
            continue
        for word, parameter in zip(typed_words(mention, match), expected, strict=False):
            if parameter.name != word.text.strip("<>[]"):
                yield InlayHint(word.span.start, f"{one_line(parameter.name, 30)}:")


def _is_positional(entry: Entry) -> bool:
    return any(placeholder.is_positional for placeholder in usage(entry).placeholders)
