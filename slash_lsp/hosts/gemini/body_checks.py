"""The diagnostic rules for Gemini CLI's prompts."""

import contextlib
import re
from collections.abc import Iterator
from itertools import islice

from slash_lsp.base.limits import EXAMINED, examined
from slash_lsp.base.problems import Fix, InputError, Problem, quoted
from slash_lsp.base.text import Edit, Span
from slash_lsp.formats.markdown import CodeRegions
from slash_lsp.hosts.gemini import AGENT
from slash_lsp.hosts.gemini.arguments import ARGS, inclusion_spans
from slash_lsp.hosts.shared.foreign_syntax import SHELL, written_positions
from slash_lsp.prompts.inclusions import AT_PATH, is_plainly_a_path
from slash_lsp.prompts.prompt import Prompt

_LOOKALIKE = re.compile(r"\$ARGUMENTS\b|\{\{(?: +args *| *args +|ARGS|arguments)\}\}")
_ONLY_ARGS = f"Its only placeholder is `{ARGS}`."


def unclosed_inclusion(prompt: Prompt) -> Iterator[Problem]:
    for mark in "!@":
        try:
            list(inclusion_spans(prompt.body, mark))
        except InputError as error:
            yield error.as_fault().as_problem()


def foreign_placeholders(prompt: Prompt) -> Iterator[Problem]:
    text = prompt.body.text
    # Beside the real placeholder, one in code is an example for another agent.
    has_real_one, code = ARGS in text, CodeRegions(text)
    for match in _LOOKALIKE.finditer(text):
        if not (has_real_one and code.at(match.start())):
            yield _not_replaced(prompt, Span(*match.span()), ARGS, _ONLY_ARGS)


def foreign_positions(prompt: Prompt) -> Iterator[Problem]:
    code, shell = CodeRegions(prompt.body.text), []
    with contextlib.suppress(InputError):  # `unclosed_inclusion` reports that.
        shell = list(islice(inclusion_spans(prompt.body, "!"), EXAMINED))
    meant = written_positions(
        prompt.body.text, lambda at: code.is_fenced(at) or any(span.touches(at) for span in shell)
    )
    own = ARGS if all(item.start == 0 for item in meant) else None
    return (_not_replaced(prompt, item.span, own, _ONLY_ARGS) for item in meant)


def foreign_inclusions(prompt: Prompt) -> Iterator[Problem]:
    text, code = prompt.body.text, CodeRegions(prompt.body.text)
    for match in SHELL.finditer(text):
        if not code.at(match.start()):
            own, whole = f"!{{{match[1]}}}", Span(*match.span())
            problem = _not_replaced(prompt, whole, own, f"To run it, write {quoted(own)}.")
            yield problem._replace(cause="shell")
    for span, path in examined(AT_PATH.find(text), "`@` paths"):
        if is_plainly_a_path(path) and not code.at(span.start):
            own, whole = f"@{{{path}}}", Span(span.start - 1, span.end)
            problem = _not_replaced(
                prompt, whole, own, f"To include the file, write {quoted(own)}."
            )
            yield problem._replace(cause="file")


def _not_replaced(prompt: Prompt, in_body: Span, own: str | None, advice: str) -> Problem:
    span, written = prompt.body.locate(*in_body), in_body.of(prompt.body.text)
    message = f"{AGENT} sends {quoted(written)} as it is. {advice}"
    # Text with a TOML escape in it cannot be rewritten from its value.
    if not own or span.of(prompt.text) != written:
        return Problem("not-replaced", span, message, cause=written)
    fix = Fix(f"Change to {quoted(own)}", (Edit(span, own),))
    return Problem("not-replaced", span, message, fixes=(fix,), cause=written)


CHECKS = (unclosed_inclusion, foreign_placeholders, foreign_positions, foreign_inclusions)
