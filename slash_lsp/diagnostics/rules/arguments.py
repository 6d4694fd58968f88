"""Placeholders that the host will not fill as their author means."""

import re
from collections.abc import Iterator, Sequence

from slash_lsp.base.limits import examined, excess
from slash_lsp.base.problems import Fix, Problem, change_to, quoted
from slash_lsp.base.text import Edit, Span
from slash_lsp.diagnostics.registry import Content, content_rule
from slash_lsp.edits.hints import write_hint
from slash_lsp.formats.markdown import CodeRegions
from slash_lsp.index.parameters import meaning
from slash_lsp.pipeline.verdict import is_skill_for_model
from slash_lsp.prompts.hints import parse_hint
from slash_lsp.prompts.literals import OPENING_CHARACTERS
from slash_lsp.prompts.placeholders import NEAR_MISS, Placeholder
from slash_lsp.prompts.prompt import Prompt

_CODE = "argument-mismatch"
_INDEXED = re.compile(r"\$ARGUMENTS\[([0-9]{1,2})\]")
_USUAL_WORDS, _FEW_WORDS = 6, 3
_DIRNAME = r"\bdirname (?:-- )?\"?(?:\$\((?:realpath|readlink -f) \"?)?\Z"
_OWN_FILE = r"#!|<<|# ?\S{1,80}\.sh\b"
_OWN_FOLDERS = ("${CLAUDE_SKILL_DIR}", "${CLAUDE_PLUGIN_ROOT}")
_SWITCH = r"\[?--[\w-]+\]?|\|"


@content_rule
def too_many(content: Content) -> Iterator[Problem]:
    """Report more placeholders or attachments than the other rules examine."""
    yield from excess(content.usage.placeholders, "placeholders")
    if syntax := content.dialect.inclusions.attachments:
        yield from excess(syntax.find(content.prompt.body.text), "attachments")


@content_rule
def literal_dollar(content: Content) -> Iterator[Problem]:
    if not content.usage.literal:
        return
    agent, arguments = content.dialect.agent, content.dialect.arguments
    is_unasked = _is_unasked(content)
    for item, looks_like in content.usage.literal.items():
        text = item.span.of(content.prompt.text)
        effect = "deletes it" if item.stop == 0 else f"replaces it with {meaning(item)}"
        if arguments.keeps_unfilled:
            effect += ", if there is one"
            effect += "" if content.usage.meant else ", and then drops the rest of what was typed"
        message = f"{quoted(text)} looks like {looks_like}, but {agent} {effect}."
        advice, fixes = f"{agent} has no escape for it, so reword it.", []
        if folder := _folder_meant(content, item):
            advice = f"Escaped, it would name the shell. Write the path from `{folder}`."
        elif arguments.literal_dollar:
            kept = arguments.literal_dollar + text[1:]
            advice = f"Write {quoted(kept)} to keep it."
            fixes.append(Fix(f"Keep {quoted(text)} as text", (Edit(item.span, kept),)))
        is_remote = arguments.keeps_unfilled and (
            item.start >= _likely_words(content, looks_like, is_unasked=is_unasked)
            or (is_unasked and _is_illustration(content, item, looks_like))
        )
        yield Problem(
            "literal-dollar",
            item.span,
            f"{message} {advice}",
            "hint" if is_remote else None,
            tuple(fixes),
            cause=folder or "unescaped",
        )


def _folder_meant(content: Content, item: Placeholder) -> str | None:
    """Return the variable for what `dirname "$0"` seeks, in a block that is no script's file."""
    text, start = content.prompt.text, item.span.start
    if item.span.of(text) != "$0" or not re.search(_DIRNAME, text[max(0, start - 40) : start]):
        return None
    region = CodeRegions(text).at(start)
    if not region or re.search(_OWN_FILE, text[region.span.start : start]):
        return None
    terms = {term.text for term in content.dialect.vocabulary.terms(content.prompt)}
    return next((name for name in _OWN_FOLDERS if name in terms), None)


def _is_unasked(content: Content) -> bool:
    """Whether it is a skill that asks for no arguments."""
    if content.entry.kind != "skill" or parse_hint(content.dialect.hint(content.prompt)).parameters:
        return False
    # Far down a skill, a lone number is more likely one more price than a request for arguments.
    return all(p.is_positional and p.span.start >= OPENING_CHARACTERS for p in content.usage.meant)


def _likely_words(content: Content, looks_like: str, *, is_unasked: bool) -> int:
    """Return how many words a call may well have."""
    hinted = parse_hint(content.dialect.hint(content.prompt)).parameters
    if is_unasked or (hinted and all(re.fullmatch(_SWITCH, p.text) for p in hinted)):
        return max(len(hinted), _FEW_WORDS)
    likely = max(len(hinted), _USUAL_WORDS)
    # A skill's hint says how many words a call has, unless it leaves the end open.
    is_counted = content.entry.kind == "skill" and hinted and not any(p.is_repeated for p in hinted)
    words = max(sum(len(p.text.split()) for p in hinted), _FEW_WORDS)
    return min(likely, words) if is_counted and looks_like == "a price" else likely


def _is_illustration(content: Content, item: Placeholder, looks_like: str) -> bool:
    """Whether a number is in a sample, in a skill that the model mostly loads by itself."""
    if looks_like == "an awk field" or not is_skill_for_model(content.entry):
        return False
    region = CodeRegions(content.prompt.text).at(item.span.start)
    # Other agents read a loose skill too, and would show the escape.
    if content.entry.origin.is_loose:
        return True
    is_in_block = region and region.language is not None
    return looks_like != "a price" if is_in_block else bool(region) and looks_like == "plain text"


@content_rule
def indexed_arguments(content: Content) -> Iterator[Problem]:
    """Report `$ARGUMENTS[0]` on a host that has no such form."""
    dialect, text = content.dialect, content.prompt.text
    for item in content.usage.meant:
        if not item.is_positional and (match := _INDEXED.match(text, item.span.start)):
            span, own = Span(*match.span()), f"${int(match[1]) + dialect.arguments.first_position}"
            message = f"{dialect.agent} puts all the arguments here, and then `[{match[1]}]`."
            yield Problem(_CODE, span, f"{message} Write `{own}`.", fixes=(change_to(span, own),))


@content_rule
def misspelled_placeholder(content: Content) -> Iterator[Problem]:
    """Report what the author of a body with no placeholder probably took for one."""
    if content.usage.meant:
        return
    dialect, body = content.dialect, content.prompt.body
    matches = list(examined(NEAR_MISS.finditer(body.text), "misspelled placeholders"))
    if not matches or all(t.text != "$ARGUMENTS" for t in dialect.vocabulary.terms(content.prompt)):
        return
    code, first = CodeRegions(body.text), dialect.arguments.first_position
    for match in matches:
        if not code.at(match.start()):
            # Whoever writes `${1}` counts from 1, as a shell does.
            own = f"${max(0, int(match[1]) - 1) + first}" if match[1] else "$ARGUMENTS"
            span = body.locate(*match.span())
            message = f"{dialect.agent} sends {quoted(match[0])} as it is. Write `{own}`."
            yield Problem(_CODE, span, message, fixes=(change_to(span, own),), cause=match[0])


@content_rule
def off_by_one(content: Content) -> Iterator[Problem]:
    if not (lowest := content.usage.off_by_one):
        return
    agent, first = content.dialect.agent, f"`${content.dialect.arguments.first_position}`"
    written = quoted(lowest.span.of(content.prompt.text))
    if lowest.stop == 0:
        message = f"{agent} counts from {first}, so {written} is no argument. Renumber them."
    else:
        message = (
            f"In {agent}, {written} is {meaning(lowest)}, and the first, {first}, is not used. "
            "Renumber the placeholders."
        )
        is_alone = all(item.start == lowest.start for item in content.usage.meant)
        if is_alone and lowest.start == 1:
            message += " If it stands for all that is typed, write `$ARGUMENTS` instead."
    change = 1 if lowest.stop == 0 else -lowest.start
    fixes = _renumber(content.prompt, content.usage.positions, change)
    yield Problem(_CODE, lowest.span, message, fixes=fixes)


@content_rule
def hint_mismatch(content: Content) -> Iterator[Problem]:
    """Report an argument that the hint lacks, or one that the body never uses."""
    dialect, prompt, used = content.dialect, content.prompt, content.usage
    if not used.positions or used.off_by_one or any(item.name for item in used.positions):
        return
    hint = parse_hint(dialect.hint(prompt))
    if hint.parameters and not hint.is_plain:
        return
    count, highest = len(hint.parameters), max(used.positions, key=lambda item: item.start)
    if count and not hint.is_open_ended and highest.start >= count:
        message = f"This is argument {highest.start + 1}, but the hint names {count}."
        advice = "Add it there, or callers will leave it out."
        yield Problem(_CODE, highest.span, f"{message} {advice}", fixes=write_hint(content.entry))
        return
    expected = range(max(count + hint.is_open_ended, min(highest.start, 100)))
    unused = next((at for at in expected if not any(item.takes(at) for item in used.meant)), None)
    if unused is None:
        return
    name = f", {quoted(hint.parameters[min(unused, count - 1)].text)}," if count else ""
    message = f"Argument {unused + 1}{name} is never used, so {dialect.agent} drops it."
    use = f"Use `${unused + dialect.arguments.first_position}` in the body"
    fixes: tuple[Fix, ...] = ()
    if unused >= count > 0:
        advice = "Use `$ARGUMENTS` for any number of them."
    elif unused > highest.start:
        advice, fixes = f"{use}, or take it out of the hint.", write_hint(content.entry)
    else:
        advice = f"{use}, or renumber the placeholders."
    span = prompt.span_of("argument-hint") or highest.span
    yield Problem(_CODE, span, f"{message} {advice}", fixes=fixes)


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
