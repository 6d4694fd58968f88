"""xcsh's Markdown commands and prompt templates."""

from functools import cache

from slash_lsp.base.text import Excerpt, Span
from slash_lsp.formats import javascript
from slash_lsp.hosts.xcsh import body_checks, header, template
from slash_lsp.hosts.xcsh.arguments import (
    has_placeholder,
    word_texts,
)
from slash_lsp.hosts.xcsh.edition import AGENT
from slash_lsp.hosts.xcsh.placeholders import XcshArguments
from slash_lsp.hosts.xcsh.vocabulary import DESCRIPTION, NAME, XcshVocabulary
from slash_lsp.prompts.dialect import Dialect
from slash_lsp.prompts.prompt import Call, Prompt, opening_line
from slash_lsp.prompts.vocabulary import ANYTHING, ARGUMENT_HINT


class CommandDialect(Dialect):
    agent = AGENT
    arguments = XcshArguments()

    def __init__(
        self,
        *,
        yaml_is_fatal: bool = False,
        trims_fallback: bool = True,
        honours_name: bool = False,
        cuts_twice: bool = False,
    ) -> None:
        self.yaml_is_fatal = yaml_is_fatal
        self.trims_fallback = trims_fallback
        self.honours_name = honours_name
        self.cuts_twice = cuts_twice
        self.vocabulary = XcshVocabulary(
            DESCRIPTION, ARGUMENT_HINT, *([NAME] if honours_name else [])
        )
        self.checks = (body_checks.comments_in_code, body_checks.template_problems)
        if cuts_twice:
            self.checks += (body_checks.second_header,)

    def read(self, text: str) -> Prompt:
        prompt = header.read(text, yaml_is_fatal=self.yaml_is_fatal)
        return prompt._replace(body=header.split(prompt.body)[1]) if self.cuts_twice else prompt

    def description(self, prompt: Prompt) -> str:
        if self.cuts_twice:
            prompt = header.read(header.read(prompt.text).body.text)
        return prompt.string("description") or self._fallback(prompt)

    def _fallback(self, prompt: Prompt) -> str:
        return opening_line(prompt.body.text, trimmed=self.trims_fallback)

    def name_span(self, prompt: Prompt) -> Span | None:
        is_renamed = self.honours_name and javascript.is_truthy(prompt.value("name"))
        return prompt.span_of("name") if is_renamed else None

    def expand(self, prompt: Prompt, call: Call) -> str:
        from slash_lsp.hosts.xcsh.formatter import format_prompt

        words = word_texts(call.invocation.arguments)
        text = format_prompt(template.render_body(prompt.body, words))
        if words and not has_placeholder(prompt.body.text):
            return "\n\n".join(filter(None, (text, " ".join(words))))
        return text


class TemplateDialect(CommandDialect):
    def __init__(self, *, trims_fallback: bool, source: str) -> None:
        super().__init__(trims_fallback=trims_fallback)
        self.source = source
        self.vocabulary = XcshVocabulary(DESCRIPTION._replace(types=ANYTHING), ARGUMENT_HINT)

    def description(self, prompt: Prompt) -> str:
        value = prompt.value("description")
        text = javascript.to_string(value) if javascript.is_truthy(value) else ""
        text = text or self._fallback(prompt)
        return f"{text} {self.source}" if text else self.source


command_dialect = cache(CommandDialect)
template_dialect = cache(TemplateDialect)


def declared_name(text: str) -> str | None:
    found, _ = header.split(Excerpt(text))
    name = found.value("name") if found else None
    return javascript.to_string(name) if javascript.is_truthy(name) else None
