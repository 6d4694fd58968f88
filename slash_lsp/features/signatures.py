"""A command's parameters, from its hint or its placeholders, and the words typed for them."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from slash_lsp.catalog.entries import Entry
from slash_lsp.features.documents import Document
from slash_lsp.features.sites import Site, site_at, sites
from slash_lsp.pipeline.routing import Match
from slash_lsp.snapshot import Snapshot
from slash_lsp.syntax.hints import Parameter, parse_hint
from slash_lsp.syntax.invocations import Word, plain_words
from slash_lsp.syntax.literals import literal_dollars
from slash_lsp.syntax.text import Span, one_line
from slash_lsp.syntax.vocabulary import Placeholder

_MOST_PARAMETERS = 20
_MOST_EXAMINED = 500


class Signature(NamedTuple):
    label: str
    parameters: list[str]
    active: int | None
    description: str


class InlayHint(NamedTuple):
    offset: int
    label: str


def placeholders(entry: Entry) -> tuple[Placeholder, ...]:
    file, dialect = entry.file, entry.dialect
    if not file or not dialect:
        return ()

    def find() -> tuple[Placeholder, ...]:
        found = tuple(islice(dialect.placeholders(entry.read()), _MOST_EXAMINED))
        # The rest might take any argument, so none is reported as unused.
        return (*found, Placeholder(Span(0, 0))) if len(found) == _MOST_EXAMINED else found

    return file.derived(("placeholders", dialect), find)


def deliberate_placeholders(entry: Entry) -> list[Placeholder]:
    """Less the prices and the like, which the host fills although nobody meant it to."""
    found = placeholders(entry)
    if not any(placeholder.is_positional for placeholder in found):
        return list(found)
    literal = {item.span for item, _ in literal_dollars(entry.read().text, found, entry.hint)}
    return [placeholder for placeholder in found if placeholder.span not in literal]


def hint_from(found: Sequence[Placeholder], known: Sequence[Parameter] = ()) -> str:
    """A hint that fits these placeholders, keeping the names that are `known`."""
    positions = [item for item in found if item.is_positional and item.start < _MOST_PARAMETERS]
    parts = []
    for index in range(max((item.start + 1 for item in positions), default=0)):
        own = [item for item in positions if item.start == index]
        name = next((item.name for item in own if item.name), f"arg{index + 1}")
        written = f"[{name}]" if any(item.is_optional for item in own) else f"<{name}>"
        parts.append(known[index].text if index < len(known) else written)
    if any(item.stop is None and not item.is_positional for item in found):
        parts.append("[more...]" if parts else "[arguments...]")
    return " ".join(parts)


def parameters(entry: Entry) -> tuple[Parameter, ...]:
    return parse_hint(entry.hint or hint_from(deliberate_placeholders(entry))).parameters


def typed_words(site: Site, match: Match) -> list[Word]:
    """With spans in the document."""
    arguments, dialect = match.invocation.arguments, match.entry.dialect
    split = dialect.words if dialect else match.step.split or plain_words
    start = site.span.start + match.invocation.arguments_start
    return [
        Word(word.text, word.span.shifted(start))
        for word in islice(split(arguments), _MOST_EXAMINED)
    ]


def signature(snapshot: Snapshot, document: Document, offset: int) -> Signature | None:
    site = site_at(snapshot, document, offset, in_arguments=True)
    if not site or offset <= site.span.end or not (match := site.match(snapshot, document)):
        return None
    name, words, expected = site.token, typed_words(site, match), parameters(match.entry)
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
    return Signature(
        " ".join((one_line(name), *labels)), labels, active, one_line(description, 300)
    )


def inlay_hints(snapshot: Snapshot, document: Document, within: Span) -> Iterator[InlayHint]:
    for site in islice(sites(snapshot, document), 10 * _MOST_EXAMINED):
        is_shown = site.message.end >= within.start and site.span.start <= within.end
        match = (
            site.match(snapshot, document)
            if is_shown and (site.is_live or not document.is_chat)
            else None
        )
        if not match or not match.entry.dialect:
            continue
        expected = parameters(match.entry)
        # With flags or alternatives in the hint, a word's place does not tell which part it is.
        if any(part.is_flag or part.text == "|" for part in expected) and not _is_positional(
            match.entry
        ):
            continue
        for word, parameter in zip(typed_words(site, match), expected, strict=False):
            if parameter.name != word.text.strip("<>[]"):
                yield InlayHint(word.span.start, f"{one_line(parameter.name, 30)}:")


def _is_positional(entry: Entry) -> bool:
    return any(placeholder.is_positional for placeholder in placeholders(entry))
