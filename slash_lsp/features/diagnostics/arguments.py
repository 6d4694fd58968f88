"""Where a file's placeholders, its hint, and the words typed for it disagree."""

import re
from collections.abc import Iterator, Sequence

from slash_lsp.catalog.entries import Entry
from slash_lsp.features.signatures import deliberate_placeholders, hint_from, placeholders
from slash_lsp.syntax.dialect import Dialect, Prompt
from slash_lsp.syntax.frontmatter import quote_scalar
from slash_lsp.syntax.hints import Hint, parse_hint
from slash_lsp.syntax.invocations import Word
from slash_lsp.syntax.literals import literal_dollars
from slash_lsp.syntax.problems import Fix, Problem, quoted
from slash_lsp.syntax.text import Edit, Span, insertion
from slash_lsp.syntax.vocabulary import ARGUMENT_HINT, Placeholder

_CODE = "argument-mismatch"


def placeholder_problems(entry: Entry, dialect: Dialect, prompt: Prompt) -> Iterator[Problem]:
    found = placeholders(entry)
    if not found:
        return
    hint = dialect.hint(prompt)
    literal = dict(literal_dollars(prompt.text, found, hint))
    for item, looks_like in literal.items():
        yield _literal_dollar(dialect, prompt, item, looks_like)
    meant = [item for item in found if item not in literal]
    if any(item.is_positional for item in meant):
        yield from _mismatches(dialect, prompt, meant, parse_hint(hint))


def _literal_dollar(
    dialect: Dialect, prompt: Prompt, item: Placeholder, looks_like: str
) -> Problem:
    text = item.span.of(prompt.text)
    taken = f"argument {item.start + 1}" if item.is_positional else "all the arguments"
    effect = "deletes it" if item.stop == 0 else f"replaces it with {taken}"
    effect += ", if there is one" if dialect.keeps_unfilled else ""
    message = f"{quoted(text)} looks like {looks_like}, but {dialect.agent} {effect}."
    if not dialect.literal_dollar:
        advice = f"{dialect.agent} has no escape for it, so reword it."
        return Problem("literal-dollar", item.span, f"{message} {advice}")
    kept = dialect.literal_dollar + text[1:]
    fix = Fix(f"Keep {quoted(text)} as text", (Edit(item.span, kept),))
    return Problem(
        "literal-dollar", item.span, f"{message} Write {quoted(kept)} to keep it.", fixes=(fix,)
    )


def _mismatches(
    dialect: Dialect, prompt: Prompt, meant: list[Placeholder], hint: Hint
) -> Iterator[Problem]:
    positions = [item for item in meant if item.is_positional]
    agent, first = dialect.agent, f"`${dialect.first_position}`"
    if void := next((item for item in positions if item.stop == 0), None):
        message = (
            f"{agent} counts from {first}, so {quoted(void.span.of(prompt.text))} is no argument."
        )
        yield Problem(
            _CODE,
            void.span,
            f"{message} Renumber the placeholders.",
            fixes=_renumber(prompt, positions, 1),
        )
        return
    lowest = min(positions, key=lambda item: item.start)
    skips_first = lowest.start > 0 and not any(item.takes(0) for item in meant)
    # Where counting starts at 0, `$1` alone is the usual slip, even beside `$ARGUMENTS`.
    is_miscounted = dialect.first_position == 0 and lowest.span.of(prompt.text) == "$1"
    if (skips_first and not lowest.name) or is_miscounted:
        message = (
            f"In {agent}, {quoted(lowest.span.of(prompt.text))} is argument {lowest.start + 1}, "
            "and the "
            f"first, {first}, is not used. Renumber the placeholders."
        )
        yield Problem(
            _CODE, lowest.span, message, fixes=_renumber(prompt, positions, -lowest.start)
        )
        return
    count = len(hint.parameters)
    highest = max(positions, key=lambda item: item.start)
    unused = (
        index
        for index in range(max(count if hint.is_plain else 0, min(highest.start, 100)))
        if not any(item.takes(index) for item in meant)
    )
    rewrite = write_hint(prompt, meant, hint) if ARGUMENT_HINT in dialect.keys else ()
    if hint.is_plain and not hint.is_open_ended and highest.start >= count:
        message = (
            f"This is argument {highest.start + 1}, but the hint names {count}, so callers will "
            "leave it out."
        )
        yield Problem(_CODE, highest.span, f"{message} Add it to the hint.", fixes=rewrite)
    elif (index := next(unused, None)) is not None and not any(item.name for item in positions):
        is_named = hint.is_plain and index < count
        subject = f"Argument {index + 1}" + (
            f", {quoted(hint.parameters[index].text)}," if is_named else ""
        )
        message = (
            f"{subject} is never used, so {agent} drops it. Use "
            f"`${index + dialect.first_position}` in the body"
        )
        span = prompt.span_of("argument-hint") if is_named else None
        is_trailing = index > highest.start
        ending = (
            ", or take it out of the hint." if is_trailing else ", or renumber the placeholders."
        )
        yield Problem(
            _CODE, span or highest.span, message + ending, fixes=rewrite if is_trailing else ()
        )


def _renumber(prompt: Prompt, positions: list[Placeholder], change: int) -> tuple[Fix, ...]:
    written = [re.fullmatch(r"\$([0-9]{1,3})", item.span.of(prompt.text)) for item in positions]
    edits = tuple(
        Edit(item.span, f"${int(number[1]) + change}")
        for item, number in zip(positions, written, strict=True)
        if number
    )
    return (Fix("Renumber the placeholders", edits),) if all(written) else ()


def write_hint(prompt: Prompt, meant: Sequence[Placeholder], hint: Hint) -> tuple[Fix, ...]:
    text = hint_from(meant, hint.parameters)
    if not text or prompt.problems:
        return ()
    value, ending = quote_scalar(text), "\r\n" if "\r\n" in prompt.text else "\n"
    if span := prompt.span_of("argument-hint"):
        edit = Edit(span, value if span.end > span.start else f" {value}")
    elif prompt.header and (source := prompt.header.source).text:
        edit = insertion(source.locate(0, len(source.text)).end, f"{ending}argument-hint: {value}")
    elif prompt.header:
        edit = insertion(prompt.text.find("\n") + 1, f"argument-hint: {value}{ending}")
    else:
        edit = insertion(0, ending.join(("---", f"argument-hint: {value}", "---", "")))
    return (Fix(f"Write the hint {quoted(text)}", (edit,)),)


def call_problems(
    entry: Entry, dialect: Dialect, name: Span, words: Sequence[Word]
) -> Iterator[Problem]:
    """For an invocation: too few words, or some that the model will never see."""
    hint = parse_hint(entry.hint)
    if entry.hint:
        # An alternative or a free-form hint cannot be counted.
        is_countable = all(part.text[0] in "<[" for part in hint.parameters)
        required = [part.text for part in hint.parameters if is_countable and part.is_required]
    else:
        parts = parse_hint(hint_from(deliberate_placeholders(entry))).parameters
        required = [f"argument {at + 1}" for at, part in enumerate(parts) if part.is_required]
    if missing := required[len(words) :]:
        names = ", ".join(quoted(part) if entry.hint else part for part in missing)
        yield Problem(
            _CODE,
            name,
            f"This lacks {names}. {dialect.agent} runs it all the same. Add what is missing.",
        )
    lost = dialect.lost_words(entry.read(), placeholders(entry), words)
    if lost:
        message = (
            f"The model never sees {quoted(' '.join(word.text for word in lost))}: the command has "
            "no "
            "placeholder for it. Put quotes around words that belong together."
        )
        yield Problem(_CODE, Span(lost[0].span.start, lost[-1].span.end), message)
