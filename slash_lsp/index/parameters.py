"""A command's parameters, from its hint or its placeholders."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from slash_lsp.base.limits import EXAMINED
from slash_lsp.base.text import Span
from slash_lsp.catalog.entries import Entry
from slash_lsp.catalog.files import PROMPTS_KEPT, SourceFile
from slash_lsp.index.mentions import Mention
from slash_lsp.pipeline.routing import Match
from slash_lsp.prompts.dialect import Dialect
from slash_lsp.prompts.hints import Parameter, parse_hint
from slash_lsp.prompts.invocations import Word, plain_words
from slash_lsp.prompts.literals import doubtful_positions, literal_dollars, stray_positions
from slash_lsp.prompts.placeholders import Placeholder

_MOST_PARAMETERS = 20


class Usage(NamedTuple):
    """How a command's body takes arguments."""

    placeholders: Sequence[Placeholder] = ()
    literal: Mapping[Placeholder, str] = {}
    """The placeholders that nobody meant as such, each with what it looks like."""
    meant: Sequence[Placeholder] = ()
    """The others."""
    positions: Sequence[Placeholder] = ()
    """Those that are meant, and take an argument by its position."""
    off_by_one: Placeholder | None = None
    """The lowest of those, if the numbers start at the wrong one for the host."""


def usage(entry: Entry) -> Usage:
    if not entry.file or not entry.dialect:
        return Usage()
    return _usage(entry.file, entry.dialect, is_skill=entry.kind == "skill")


@lru_cache(maxsize=PROMPTS_KEPT)
def _usage(file: SourceFile, dialect: Dialect, *, is_skill: bool) -> Usage:
    prompt = file.prompt(dialect)
    found = list(islice(dialect.arguments.placeholders(prompt), EXAMINED + 1))
    if len(found) > EXAMINED:
        found.append(Placeholder(Span(0, 0)))  # The rest might take any argument.
    if not any(item.is_positional for item in found) and "@" not in prompt.text:
        return Usage(found, meant=found)
    hint = dialect.hint(prompt)
    literal = dict(literal_dollars(prompt.text, found, hint))
    meant = [item for item in found if item not in literal]
    if _off_by_one(prompt.text, hint, meant):
        literal |= doubtful_positions(prompt.text, meant, hint, is_skill=is_skill)
    elif is_skill and not hint:
        literal |= stray_positions(prompt.text, meant)
    meant = [item for item in meant if item not in literal]
    positions = [item for item in meant if item.is_positional]
    return Usage(found, literal, meant, positions, _off_by_one(prompt.text, hint, meant))


def _off_by_one(text: str, hint: str | None, meant: Sequence[Placeholder]) -> Placeholder | None:
    positions = [item for item in meant if item.is_positional]
    lowest = min(positions, key=lambda item: (item.stop != 0, item.start), default=None)
    if not lowest or lowest.stop == 0:
        return lowest
    if lowest.start == 0 or lowest.name:
        return None
    # Where counting starts at 0, `$1` without `$0` is the usual slip, even beside `$ARGUMENTS`.
    if lowest.span.of(text) == "$1":
        return lowest
    hinted = parse_hint(hint).parameters
    starts_with_word = bool(hinted) and hinted[0].text[0].isalpha()
    return None if starts_with_word or any(item.takes(0) for item in meant) else lowest


def meaning(item: Placeholder) -> str:
    """Say in words what a placeholder stands for."""
    if item.stop == 0:
        return "no argument"
    return f"argument {item.start + 1}" if item.is_positional else "all the arguments"


def hint_from(found: Sequence[Placeholder], known: Sequence[Parameter] = ()) -> str:
    """Return a hint that fits these placeholders, keeping the names that are `known`."""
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
    return parse_hint(entry.hint or hint_from(usage(entry).meant)).parameters


def typed_words(mention: Mention, match: Match) -> list[Word]:
    """Split a call's arguments as its host does. The spans are those in the document."""
    arguments, dialect = match.invocation.arguments, match.entry.dialect
    split = dialect.arguments.words if dialect else match.step.split or plain_words
    start = mention.span.start + match.invocation.arguments_start
    return [
        Word(word.text, word.span.shifted(start)) for word in islice(split(arguments), EXAMINED + 1)
    ]
