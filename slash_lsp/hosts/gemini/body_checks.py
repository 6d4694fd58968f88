"""The diagnostic rules for Gemini CLI's prompts."""

import re
from collections.abc import Iterator

from slash_lsp.base.problems import Fix, InputError, Problem, quoted
from slash_lsp.base.text import Edit
from slash_lsp.hosts.gemini import AGENT
from slash_lsp.hosts.gemini.arguments import ARGS, shell_spans
from slash_lsp.prompts.prompt import Prompt

_LOOKALIKE = r"\$ARGUMENTS\b|\{\{(?: +args *| *args +|ARGS|arguments)\}\}"


def unclosed_shell(prompt: Prompt) -> Iterator[Problem]:
    try:
        list(shell_spans(prompt.body))
    except InputError as error:
        yield error.as_fault().as_problem()


def foreign_placeholders(prompt: Prompt) -> Iterator[Problem]:
    for match in re.finditer(_LOOKALIKE, prompt.body.text) if ARGS not in prompt.body.text else ():
        span = prompt.body.locate(*match.span())
        message = f"{AGENT} sends {quoted(match[0])} as it is. Its only placeholder is `{ARGS}`."
        fix = Fix(f"Change to `{ARGS}`", (Edit(span, ARGS),))
        yield Problem("argument-mismatch", span, message, fixes=(fix,))
