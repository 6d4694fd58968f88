"""The diagnostic rules for Copilot's prompt files."""

import re
from collections.abc import Iterator

from slash_lsp.base.limits import examined
from slash_lsp.base.problems import Fix, Problem, quoted
from slash_lsp.base.text import Edit, Span, matches_at
from slash_lsp.formats.markdown import CodeRegions
from slash_lsp.hosts.copilot import AGENT
from slash_lsp.hosts.copilot.tools import FULL_NAMES
from slash_lsp.hosts.shared.positions import written_positions
from slash_lsp.prompts.prompt import Prompt

_FOREIGN = re.compile(r"\$ARGUMENTS\b|\{\{args\}\}|!(?<!\S!)`[^`\n]++`")
_IN_WORDS = "The arguments follow the prompt, so refer to them in words."
_SHORT_TOOL = re.compile(r"#tool:\w++(?![/-])")


def foreign_syntax(prompt: Prompt) -> Iterator[Problem]:
    found = [match for first in "${!" for match in _matches(prompt, _FOREIGN, first)]
    for span, written in _in_prose(prompt, found):
        advice = (
            "It runs no shell in a prompt. Ask the model to run the command."
            if written[0] == "!"
            else _IN_WORDS
        )
        yield Problem("not-replaced", span, f"{AGENT} sends {quoted(written)} as text. {advice}")


def foreign_positions(prompt: Prompt) -> Iterator[Problem]:
    if not (found := written_positions(text := prompt.body.text)):
        return
    code = CodeRegions(text)
    meant = [item for item in found if not code.at(item.span.start)]
    # Without a `$1`, the others are no list of arguments.
    for item in meant if any(item.start == 0 for item in meant) else ():
        message = f"{AGENT} sends {quoted(item.span.of(text))} as text. {_IN_WORDS}"
        yield Problem("not-replaced", prompt.body.locate(*item.span), message)


def short_tool_names(prompt: Prompt) -> Iterator[Problem]:
    found = list(examined(_SHORT_TOOL.finditer(prompt.body.text), "tool names"))
    for span, written in _in_prose(prompt, found):
        if "/" in (name := FULL_NAMES.get(written.removeprefix("#tool:"), "")):
            full = f"#tool:{name}"
            message = (
                f"{AGENT} knows a tool only by its full name, so it sends {quoted(written)} as "
                f"text. Write `{full}`."
            )
            fix = Fix(f"Change to `{full}`", (Edit(span, full),))
            yield Problem("not-replaced", span, message, fixes=(fix,))


def _matches(prompt: Prompt, pattern: re.Pattern[str], first: str) -> Iterator[re.Match[str]]:
    return examined(matches_at(pattern, prompt.body.text, first), "uses of another agent's syntax")


def _in_prose(prompt: Prompt, found: list[re.Match[str]]) -> list[tuple[Span, str]]:
    if not found:
        return []
    code = CodeRegions(prompt.body.text)
    return [(prompt.body.locate(*m.span()), m[0]) for m in found if not code.at(m.start())]
