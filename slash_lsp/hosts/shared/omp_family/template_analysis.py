"""Analysing a body's Handlebars tags: the arguments they use, their errors and lost text."""

import re
from collections.abc import Iterator
from functools import lru_cache

from slash_lsp.base.problems import Fix, InputError, Problem, quoted
from slash_lsp.base.text import Excerpt, Span
from slash_lsp.formats import javascript
from slash_lsp.formats.markdown import CodeRegions
from slash_lsp.hosts.shared.omp_family.handlebars import nodes
from slash_lsp.hosts.shared.omp_family.handlebars.helpers import HELPERS
from slash_lsp.hosts.shared.omp_family.handlebars.survey import Use
from slash_lsp.hosts.shared.omp_family.template import Engine, with_stand_ins
from slash_lsp.prompts.placeholders import Placeholder
from slash_lsp.prompts.prompt import Prompt
from slash_lsp.prompts.vocabulary import Mark, Term

_SAMPLE_WORDS = ["1", "2", "3"]
# Each escape costs one more parse of the body.
_MOST_CHARACTERS_TO_REPARSE = 400_000
_VARIABLES = {
    "args": Term("args", "The arguments, as a list.", "helper"),
    "arguments": Term("arguments", "All arguments, joined by spaces.", "helper"),
    "ARGUMENTS": Term("ARGUMENTS", "All arguments, joined by spaces.", "helper"),
}
TERMS = _VARIABLES | {
    name: Term(name, helper.summary, "helper", "{{" + helper.usage + "}}")
    for name, helper in HELPERS.items()
}


@lru_cache(maxsize=4)
def _uses(engine: Engine, body: Excerpt) -> tuple[Excerpt, tuple[Use, ...]]:
    """Return the template and the paths that it uses; none if it does not parse."""
    template = with_stand_ins(body, "1")
    try:
        return template, tuple(engine.uses(template.text))
    except InputError:
        return template, ()


def marks(engine: Engine, body: Excerpt) -> Iterator[Mark]:
    template, uses = _uses(engine, body)
    for use in uses:
        name = use.path.parts[0] if use.path.parts else ""
        if use.role in ("helper", "arguments") and name in TERMS:
            yield Mark(template.locate(*use.path.span), TERMS[name])


def placeholders(engine: Engine, body: Excerpt) -> Iterator[Placeholder]:
    template, uses = _uses(engine, body)
    for use in uses:
        position: object = None
        if use.role == "helper" and use.path.spelling == "arg" and use.call and use.call.parameters:
            given = use.call.parameters[0]
            position = (
                javascript.parse_int(given.value) - 1 if isinstance(given, nodes.Constant) else None
            )
            span = use.call.span
        elif use.role == "arguments":
            parts = use.path.parts
            position = (
                javascript.parse_int(parts[1]) if len(parts) > 1 and parts[0] == "args" else None
            )
            span = use.path.span
        else:
            continue
        if isinstance(position, float) and 0 <= position < 1000:
            index = int(position)
            yield Placeholder(
                template.locate(*span),
                index,
                index + 1,
                is_optional=use.is_conditional,
                is_positional=True,
            )
        else:
            yield Placeholder(template.locate(*span), is_optional=True)


def problems(engine: Engine, prompt: Prompt) -> Iterator[Problem]:
    body = prompt.body
    template, uses = _uses(engine, body)
    code = CodeRegions(prompt.text)
    condition = ""
    fault = engine.failure(template, _SAMPLE_WORDS)
    if not fault:
        condition = " when it is called without arguments"
        # Unless a `$` placeholder stands in a tag, the tree at hand serves for this too.
        is_in_tag = re.search(r"\{(?:[^{}$]*+\$)", body.text)
        fault = engine.failure(with_stand_ins(body, "") if is_in_tag else template, [])
    if fault:
        yield _syntax_problem(engine, prompt, fault, condition, code)
    seen = {fault.span if fault else None}
    for use in uses:
        if use.role in ("helper", "arguments", "local"):
            continue
        tag = template.locate(*use.tag)
        is_a_filled_dollar = template.locate(*use.path.span).of(prompt.text).startswith("$")
        if tag in seen or (fault and fault.span and tag.touches(fault.span.start)):
            continue
        if use.role == "unknown-helper":
            seen.add(tag)
            yield _unknown_helper(engine, prompt, use, tag, code)
        elif use.call or not is_a_filled_dollar:
            seen.add(tag)
            yield _dropped(engine, prompt, use, tag, code)


def _how_to_escape(engine: Engine) -> str:
    return f"write `{'{{'.join(engine.escape)}` to keep it as text"


def _syntax_problem(
    engine: Engine, prompt: Prompt, fault: InputError, condition: str, code: CodeRegions
) -> Problem:
    opening = max(0, prompt.body.text.find("{{"))
    span = fault.span or prompt.body.locate(opening, opening + 2)
    if fault.code == "limit":
        return Problem("limit", span, f"{fault.message} Simplify it.")
    if fault.code == "not-modelled":
        return Problem("template-syntax", span, f"{fault.message} Remove it to get a preview.")
    message = f"{fault.message} {engine.agent} fails to run this command{condition}."
    if engine.refuses_nul and "\0" in prompt.body.text:
        return Problem("template-syntax", span, f"{message} Save the file as UTF-8 text.")
    fixes = () if condition else _escape_all(engine, prompt, code)
    return Problem(
        "template-syntax", span, f"{message} Fix the tag, or {_how_to_escape(engine)}.", fixes=fixes
    )


def _escape_all(engine: Engine, prompt: Prompt, code: CodeRegions) -> tuple[Fix, ...]:
    """Return a fix that escapes every failing tag.

    Handlebars stops at its first error, so this escapes one and tries again.
    """
    template = with_stand_ins(prompt.body, "1")
    starts: list[int] = []
    for _ in range(min(50, _MOST_CHARACTERS_TO_REPARSE // len(template.text)) + 1):
        escaped = Excerpt(template.text).edited(engine.escape_edits(starts))
        if not (fault := engine.failure(escaped, _SAMPLE_WORDS)):
            return (
                _escape(engine, prompt, [template.locate(at, at + 2).start for at in starts], code),
            )
        start = template.text.rfind("{{", 0, fault.span.start + 2) if fault.span else -1
        if start < 0 or start in starts or fault.code == "limit":
            break
        starts.append(start)
    return ()


def _escape(engine: Engine, prompt: Prompt, starts: list[int], code: CodeRegions) -> Fix:
    edits = engine.escape_edits(starts)
    # A Go template's `else` would stay live, and cut a block of ours short.
    has_foreign_else = all(
        re.search(rf"\{{\{{-?\s*{word}\b", prompt.text) for word in ("else", "end")
    )
    is_safe = not has_foreign_else and all(
        _is_foreign(prompt.text, start, code) for start in starts
    )
    return Fix(
        "Escape `{{`" if len(starts) == 1 else f"Escape `{{{{` in {len(starts)} places",
        edits,
        is_safe,
    )


def _is_foreign(text: str, start: int, code: CodeRegions) -> bool:
    """Whether the braces clearly belong to another language, and are not a mistyped tag."""
    tag = text[start : start + 200].partition("}}")[0]
    if text[start - 1 : start] == "\\" or re.match(r"\{\{~?\s*(?:[#/^>]|else)", tag):
        return False
    if text[start - 1 : start] == "$" or re.match(r"\{\{-?\s*\.\w", tag):
        return "arg" not in tag.lower().replace("target", "")
    # A bare name, even in code, may be a placeholder that its author expects to be filled.
    return bool(code.at(start) and re.search(r"[:|,]", tag)) and not re.search(r"(?i)\barg|\$", tag)


def _unknown_helper(
    engine: Engine, prompt: Prompt, use: Use, tag: Span, code: CodeRegions
) -> Problem:
    name = quoted(use.path.spelling)
    if engine.is_internal(use.path.spelling):
        message = (
            f"{name} is a helper internal to {engine.agent}, whose output slash-lsp cannot know."
        )
        return Problem("template-syntax", tag, f"{message} Remove it to get a preview.")
    message = (
        f"{name} is not a helper. {engine.agent} fails when it reaches this. "
        f"Fix the tag, or {_how_to_escape(engine)}."
    )
    return Problem(
        "template-syntax", tag, message, fixes=_escape_tag(engine, prompt, use, tag, code)
    )


def _dropped(engine: Engine, prompt: Prompt, use: Use, tag: Span, code: CodeRegions) -> Problem:
    name, text = use.path.spelling, quoted(tag.of(prompt.text))
    if use.role == "out-of-scope":
        instead = "`lookup @root.args 0`" if name == "arg" else quoted(f"@root.{name}")
        message = (
            f"Inside this block {quoted(name)} is empty, so {engine.agent} sends nothing for it. "
            f"Use {instead}."
        )
        return Problem("template-drops-text", tag, message)
    if not use.path.parts:
        effect = f"{engine.agent} sends {text} as `[object Object]`"
    elif use.call and isinstance(use.statement, nodes.Mustache) and use.call is use.statement.call:
        cause = f"it is a Handlebars tag, and {quoted(name)} has no value"
        effect = f"{engine.agent} deletes {text}: {cause}"
    else:
        effect = f"{quoted(name)} has no value, so {engine.agent} takes it as empty in {text}"
    advice = f"Use `args` or `arg 1`, or {_how_to_escape(engine)}."
    return Problem(
        "template-drops-text",
        tag,
        f"{effect}. {advice}",
        fixes=_escape_tag(engine, prompt, use, tag, code),
    )


def _escape_tag(
    engine: Engine, prompt: Prompt, use: Use, tag: Span, code: CodeRegions
) -> tuple[Fix, ...]:
    """Return a fix that escapes one tag. A block gets none, as its closing tag would be left."""
    return (
        (_escape(engine, prompt, [tag.start], code),)
        if isinstance(use.statement, nodes.Mustache)
        else ()
    )
