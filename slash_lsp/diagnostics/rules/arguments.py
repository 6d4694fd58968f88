"""Placeholders that the host will not fill as their author means."""

import re
from collections.abc import Iterator, Sequence

from slash_lsp.base.limits import examined
from slash_lsp.base.problems import Fix, Problem, quoted
from slash_lsp.base.text import Edit, Span, matches_at
from slash_lsp.diagnostics.registry import Content, content_rule
from slash_lsp.edits.hints import write_hint
from slash_lsp.formats.markdown import CodeRegions
from slash_lsp.index.parameters import Usage
from slash_lsp.prompts.dialect import Dialect
from slash_lsp.prompts.hints import Hint, parse_hint
from slash_lsp.prompts.placeholders import Placeholder
from slash_lsp.prompts.prompt import Prompt
from slash_lsp.prompts.vocabulary import ARGUMENT_HINT

_CODE = "argument-mismatch"
_INDEXED = r"\$ARGUMENTS\[([0-9]{1,2})\]"
_NEAR_MISS = re.compile(r"\$\{([0-9])\}|\$\{ARGUMENTS\}|\$(?:ARGUMENT|ARGS|[aA]rguments)\b")


@content_rule
def literal_dollar(content: Content) -> Iterator[Problem]:
    for item, looks_like in content.usage.literal.items():
        yield _literal_dollar(content.dialect, content.prompt, item, looks_like)


@content_rule
def wrong_placeholder(content: Content) -> Iterator[Problem]:
    if meant := content.usage.meant:
        return _indexed(content.dialect, content.prompt, meant)
    return _near_misses(content.dialect, content.prompt)


@content_rule
def wrong_positions(content: Content) -> Iterator[Problem]:
    if not (used := content.usage).positions:
        return
    dialect, prompt = content.dialect, content.prompt
    if used.off_by_one:
        yield _off_by_one(dialect, prompt, used.positions, used.off_by_one)
    elif problem := _against_hint(dialect, prompt, used, parse_hint(dialect.hint(prompt))):
        yield problem


def _indexed(dialect: Dialect, prompt: Prompt, meant: Sequence[Placeholder]) -> Iterator[Problem]:
    """Report `$ARGUMENTS[0]` on a host that has no such form."""
    for item in meant:
        is_before_bracket = not item.is_positional and prompt.text.startswith("[", item.span.end)
        if is_before_bracket and (
            match := re.compile(_INDEXED).match(prompt.text, item.span.start)
        ):
            span, own = Span(*match.span()), f"${int(match[1]) + dialect.arguments.first_position}"
            message = (
                f"{dialect.agent} puts all the arguments here, and then `[{match[1]}]`. "
                f"Write `{own}`."
            )
            yield Problem(
                _CODE, span, message, fixes=(Fix(f"Change to `{own}`", (Edit(span, own),)),)
            )


def _near_misses(dialect: Dialect, prompt: Prompt) -> Iterator[Problem]:
    """Report what the author of a body with no placeholder probably took for one."""
    matches = list(
        examined(matches_at(_NEAR_MISS, prompt.body.text, "$"), "misspelled placeholders")
    )
    if not matches or all(term.text != "$ARGUMENTS" for term in dialect.vocabulary.terms(prompt)):
        return
    code = CodeRegions(prompt.body.text)
    for match in matches:
        if not code.at(match.start()):
            # Whoever writes `${1}` counts from 1, as a shell does.
            meant = (
                max(0, int(match[1]) - 1) + dialect.arguments.first_position
                if match[1]
                else "ARGUMENTS"
            )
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
    effect += ", if there is one" if dialect.arguments.keeps_unfilled else ""
    message = f"{quoted(text)} looks like {looks_like}, but {dialect.agent} {effect}."
    if not dialect.arguments.literal_dollar:
        advice = f"{dialect.agent} has no escape for it, so reword it."
        return Problem("literal-dollar", item.span, f"{message} {advice}")
    kept = dialect.arguments.literal_dollar + text[1:]
    fix = Fix(f"Keep {quoted(text)} as text", (Edit(item.span, kept),))
    return Problem(
        "literal-dollar", item.span, f"{message} Write {quoted(kept)} to keep it.", fixes=(fix,)
    )


def _off_by_one(
    dialect: Dialect, prompt: Prompt, positions: Sequence[Placeholder], lowest: Placeholder
) -> Problem:
    agent, first = dialect.agent, f"`${dialect.arguments.first_position}`"
    written = lowest.span.of(prompt.text)
    if lowest.stop == 0:
        message = (
            f"{agent} counts from {first}, so {quoted(written)} is no argument. Renumber them."
        )
        return Problem(_CODE, lowest.span, message, fixes=_renumber(prompt, positions, 1))
    message = (
        f"In {agent}, {quoted(written)} is argument {lowest.start + 1}, and the first, {first}, "
        "is not used. Renumber the placeholders."
    )
    return Problem(_CODE, lowest.span, message, fixes=_renumber(prompt, positions, -lowest.start))


def _against_hint(dialect: Dialect, prompt: Prompt, used: Usage, hint: Hint) -> Problem | None:
    meant, positions = used.meant, used.positions
    if (hint.parameters and not hint.is_plain) or any(item.name for item in positions):
        return None
    count, highest = len(hint.parameters), max(positions, key=lambda item: item.start)

    def rewrite() -> tuple[Fix, ...]:
        return write_hint(prompt, meant, hint) if ARGUMENT_HINT in dialect.vocabulary.keys else ()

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
    use = f"Use `${unused + dialect.arguments.first_position}` in the body"
    if unused > highest.start:
        return Problem(
            _CODE, span, f"{message} {use}, or take it out of the hint.", fixes=rewrite()
        )
    return Problem(_CODE, span, f"{message} {use}, or renumber the placeholders.")


def _renumber(prompt: Prompt, positions: Sequence[Placeholder], change: int) -> tuple[Fix, ...]:
    written = [re.fullmatch(r"\$([0-9]{1,3})", item.span.of(prompt.text)) for item in positions]
    edits = tuple(
        Edit(item.span, f"${int(number[1]) + change}")
        for item, number in zip(positions, written, strict=True)
        if number
    )
    # In a code block, nothing but a reader can tell an argument from the code's own `$1`.
    code = CodeRegions(prompt.text)
    is_certain = all(written) and not any(code.is_fenced(item.span.start) for item in positions)
    return (Fix("Renumber the placeholders", edits),) if is_certain else ()
