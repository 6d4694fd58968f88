"""A Markdown command or prompt template, apart from its header's syntax and its engine."""

from collections.abc import Callable, Iterable
from functools import partial

from slash_lsp.base.text import Excerpt, Span
from slash_lsp.formats import javascript
from slash_lsp.hosts.shared.omp_family import body_checks, header, template_analysis
from slash_lsp.hosts.shared.omp_family.arguments import has_placeholder, word_texts
from slash_lsp.hosts.shared.omp_family.template import Engine
from slash_lsp.prompts.dialect import Dialect, Flaw
from slash_lsp.prompts.prompt import Call, Prompt, opening_line
from slash_lsp.prompts.vocabulary import ANYTHING, ARGUMENT_HINT, Key, Mark, Term, Vocabulary

RENAMING_PROVIDERS = ("codex", "opencode")
"""Those in whose files a `name` key counts."""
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


class _Vocabulary(Vocabulary):
    def __init__(self, engine: Engine, *keys: Key) -> None:
        super().__init__(*keys)
        self._engine = engine

    def terms(self, prompt: Prompt) -> Iterable[Term]:
        known = template_analysis.TERMS.values()
        return (*_DOLLAR_TERMS, *(t for t in known if t.text not in self._engine.missing_helpers))

    def marks(self, prompt: Prompt) -> Iterable[Mark]:
        return template_analysis.marks(self._engine, prompt.body)


class MarkdownDialect(Dialect):
    engine: Engine
    read_once: Callable[[str], Prompt]
    """The function that cuts off and parses one header."""
    tidy: Callable[[str], str]
    hint_keys: tuple[Key, ...] = (ARGUMENT_HINT,)
    trims_fallback = False
    cleans_request = True

    def __init__(
        self, *, honours_name: bool = False, cuts_twice: bool = False, source: str = ""
    ) -> None:
        """Make a command's dialect, or with `source` a template's, whose description ends in it."""
        self.honours_name = honours_name
        self.cuts_twice = cuts_twice
        self.source = source
        description = _DESCRIPTION._replace(types=ANYTHING) if source else _DESCRIPTION
        names = [_NAME] if honours_name else []
        self.vocabulary = _Vocabulary(self.engine, description, *self.hint_keys, *names)
        self.checks = (
            partial(body_checks.comments_in_code, self.agent),
            partial(body_checks.template_problems, self.engine),
        )
        if cuts_twice:
            self.checks += (partial(body_checks.second_header, self.agent),)

    def read(self, text: str) -> Prompt:
        prompt = self.read_once(text)
        return prompt._replace(body=header.separate(prompt.body)[1]) if self.cuts_twice else prompt

    def description(self, prompt: Prompt) -> str:
        if self.cuts_twice:
            prompt = self.read_once(header.separate(Excerpt(prompt.text))[1].text)
        value = prompt.value("description")
        text = prompt.string("description")
        if self.source:
            text = javascript.to_string(value) if javascript.is_truthy(value) else ""
        text = text or opening_line(prompt.body.text, trimmed=self.trims_fallback)
        return " ".join(filter(None, (text, self.source)))

    def declared_name(self, prompt: Prompt) -> str | None:
        name = prompt.value("name")
        return javascript.to_string(name) if javascript.is_truthy(name) else None

    def name_span(self, prompt: Prompt) -> Span | None:
        is_renamed = self.honours_name and javascript.is_truthy(prompt.value("name"))
        return prompt.span_of("name") if is_renamed else None

    def flaw(self, prompt: Prompt) -> Flaw | None:
        return body_checks.template_flaw(self.engine, prompt)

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
