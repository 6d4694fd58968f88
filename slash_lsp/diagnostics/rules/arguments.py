"""Where a file's placeholders, its hint, and the words typed for it disagree."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from slash_lsp.analysis.parameters import deliberate_placeholders, hint_from, placeholders
from slash_lsp.base.problems import Fix, Problem, quoted
from slash_lsp.base.text import Edit, Span, insertion
from slash_lsp.catalog.entries import Entry
from slash_lsp.formats.markdown import CodeRegions
from slash_lsp.formats.yaml_quoting import quote_scalar
from slash_lsp.prompts.dialect import Dialect, Prompt
from slash_lsp.prompts.hints import Hint, parse_hint
from slash_lsp.prompts.invocations import Word
from slash_lsp.prompts.literals import literal_dollars
from slash_lsp.prompts.vocabulary import ARGUMENT_HINT, Placeholder

_CODE = "argument-mismatch"
_INDEXED = re.compile(r"\$ARGUMENTS\[([0-9]{1,2})\]")
_NEAR_MISS = re.compile(r"\$\{([0-9])\}|\$\{ARGUMENTS\}|\$(?:ARGUMENT|ARGS|[aA]rguments)\b")


def placeholder_problems(entry: Entry, dialect: Dialect, prompt: Prompt) -> Iterator[Problem]:
    found = placeholders(entry)
    hint = dialect.hint(prompt) if any(item.is_positional for item in found) else None
    literal = dict(literal_dollars(prompt.text, found, hint))
    for item, looks_like in literal.items():
        yield _literal_dollar(dialect, prompt, item, looks_like)
    meant = [item for item in found if item not in literal]
    yield from _indexed(dialect, prompt, meant) if meant else _near_misses(dialect, prompt)
    if any(item.is_positional for item in meant):
        facts = (dialect, prompt, meant, parse_hint(hint))
        yield from filter(None, [_miscounted(*facts) or _against_hint(*facts)])


def _indexed(dialect: Dialect, prompt: Prompt, meant: list[Placeholder]) -> Iterator[Problem]:
    """`$ARGUMENTS[0]` on a host that has no such form."""
    for item in meant:
        if not item.is_positional and (match := _INDEXED.match(prompt.text, item.span.start)):
            span, own = Span(*match.span()), f"${int(match[1]) + dialect.first_position}"
            message = (
                f"{dialect.agent} puts all the arguments here, and then `[{match[1]}]`. "
                f"Write `{own}`."
            )
            yield Problem(
                _CODE, span, message, fixes=(Fix(f"Change to `{own}`", (Edit(span, own),)),)
            )


def _near_misses(dialect: Dialect, prompt: Prompt) -> Iterator[Problem]:
    """In a body with no placeholder, what its author probably took for one."""
    matches = list(islice(_NEAR_MISS.finditer(prompt.body.text), 20))
    if not matches or all(term.text != "$ARGUMENTS" for term in dialect.terms(prompt)):
        return
    code = CodeRegions(prompt.body.text)
    for match in matches:
        if not code.at(match.start()):
            # Whoever writes `${1}` counts from 1, as a shell does.
            meant = max(0, int(match[1]) - 1) + dialect.first_position if match[1] else "ARGUMENTS"
            span, own = prompt.body.locate(*match.span()), f"${meant}"
            message = f"{dialect.agent} sends {quoted(match[0])} as it is. Write `{own}`."
            yield Problem(
                _CODE, span, message, fixes=(Fix(f"Change to `{own}`", (Edit(span, own),)),)
            )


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


def _miscounted(
    dialect: Dialect, prompt: Prompt, meant: list[Placeholder], hint: Hint
) -> Problem | None:
    """The numbers start at the wrong one."""
    positions = [item for item in meant if item.is_positional]
    agent, first = dialect.agent, f"`${dialect.first_position}`"
    lowest = min(positions, key=lambda item: (item.stop != 0, item.start))
    written = lowest.span.of(prompt.text)
    if lowest.stop == 0:
        message = (
            f"{agent} counts from {first}, so {quoted(written)} is no argument. Renumber them."
        )
        return Problem(_CODE, lowest.span, message, fixes=_renumber(prompt, positions, 1))
    starts_with_word = bool(hint.parameters) and hint.parameters[0].text[0].isalpha()
    skips_first = (
        not any(item.takes(0) for item in meant) and not lowest.name and not starts_with_word
    )
    # Where counting starts at 0, `$1` without `$0` is the usual slip, even beside `$ARGUMENTS`.
    if not skips_first and not (dialect.first_position == 0 and written == "$1"):
        return None
    message = (
        f"In {agent}, {quoted(written)} is argument {lowest.start + 1}, and the first, {first}, "
        "is not used. Renumber the placeholders."
    )
    return Problem(_CODE, lowest.span, message, fixes=_renumber(prompt, positions, -lowest.start))


def _against_hint(
    dialect: Dialect, prompt: Prompt, meant: list[Placeholder], hint: Hint
) -> Problem | None:
    positions = [item for item in meant if item.is_positional]
    if (hint.parameters and not hint.is_plain) or any(item.name for item in positions):
        return None
    count, highest = len(hint.parameters), max(positions, key=lambda item: item.start)

    def rewrite() -> tuple[Fix, ...]:
        return write_hint(prompt, meant, hint) if ARGUMENT_HINT in dialect.keys else ()

    if count and not hint.is_open_ended and highest.start >= count:
        message = f"This is argument {highest.start + 1}, but the hint names {count}."
        return Problem(
            _CODE,
            highest.span,
            f"{message} Add it there, or callers will leave it out.",
            fixes=rewrite(),
        )
    expected = range(max(count + hint.is_open_ended, min(highest.start, 100)))
    unused = next(
        (index for index in expected if not any(item.takes(index) for item in meant)), None
    )
    if unused is None:
        return None
    name = f", {quoted(hint.parameters[min(unused, count - 1)].text)}," if count else ""
    message = f"Argument {unused + 1}{name} is never used, so {dialect.agent} drops it."
    span = prompt.span_of("argument-hint") or highest.span
    if unused >= count > 0:
        return Problem(_CODE, span, f"{message} Use `$ARGUMENTS` for any number of them.")
    use = f"Use `${unused + dialect.first_position}` in the body"
    if unused > highest.start:
        return Problem(
            _CODE, span, f"{message} {use}, or take it out of the hint.", fixes=rewrite()
        )
    return Problem(_CODE, span, f"{message} {use}, or renumber the placeholders.")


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
    # The `to` of a hint such as `<from> to <into>` is there to be dropped.
    fillers = {part.text for part in hint.parameters}
    if lost := [word for word in lost if word.text not in fillers]:
        message = (
            f"The model never sees {quoted(' '.join(word.text for word in lost))}: "
            "the command has no placeholder for it. Put quotes around words that belong together."
        )
        yield Problem(_CODE, Span(lost[0].span.start, lost[-1].span.end), message)
