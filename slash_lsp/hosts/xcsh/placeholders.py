"""The places where xcsh puts arguments: `$` forms and Handlebars tags."""

from collections.abc import Iterable, Sequence

from slash_lsp.base.problems import Problem
from slash_lsp.hosts.xcsh import body_checks, template
from slash_lsp.hosts.xcsh.arguments import (
    DOLLAR_PLACEHOLDER,
    dollar_bounds,
    has_placeholder,
    split_words,
)
from slash_lsp.prompts.invocations import Word
from slash_lsp.prompts.placeholders import ArgumentSyntax, Placeholder
from slash_lsp.prompts.prompt import Prompt


class XcshArguments(ArgumentSyntax):
    literal_dollar = "$" + body_checks.SPLITTER

    def words(self, arguments: str) -> Iterable[Word]:
        return split_words(arguments)

    def placeholders(self, prompt: Prompt) -> Iterable[Placeholder]:
        body = prompt.body
        # A `$1` between the first block's start and the last one's end may well be guarded.
        is_template = template.is_template(body.text)
        guarded = range(body.text.find("{{#"), body.text.rfind("{{/")) if is_template else ()
        for match in DOLLAR_PLACEHOLDER.finditer(body.text):
            is_optional, is_positional = (
                match.start() in guarded or not match[1],
                bool(match[1] or match[2]),
            )
            yield Placeholder(
                body.locate(*match.span()), *dollar_bounds(match), None, is_optional, is_positional
            )
        if is_template:
            from slash_lsp.hosts.xcsh import template_analysis

            yield from template_analysis.placeholders(body)

    def lost_words(
        self, prompt: Prompt, found: Sequence[Placeholder], words: Sequence[Word]
    ) -> list[Word]:
        if not found and has_placeholder(prompt.body.text):
            return list(words)
        return super().lost_words(prompt, found, words)

    def alterations(self, prompt: Prompt, arguments: str) -> Iterable[Problem]:
        return body_checks.alterations(prompt.body.text, arguments)
