"""The diagnostic rules for Copilot's prompt files."""

import re
from collections.abc import Iterator

from slash_lsp.base.problems import Fix, Problem, quoted
from slash_lsp.base.text import Edit
from slash_lsp.formats.markdown import CodeRegions
from slash_lsp.hosts.copilot import AGENT
from slash_lsp.hosts.copilot.tools import FULL_NAMES
from slash_lsp.hosts.shared.foreign_syntax import ARGUMENTS, SHELL, in_prose, written_positions
from slash_lsp.prompts.prompt import Prompt

_IN_WORDS = "The arguments follow the prompt, so refer to them in words."
_ADVICE = {
    ARGUMENTS: _IN_WORDS,
    re.compile(r"\{\{args\}\}"): _IN_WORDS,
    SHELL: "It runs no shell in a prompt. Ask the model to run the command.",
}
_SHORT_TOOL = re.compile(r"#tool:\w++(?![/-])")


def foreign_syntax(prompt: Prompt) -> Iterator[Problem]:
    for pattern, advice in _ADVICE.items():
        for span, written in in_prose(prompt, pattern):
            message = f"{AGENT} sends {quoted(written)} as text. {advice}"
            yield Problem("not-replaced", span, message, cause=written)


def foreign_positions(prompt: Prompt) -> Iterator[Problem]:
    for item in written_positions(text := prompt.body.text, CodeRegions(text).at):
        message = f"{AGENT} sends {quoted(item.span.of(text))} as text. {_IN_WORDS}"
        yield Problem(
            "not-replaced", prompt.body.locate(*item.span), message, cause=str(item.start)
        )


def short_tool_names(prompt: Prompt) -> Iterator[Problem]:
    for span, written in in_prose(prompt, _SHORT_TOOL, "tool names"):
        if "/" in (name := FULL_NAMES.get(written.removeprefix("#tool:"), "")):
            full = f"#tool:{name}"
            message = (
                f"{AGENT} knows a tool only by its full name, so it sends {quoted(written)} as "
                f"text. Write `{full}`."
            )
            fix = Fix(f"Change to `{full}`", (Edit(span, full),))
            yield Problem("not-replaced", span, message, fixes=(fix,))
