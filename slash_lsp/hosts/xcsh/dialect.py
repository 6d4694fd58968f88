"""xcsh's Markdown commands and prompt templates."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from slash_lsp.hosts.xcsh import header, template
from slash_lsp.hosts.xcsh.arguments import has_placeholder, split_words
from slash_lsp.hosts.xcsh.edition import AGENT
from slash_lsp.hosts.xcsh.formatter import format_prompt
from slash_lsp.syntax import javascript
from slash_lsp.syntax.dialect import Call, Dialect, Prompt, opening_line
from slash_lsp.syntax.invocations import Word
from slash_lsp.syntax.problems import Problem
from slash_lsp.syntax.text import Excerpt, Span


@dataclass(frozen=True)
class CommandDialect(Dialect):
    yaml_is_fatal: bool = False
    trims_fallback: bool = True
    honours_name: bool = False
    cuts_twice: bool = False

    agent = AGENT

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

    def words(self, arguments: str) -> Sequence[Word]:
        return list(split_words(arguments))

    def expand(self, prompt: Prompt, call: Call) -> str:
        words = [word.text for word in self.words(call.invocation.arguments)]
        text = format_prompt(template.render_body(prompt.body, words))
        if words and not has_placeholder(prompt.body.text):
            return "\n\n".join(filter(None, (text, " ".join(words))))
        return text

    def body_problems(self, prompt: Prompt) -> Iterable[Problem]:
        return template.template_problems(prompt.body)


@dataclass(frozen=True)
class TemplateDialect(CommandDialect):
    source: str = ""

    def description(self, prompt: Prompt) -> str:
        value = prompt.value("description")
        text = javascript.to_string(value) if javascript.is_truthy(value) else ""
        text = text or self._fallback(prompt)
        return f"{text} {self.source}" if text else self.source


def declared_name(text: str) -> str | None:
    found, _ = header.split(Excerpt(text))
    name = found.value("name") if found else None
    return javascript.to_string(name) if javascript.is_truthy(name) else None
