"""Analysing a body's Handlebars tags: the arguments they use, their errors and lost text."""

import math
import re
from collections.abc import Iterator
from functools import lru_cache

from slash_lsp.base.problems import Fault, Fix, InputError, Problem, quoted
from slash_lsp.base.text import Excerpt, Span
from slash_lsp.formats import javascript
from slash_lsp.formats.markdown import CodeRegions
from slash_lsp.hosts.shared.omp_family.handlebars import nodes
from slash_lsp.hosts.shared.omp_family.handlebars.helpers import HELPERS
from slash_lsp.hosts.shared.omp_family.handlebars.runtime import not_modelled
from slash_lsp.hosts.shared.omp_family.handlebars.survey import Use
from slash_lsp.hosts.shared.omp_family.template import Engine, is_template, with_stand_ins
from slash_lsp.prompts.dialect import Flaw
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
    if not is_template(body.text):
        return body, ()
    template = with_stand_ins(body, "1")
    try:
        return template, tuple(engine.survey(engine.parse(template.text)))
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
        parts, call, position = use.path.parts, use.call, math.nan
        if use.role == "helper" and use.path.spelling == "arg" and call and call.parameters:
            span = template.locate(*call.span)
            if isinstance(given := call.parameters[0], nodes.Constant):
                position = javascript.parse_int(given.value) - 1
        elif use.role == "arguments":
            span = template.locate(*use.path.span)
            if len(parts) > 1 and parts[0] == "args":
                position = javascript.parse_int(parts[1])
        else:
            continue
        if 0 <= position < 1000:
            at = int(position)
            yield Placeholder(span, at, at + 1, is_optional=use.is_conditional, is_positional=True)
        else:
            yield Placeholder(span, is_optional=True)


def problems(engine: Engine, prompt: Prompt) -> Iterator[Problem]:
    """Yield the errors and lost text in a body's tags."""
    return _Review(engine, prompt).problems()


def flaw(engine: Engine, body: Excerpt) -> Flaw | None:
    """Return what keeps a body from rendering. A limit of slash-lsp's own is not the host's."""
    template, uses = _uses(engine, body)
    tried = engine.failure(template, _SAMPLE_WORDS), engine.failure(with_stand_ins(body, ""), [])
    if faults := [each for each in tried if each and each.code == "template-syntax"]:
        span = faults[0].span
        skippable = (template.locate(*use.tag) for use in uses if use.is_conditional)
        is_avoidable = span and any(tag.touches(span.start) for tag in skippable)
        return Flaw(faults[0].as_fault(), len(faults) == len(tried) and not is_avoidable)
    for use in uses:
        if use.role == "unknown-helper" and use.path.spelling not in engine.internal_helpers:
            message = f"{quoted(use.path.spelling)} is not a helper."
            fault = Fault("template-syntax", message, template.locate(*use.tag))
            return Flaw(fault, is_certain=False)
    return None


class _Review:
    def __init__(self, engine: Engine, prompt: Prompt) -> None:
        self._engine, self._agent = engine, engine.agent
        self._text, self._body = prompt.text, prompt.body
        self._template, self._uses = _uses(engine, prompt.body)
        self._code = CodeRegions(prompt.text)
        self._or_escape = f"or write `{'{{'.join(engine.escape)}` to keep it as text."

    def problems(self) -> Iterator[Problem]:
        template, condition = self._template, ""
        if not (fault := self._engine.failure(template, _SAMPLE_WORDS)):
            condition = " when it is called without arguments"
            # Unless a `$` placeholder stands in a tag, the tree at hand serves for this too.
            is_in_tag = re.search(r"\{(?:[^{}$]*+\$)", self._body.text)
            bare = with_stand_ins(self._body, "") if is_in_tag else template
            fault = self._engine.failure(bare, [])
        if fault:
            yield self._failure(fault, condition)
        failing = fault.span if fault else None
        seen = {failing}
        for use in (use for use in self._uses if use.role not in ("helper", "arguments", "local")):
            tag = template.locate(*use.tag)
            is_a_filled_dollar = template.locate(*use.path.span).of(self._text).startswith("$")
            is_reported = tag in seen or (failing and tag.touches(failing.start))
            if not is_reported and (use.call or not is_a_filled_dollar):
                seen.add(tag)
                report = self._unknown_helper if use.role == "unknown-helper" else self._dropped
                yield report(use, tag)

    def _failure(self, fault: InputError, condition: str = "") -> Problem:
        opening = max(0, self._body.text.find("{{"))
        span = fault.span or self._body.locate(opening, opening + 2)
        if fault.code == "limit":
            return Problem("limit", span, f"{fault.message} Simplify it.")
        if fault.code == "not-modelled":
            return Problem("template-syntax", span, f"{fault.message} Remove it to get a preview.")
        message = f"{fault.message} {self._agent} fails to run this command{condition}."
        if self._engine.refuses_nul and "\0" in self._body.text:
            return Problem("template-syntax", span, f"{message} Save the file as UTF-8 text.")
        message += f" Fix the tag, {self._or_escape}"
        fixes = () if condition else self._escape_all()
        return Problem("template-syntax", span, message, fixes=fixes)

    def _unknown_helper(self, use: Use, tag: Span) -> Problem:
        name = use.path.spelling
        if name in self._engine.internal_helpers:
            return self._failure(not_modelled(self._agent, name, tag))
        message = f"{quoted(name)} is not a helper. {self._agent} fails when it reaches this."
        message += f" Fix the tag, {self._or_escape}"
        return Problem("template-syntax", tag, message, fixes=self._escape_tag(use, tag))

    def _dropped(self, use: Use, tag: Span) -> Problem:
        agent, name, text = self._agent, use.path.spelling, quoted(tag.of(self._text))
        if use.role == "out-of-scope":
            instead = "`lookup @root.args 0`" if name == "arg" else quoted(f"@root.{name}")
            effect = f"Inside this block {quoted(name)} is empty, so {agent} sends nothing for it"
            return Problem("template-drops-text", tag, f"{effect}. Use {instead}.")
        if not use.path.parts:
            effect = f"{agent} sends {text} as `[object Object]`"
        elif isinstance(use.statement, nodes.Mustache) and use.call is use.statement.call:
            cause = f"it is a Handlebars tag, and {quoted(name)} has no value"
            effect = f"{agent} deletes {text}: {cause}"
        else:
            effect = f"{quoted(name)} has no value, so {agent} takes it as empty in {text}"
        message = f"{effect}. Use `args` or `arg 1`, {self._or_escape}"
        return Problem("template-drops-text", tag, message, fixes=self._escape_tag(use, tag))

    def _escape_tag(self, use: Use, tag: Span) -> tuple[Fix, ...]:
        """Return a fix that escapes one tag. A block gets none: its closing tag would be left."""
        return (self._escape([tag.start]),) if isinstance(use.statement, nodes.Mustache) else ()

    def _escape_all(self) -> tuple[Fix, ...]:
        """Return a fix that escapes every failing tag.

        Handlebars stops at its first error, so this escapes one and tries again.
        """
        template = self._template
        starts: list[int] = []
        for _ in range(min(50, _MOST_CHARACTERS_TO_REPARSE // len(template.text)) + 1):
            escaped = Excerpt(template.text).edited(self._engine.escape_edits(starts))
            if not (fault := self._engine.failure(escaped, _SAMPLE_WORDS)):
                return (self._escape([template.locate(at, at + 2).start for at in starts]),)
            start = template.text.rfind("{{", 0, fault.span.start + 2) if fault.span else -1
            if start < 0 or start in starts or fault.code == "limit":
                break
            starts.append(start)
        return ()

    def _escape(self, starts: list[int]) -> Fix:
        # A Go template's `else` would stay live, and cut a block of ours short.
        has_else = all(re.search(rf"\{{\{{-?\s*{word}\b", self._text) for word in ("else", "end"))
        is_safe = not has_else and all(_is_foreign(self._text, at, self._code) for at in starts)
        title = "Escape `{{`" if len(starts) == 1 else f"Escape `{{{{` in {len(starts)} places"
        return Fix(title, self._engine.escape_edits(starts), is_safe)


def _is_foreign(text: str, start: int, code: CodeRegions) -> bool:
    """Whether the braces clearly belong to another language, and are not a mistyped tag."""
    tag = text[start : start + 200].partition("}}")[0]
    if text[start - 1 : start] == "\\" or re.match(r"\{\{~?\s*(?:[#/^>]|else)", tag):
        return False
    if text[start - 1 : start] == "$" or re.match(r"\{\{-?\s*\.\w", tag):
        return "arg" not in tag.lower().replace("target", "")
    # A bare name, even in code, may be a placeholder that its author expects to be filled.
    return bool(code.at(start) and re.search(r"[:|,]", tag)) and not re.search(r"(?i)\barg|\$", tag)
