"""Gemini CLI's one placeholder, and the shell inclusions in which it is quoted."""

import re
from collections.abc import Iterable, Iterator

from slash_lsp.base.problems import InputError
from slash_lsp.base.text import Excerpt, Span, find_all
from slash_lsp.hosts.gemini import AGENT
from slash_lsp.prompts.inclusions import ShellCommand
from slash_lsp.prompts.placeholders import ArgumentSyntax, Placeholder
from slash_lsp.prompts.prompt import Prompt

ARGS = "{{args}}"


class GeminiArguments(ArgumentSyntax):
    opening = ARGS
    quotes_in_shell = True

    def placeholders(self, prompt: Prompt) -> Iterable[Placeholder]:
        for at in find_all(prompt.body.text, ARGS):
            yield Placeholder(prompt.body.locate(at, at + len(ARGS)))


def inclusion_spans(body: Excerpt, mark: str) -> Iterator[Span]:
    """Find each `!{...}` or `@{...}`, whose braces nest. Raises InputError for an unclosed one."""
    depth = start = 0
    opening = mark + "{"
    for brace in re.finditer(rf"{mark}?\{{|\}}", body.text) if opening in body.text else ():
        if brace[0] == opening and not depth:
            depth, start = 1, brace.start()
        elif depth:
            depth += -1 if brace[0] == "}" else 1
            if not depth:
                yield Span(start, brace.end())
    if depth:
        message = (
            f"This `{opening}` is never closed, so {AGENT} fails to run the command. Add the `}}`."
        )
        raise InputError("template-syntax", message, body.locate(start, start + 2))


def shell_commands(text: str) -> Iterator[ShellCommand]:
    for span in inclusion_spans(Excerpt(text), "!"):
        content = Span(span.start + 2, span.end - 1)
        yield ShellCommand(span, content.of(text).replace(ARGS, "<the arguments, quoted>"), content)
