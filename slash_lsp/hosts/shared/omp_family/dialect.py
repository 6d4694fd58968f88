"""A Markdown command or prompt template, apart from its header's syntax and its engine."""

from functools import partial

from slash_lsp.base.text import Excerpt, Span
from slash_lsp.formats import javascript
from slash_lsp.hosts.shared.omp_family import body_checks, header
from slash_lsp.hosts.shared.omp_family.arguments import has_placeholder, word_texts
from slash_lsp.hosts.shared.omp_family.template import Engine
from slash_lsp.hosts.shared.omp_family.vocabulary import DESCRIPTION, NAME, TemplateVocabulary
from slash_lsp.prompts.dialect import Dialect
from slash_lsp.prompts.prompt import Call, Prompt, opening_line
from slash_lsp.prompts.vocabulary import ANYTHING, ARGUMENT_HINT, Key


class MarkdownDialect(Dialect):
    engine: Engine
    hint_keys: tuple[Key, ...] = (ARGUMENT_HINT,)
    trims_fallback = False
    cleans_request = True

    def __init__(
        self, *, honours_name: bool = False, cuts_twice: bool = False, source: str = ""
    ) -> None:
        """`source` makes it a prompt template, whose description ends with that text."""
        self.honours_name = honours_name
        self.cuts_twice = cuts_twice
        self.source = source
        description = DESCRIPTION._replace(types=ANYTHING) if source else DESCRIPTION
        self.vocabulary = TemplateVocabulary(
            self.engine, description, *self.hint_keys, *([NAME] if honours_name else [])
        )
        self.checks = (
            partial(body_checks.comments_in_code, self.agent),
            partial(body_checks.template_problems, self.engine),
        )
        if cuts_twice:
            self.checks += (partial(body_checks.second_header, self.agent),)

    def read_once(self, text: str) -> Prompt:
        """Cut off and parse one header."""
        raise NotImplementedError

    def tidy(self, text: str) -> str:
        raise NotImplementedError

    def read(self, text: str) -> Prompt:
        prompt = self.read_once(text)
        return prompt._replace(body=header.separate(prompt.body)[1]) if self.cuts_twice else prompt

    def description(self, prompt: Prompt) -> str:
        if self.cuts_twice:
            prompt = self.read_once(header.separate(Excerpt(prompt.text))[1].text)
        if not self.source:
            return prompt.string("description") or self._fallback(prompt)
        value = prompt.value("description")
        text = javascript.to_string(value) if javascript.is_truthy(value) else ""
        text = text or self._fallback(prompt)
        return f"{text} {self.source}" if text else self.source

    def _fallback(self, prompt: Prompt) -> str:
        return opening_line(prompt.body.text, trimmed=self.trims_fallback)

    def declared_name(self, prompt: Prompt) -> str | None:
        name = prompt.value("name")
        return javascript.to_string(name) if javascript.is_truthy(name) else None

    def name_span(self, prompt: Prompt) -> Span | None:
        is_renamed = self.honours_name and javascript.is_truthy(prompt.value("name"))
        return prompt.span_of("name") if is_renamed else None

    def expand(self, prompt: Prompt, call: Call) -> str:
        words = word_texts(call.invocation.arguments)
        text = self.tidy(self.engine.render_body(prompt.body, words))
        if words and not has_placeholder(prompt.body.text):
            text = "\n\n".join(filter(None, (text, " ".join(words))))
        return _as_sent(text) if self.cleans_request else text


def _as_sent(text: str) -> str:
    """Blank text is left out of the request, and half a surrogate pair becomes U+FFFD."""
    if not javascript.trim(text):
        return ""
    return text if text.isascii() else javascript.code_units(text).decode("utf-16-be", "replace")
