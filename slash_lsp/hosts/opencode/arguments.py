"""How OpenCode splits arguments, and finds the places for them."""

import re
from collections.abc import Iterable, Iterator

from slash_lsp.base.problems import Problem
from slash_lsp.base.text import Span
from slash_lsp.formats import javascript
from slash_lsp.hosts.opencode import AGENT
from slash_lsp.hosts.shared.alterations import protect_word, replacement_patterns
from slash_lsp.prompts.inclusions import ShellCommand
from slash_lsp.prompts.invocations import Word
from slash_lsp.prompts.placeholders import ArgumentSyntax, Placeholder
from slash_lsp.prompts.prompt import Prompt

_IMAGE = rf"(?ai:\[Image[{javascript.WHITESPACE}]++[0-9]++\])"
WORD = re.compile(rf"""({_IMAGE})|"([^"]*)"|'([^']*)'|([^"'{javascript.WHITESPACE}]+)""")
POSITION = re.compile(r"\$([0-9]+)")
_PLACEHOLDER = re.compile(r"\$(?:([0-9]+)|ARGUMENTS)")
SHELL = re.compile(r"!`([^`]++)`")


def shell_commands(text: str) -> Iterator[ShellCommand]:
    return (ShellCommand(Span(*m.span()), m[1], Span(*m.span(1))) for m in SHELL.finditer(text))


def highest_position(body: str) -> int | None:
    return max(map(javascript.whole_number, POSITION.findall(body)), default=None)


class OpenCodeArguments(ArgumentSyntax):
    def words(self, arguments: str) -> Iterable[Word]:
        for match in WORD.finditer(arguments):
            yield Word(match[match.lastindex or 0], Span(*match.span()))

    def placeholders(self, prompt: Prompt) -> Iterable[Placeholder]:
        highest = highest_position(prompt.body.text)
        for match in _PLACEHOLDER.finditer(prompt.body.text):
            span = prompt.body.locate(*match.span())
            number = javascript.whole_number(match[1] or "0")
            stop = None if not match[1] or 0 < number == highest else number
            yield Placeholder(span, max(0, number - 1), stop, is_positional=bool(match[1]))

    def alterations(self, prompt: Prompt, arguments: str) -> Iterable[Problem]:
        if "$ARGUMENTS" in prompt.body.text:
            yield from replacement_patterns(arguments, AGENT)
        for match in SHELL.finditer(arguments):
            message = f"{AGENT} runs this in a shell, without asking. Put a space after the `!`."
            yield Problem("argument-altered", Span(*match.span()), message)
        if POSITION.search(prompt.body.text):
            for match in re.finditer(r"""\"[^"]*"|(?<=\w)(')(?=\w)""", arguments):
                if match[1]:
                    effect = f"{AGENT} splits the word at this `'`"
                    yield protect_word(arguments, match.start(), effect, " ")
