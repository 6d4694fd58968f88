"""A command's parameters, from its hint or its placeholders."""

from collections.abc import Mapping, Sequence
from itertools import islice

from slash_lsp.analysis.mentions import Mention
from slash_lsp.base.text import Span
from slash_lsp.catalog.entries import Entry
from slash_lsp.pipeline.routing import Match
from slash_lsp.prompts.hints import Parameter, parse_hint
from slash_lsp.prompts.invocations import Word, plain_words
from slash_lsp.prompts.literals import doubtful_positions, literal_dollars
from slash_lsp.prompts.placeholders import Placeholder

_MOST_PARAMETERS = 20
MOST_EXAMINED = 500


def placeholders(entry: Entry) -> tuple[Placeholder, ...]:
    file, dialect = entry.file, entry.dialect
    if not file or not dialect:
        return ()

    def find() -> tuple[Placeholder, ...]:
        found = tuple(islice(dialect.arguments.placeholders(entry.read()), MOST_EXAMINED))
        # The rest might take any argument, so none is reported as unused.
        return (*found, Placeholder(Span(0, 0))) if len(found) == MOST_EXAMINED else found

    return file.derived(("placeholders", dialect), find)


def literal_placeholders(entry: Entry) -> Mapping[Placeholder, str]:
    """Return the placeholders that nobody meant as such, each with what it looks like."""
    file, found = entry.file, placeholders(entry)
    if not file or not found:
        return {}

    def find() -> dict[Placeholder, str]:
        hint = entry.hint if any(item.is_positional for item in found) else None
        text = entry.read().text
        literal = dict(literal_dollars(text, found, hint))
        rest = [item for item in found if item not in literal]
        if any(item.is_positional for item in rest) and miscounted(entry, rest):
            literal |= doubtful_positions(text, rest, hint)
        return literal

    return file.derived(("literals", entry.dialect), find)


def miscounted(entry: Entry, meant: Sequence[Placeholder]) -> Placeholder | None:
    """Return the lowest position, if the numbers start at the wrong one for the host."""
    positions = (item for item in meant if item.is_positional)
    lowest = min(positions, key=lambda item: (item.stop != 0, item.start))
    if lowest.stop == 0:
        return lowest
    if lowest.start == 0 or lowest.name:
        return None
    # Where counting starts at 0, `$1` without `$0` is the usual slip, even beside `$ARGUMENTS`.
    if lowest.span.of(entry.read().text) == "$1":
        return lowest
    hinted = parse_hint(entry.hint).parameters
    starts_with_word = bool(hinted) and hinted[0].text[0].isalpha()
    return None if starts_with_word or any(item.takes(0) for item in meant) else lowest


def deliberate_placeholders(entry: Entry) -> list[Placeholder]:
    """Return the placeholders without the prices and the like."""
    literal = literal_placeholders(entry)
    return [placeholder for placeholder in placeholders(entry) if placeholder not in literal]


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


def typed_words(mention: Mention, match: Match) -> list[Word]:
    """With spans in the document."""
    arguments, dialect = match.invocation.arguments, match.entry.dialect
    split = dialect.arguments.words if dialect else match.step.split or plain_words
    start = mention.span.start + match.invocation.arguments_start
    return [
        Word(word.text, word.span.shifted(start))
        for word in islice(split(arguments), MOST_EXAMINED)
    ]
