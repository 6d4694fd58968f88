"""Rules for the hosts that run `` !`command` ``."""

import re
from collections.abc import Iterator

from slash_lsp.base.problems import Fix, Problem, quoted
from slash_lsp.base.text import Edit, line_around
from slash_lsp.formats.markdown import CodeRegions
from slash_lsp.prompts.inclusions import ShellCommand
from slash_lsp.prompts.prompt import Prompt

_EXAMPLE_LANGUAGES = ("markdown", "md", "mdx", "yaml", "yml")
_EXAMPLE_WORDS = r"(?i)\b(?:examples?|syntax|e\.g\.|for instance|such as|like this|template)"
_PROGRAMS = (
    "git|gh|ls|cat|pwd|date|echo|find|grep|rg|head|tail|wc|tree|npm|npx|pnpm|yarn|bun|node|make"
    "|python3?|pytest|pip|uv|cargo|go|docker|kubectl|curl|jq|bash|sh|whoami|uname"
)
_BANG_INSIDE = (
    r"(?m)(?:^[ \t>*\d.-]{0,12}|:\**[ \t]+)"
    rf"(`!((?:{_PROGRAMS}|\./\S+)(?: [^`\n]*+)?)`)[ \t.]*\r?$"
)


def is_example(text: str, code: CodeRegions, shell: ShellCommand) -> bool:
    """Whether a command stands in code that shows it. A fence may also just frame its output."""
    region = code.at(shell.span.start)
    if not region:
        return False
    if region.language is None or region.language in _EXAMPLE_LANGUAGES:
        return True
    lead_in = text[max(0, region.span.start - 300) : region.span.start].rpartition("\n")[0]
    if re.search(_EXAMPLE_WORDS, lead_in.rstrip().rpartition("\n")[2]):
        return True
    if region.span.end - region.span.start > 2000:
        return True
    return bool(re.sub(r"!`[^`]*+`", "", region.span.of(text)).strip())


def accidental_shell(
    prompt: Prompt, shell: ShellCommand, effect: str, *, is_skill: bool = False
) -> Problem:
    """Report an example that runs, with a fix that parts the `!` from its backticks."""
    bang = shell.span.start + shell.span.of(prompt.body.text).index("!")
    side, spaced = ("after", "! ") if bang == shell.span.start else ("before", " !")
    fix = Fix("Keep it as text", (Edit(prompt.body.locate(bang, bang + 1), spaced),))
    message = f"{effect} Put a space {side} the `!` to keep it as text."
    if is_skill:
        message += " To teach the exact syntax, move the example to a bundled file instead."
    span = prompt.body.locate(*shell.span)
    return Problem("accidental-shell", span, message, fixes=(fix,), cause="example")


def bang_inside_backticks(agent: str, prompt: Prompt) -> Iterator[Problem]:
    """Report `` `!git status` `` where its output is expected: alone, or after a label."""
    body = prompt.body
    if "`!" not in body.text:
        return
    code = CodeRegions(body.text)
    for match in re.finditer(_BANG_INSIDE, body.text):
        start = match.start(1)
        line = body.text[line_around(body.text, start).start : start]
        region = code.at(start)
        # `!command` is also what a person types to run one, which a prompt may well explain.
        if region and region.language is None and not re.search(r"(?i)\b(?:type|user)\b", line):
            message = (
                f"{agent} sends this as text and does not run {quoted(match[2])}. "
                "Put the `!` before the opening backtick."
            )
            fix = Fix("Move the `!` out", (Edit(body.locate(start, start + 2), "!`"),))
            yield Problem("not-replaced", body.locate(*match.span(1)), message, fixes=(fix,))
