"""xcsh's Markdown commands and prompt templates."""

from collections.abc import Iterable, Sequence
from functools import cache

from slash_lsp.base.problems import Problem
from slash_lsp.base.text import Excerpt, Span
from slash_lsp.formats import javascript
from slash_lsp.hosts.xcsh import body_checks, header, template
from slash_lsp.hosts.xcsh.arguments import (
    DOLLAR_PLACEHOLDER,
    dollar_bounds,
    has_placeholder,
    split_words,
    word_texts,
)
from slash_lsp.hosts.xcsh.edition import AGENT
from slash_lsp.prompts.dialect import Call, Dialect, Prompt, opening_line
from slash_lsp.prompts.invocations import Word
from slash_lsp.prompts.vocabulary import ANYTHING, ARGUMENT_HINT, Key, Mark, Placeholder, Term

_DESCRIPTION = Key(
    "description",
    "What completion says of the command.",
    otherwise="shows the body's first line instead",
)
_NAME = Key(
    "name",
    "The command's name, in place of the file's.",
    ("text", "number", "nothing"),
    otherwise="makes an odd name of it, or none",
)
_DOLLAR_TERMS = (
    Term("$ARGUMENTS", "All the arguments."),
    *(Term(f"${number}", f"Argument {number}; empty if it is missing.") for number in (1, 2, 3)),
    Term("$@", "All the arguments."),
    Term("$@[2]", "The arguments from the second on."),
)


class CommandDialect(Dialect):
    agent = AGENT
    literal_dollar = "$" + body_checks.SPLITTER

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
        self.keys = (_DESCRIPTION, ARGUMENT_HINT, *([_NAME] if honours_name else []))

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

    def words(self, arguments: str) -> Iterable[Word]:
        return split_words(arguments)

    def expand(self, prompt: Prompt, call: Call) -> str:
        from slash_lsp.hosts.xcsh.formatter import format_prompt

        words = word_texts(call.invocation.arguments)
        text = format_prompt(template.render_body(prompt.body, words))
        if words and not has_placeholder(prompt.body.text):
            return "\n\n".join(filter(None, (text, " ".join(words))))
        return text

    def body_problems(self, prompt: Prompt) -> Iterable[Problem]:
        yield from body_checks.comments_in_code(prompt)
        if self.cuts_twice:
            yield from body_checks.second_header(prompt)
        if template.is_template(prompt.body.text):
            from slash_lsp.hosts.xcsh import template_analysis

            yield from template_analysis.problems(prompt)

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

    def terms(self, prompt: Prompt) -> Iterable[Term]:
        from slash_lsp.hosts.xcsh import template_analysis

        return (*_DOLLAR_TERMS, *template_analysis.TERMS.values())

    def marks(self, prompt: Prompt) -> Iterable[Mark]:
        from slash_lsp.hosts.xcsh import template_analysis

        return (
            template_analysis.marks(prompt.body) if template.is_template(prompt.body.text) else ()
        )


class TemplateDialect(CommandDialect):
    def __init__(self, *, trims_fallback: bool, source: str) -> None:
        super().__init__(trims_fallback=trims_fallback)
        self.source = source
        self.keys = (_DESCRIPTION._replace(types=ANYTHING), ARGUMENT_HINT)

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
