"""A command's body as Handlebars. Only a body with `{{` pays for importing the engine."""

import re
from collections.abc import Iterator

from slash_lsp.hosts.xcsh import arguments
from slash_lsp.syntax.problems import Problem, Refusal
from slash_lsp.syntax.text import Edit, Excerpt, Span

_DOLLAR_PLACEHOLDER = re.compile(r"\$(?:[0-9]+|@\[[0-9]+(?::[0-9]*)?\]|ARGUMENTS|@)")
_SAMPLE_WORDS = ["1", "2", "3"]


def is_template(text: str) -> bool:
    return "{{" in text or "\0" in text


def render(text: str, words: list[str]) -> str:
    if not is_template(text):
        return text
    from slash_lsp.syntax.handlebars import evaluator, parser

    everything = " ".join(words)
    context: dict[str, object] = {"args": words, "ARGUMENTS": everything, "arguments": everything}
    return evaluator.render(parser.parse(text), context)


def with_stand_ins(body: Excerpt, stand_in: str) -> Excerpt:
    """The body as Handlebars will see it, since the `$` placeholders are filled first."""
    matches = _DOLLAR_PLACEHOLDER.finditer(body.text)
    return body.edited(Edit(Span(*match.span()), stand_in) for match in matches)


def render_body(body: Excerpt, words: list[str]) -> str:
    """Raises Refusal with a span in the file if the body is at fault, not the arguments."""
    filled = arguments.fill(body.text, words)
    try:
        return render(filled, words)
    except Refusal as refusal:
        fault = _failure(with_stand_ins(body, "1" if words else ""), words)
        if fault:
            raise fault from None
        is_typed = any(is_template(word) for word in words)
        cause = (
            " xcsh renders the typed arguments too."
            if is_typed
            else " It fails with these arguments."
        )
        raise Refusal(refusal.code, refusal.message + cause) from None


def template_problems(body: Excerpt) -> Iterator[Problem]:
    if not is_template(body.text):
        return
    condition = ""
    fault = _failure(with_stand_ins(body, "1"), _SAMPLE_WORDS)
    if not fault:
        condition = " when it is called without arguments"
        fault = _failure(with_stand_ins(body, ""), [])
    if fault:
        yield _problem(fault, body, condition)


def _failure(template: Excerpt, words: list[str]) -> Refusal | None:
    try:
        render(template.text, words)
    except Refusal as refusal:
        return Refusal(
            refusal.code, refusal.message, refusal.span and template.locate(*refusal.span)
        )
    return None


def _problem(fault: Refusal, body: Excerpt, condition: str) -> Problem:
    opening = max(0, body.text.find("{{"))
    span = fault.span or body.locate(opening, opening + 2)
    if fault.code == "limit":
        return Problem("limit", span, f"{fault.message} Simplify it.")
    if fault.code == "not-modelled":
        return Problem("template-syntax", span, f"{fault.message} Remove it to get a preview.")
    advice = "Mend the tag, or write `\\{{` to keep it as text."
    if "\0" in body.text:
        advice = "Save the file as UTF-8 text."
    message = f"{fault.message} xcsh fails to run this command{condition}. {advice}"
    return Problem("template-syntax", span, message)
