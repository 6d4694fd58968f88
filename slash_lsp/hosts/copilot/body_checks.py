"""The diagnostic rules for Copilot's prompt files."""

import re
from collections.abc import Iterator
from itertools import islice

from slash_lsp.base.problems import Fix, Problem, quoted
from slash_lsp.base.text import Edit, Span
from slash_lsp.formats.markdown import CodeRegions
from slash_lsp.hosts.copilot import AGENT
from slash_lsp.hosts.copilot.tools import FULL_NAMES
from slash_lsp.prompts.prompt import Prompt

_MOST_EXAMINED = 200


def foreign_syntax(prompt: Prompt) -> Iterator[Problem]:
    for span, written in _in_prose(prompt, r"\$ARGUMENTS\b|\{\{args\}\}|!(?<!\S!)`[^`\n]++`"):
        advice = (
            "It runs no shell in a prompt. Ask the model to run the command."
            if written[0] == "!"
            else "The arguments follow the prompt, so refer to them in words."
        )
        yield Problem("not-replaced", span, f"{AGENT} sends {quoted(written)} as text. {advice}")


def short_tool_names(prompt: Prompt) -> Iterator[Problem]:
    for span, written in _in_prose(prompt, r"#tool:\w++(?![/-])"):
        if "/" in (name := FULL_NAMES.get(written.removeprefix("#tool:"), "")):
            full = f"#tool:{name}"
            message = (
                f"{AGENT} knows a tool only by its full name, so it sends {quoted(written)} as "
                f"text. Write `{full}`."
            )
            fix = Fix(f"Change to `{full}`", (Edit(span, full),))
            yield Problem("not-replaced", span, message, fixes=(fix,))


def _in_prose(prompt: Prompt, pattern: str) -> Iterator[tuple[Span, str]]:
    body = prompt.body
    code = CodeRegions(body.text)
    for match in islice(re.finditer(pattern, body.text), _MOST_EXAMINED):
        if not code.at(match.start()):
            yield body.locate(*match.span()), match[0]
