"""The places where the host puts arguments: `$` forms and Handlebars tags."""

import re
from collections.abc import Iterable, Iterator, Sequence

from slash_lsp.base.problems import Problem
from slash_lsp.base.text import Span
from slash_lsp.hosts.shared.alterations import protect_word
from slash_lsp.hosts.shared.omp_family.arguments import (
    dollar_bounds,
    dollar_placeholders,
    has_placeholder,
    split_words,
)
from slash_lsp.hosts.shared.omp_family.body_checks import SPLITTER
from slash_lsp.hosts.shared.omp_family.plain_template import plain_placeholders
from slash_lsp.hosts.shared.omp_family.template import Engine, is_template
from slash_lsp.hosts.shared.omp_family.template_analysis import placeholders
from slash_lsp.prompts.invocations import Word
from slash_lsp.prompts.placeholders import ArgumentSyntax, Placeholder
from slash_lsp.prompts.prompt import Prompt

_QUOTE_GROUP = r""""[^"]*"?|'[^']*'?"""


class TemplateArguments(ArgumentSyntax):
    literal_dollar = "$" + SPLITTER

    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def words(self, arguments: str) -> Iterable[Word]:
        return split_words(arguments)

    def placeholders(self, prompt: Prompt) -> Iterable[Placeholder]:
        body, has_tags = prompt.body, is_template(prompt.body.text)
        # A `$1` between the first block's start and the last one's end may well be guarded.
        guarded = range(body.text.find("{{#"), body.text.rfind("{{/")) if has_tags else ()
        for match in dollar_placeholders(body.text):
            span, (start, stop) = body.locate(*match.span()), dollar_bounds(match)
            is_optional = match.start() in guarded or not match[1]
            yield Placeholder(span, start, stop, None, is_optional, bool(match[1] or match[2]))
        if has_tags:
            plain = plain_placeholders(body)
            yield from placeholders(self._engine, body) if plain is None else plain

    def lost_words(
        self, prompt: Prompt, found: Sequence[Placeholder], words: Sequence[Word]
    ) -> list[Word]:
        if not found and has_placeholder(prompt.body.text):
            return list(words)
        return super().lost_words(prompt, found, words)

    def alterations(self, prompt: Prompt, arguments: str) -> Iterable[Problem]:
        yield from _splitting(self._engine.agent, arguments)
        yield from self.substitution_effects(prompt.body.text, arguments)
        if "{{" not in arguments and "$@" not in arguments:
            return
        used = set(map(dollar_bounds, dollar_placeholders(prompt.body.text)))
        for index, word in enumerate(split_words(arguments)):
            # Only what goes in through a `$` placeholder is read again.
            if "{{" not in word.text and "$" not in word.text:
                continue
            if any(start <= index and (stop is None or index < stop) for start, stop in used):
                yield from self.read_again(arguments, word)

    def substitution_effects(self, body: str, typed: str) -> Iterable[Problem]:
        """Report what the act of substituting does to the typed text."""
        return ()

    def read_again(self, typed: str, word: Word) -> Iterable[Problem]:
        """Report what changes in a word because it becomes part of the template."""
        raise NotImplementedError


def _splitting(agent: str, typed: str) -> Iterator[Problem]:
    for group in re.finditer(_QUOTE_GROUP, typed):
        at, mark = group.start(), group[0][0]
        is_unclosed = len(group[0]) == 1 or group[0][-1] != mark
        # Quotes around a word, or after `key=`, are meant to group. Others are part of the text.
        if is_unclosed or typed[at - 1 : at] not in " \t\n=":
            effect = f"{agent} reads this `{mark}` as opening a quote, and removes it"
            yield protect_word(typed, at, effect)
    unquoted = re.sub(_QUOTE_GROUP, lambda group: "x" * len(group[0]), typed)
    if indent := re.search(r"(?<=\n)(?: {2,}|\t)[ \t]*", unquoted):
        effect = f"{agent} shrinks each run of spaces to one, so indentation is lost"
        message = f"{effect}. Put the text in quotes."
        yield Problem("argument-altered", Span(*indent.span()), message)
