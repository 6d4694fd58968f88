"""A command's body as a template. Only one with `{{` reaches a parser."""

from collections.abc import Callable, Iterable
from itertools import islice
from typing import NamedTuple

from slash_lsp.base.problems import InputError
from slash_lsp.base.text import Edit, Excerpt, Span, insertion
from slash_lsp.hosts.shared.omp_family.arguments import dollar_placeholders
from slash_lsp.hosts.shared.omp_family.handlebars.nodes import Program
from slash_lsp.hosts.shared.omp_family.handlebars.runtime import Frame, too_deep
from slash_lsp.hosts.shared.omp_family.handlebars.survey import Use

# Each replacement takes memory to trace, and skipping one matters only inside a tag.
_MOST_STAND_INS = 20_000


def is_template(text: str) -> bool:
    return ("{" in text and "{{" in text) or "\0" in text


def with_stand_ins(body: Excerpt, stand_in: str) -> Excerpt:
    """Return the body as the engine sees it, with each `$` placeholder already replaced."""
    matches = islice(dollar_placeholders(body.text), _MOST_STAND_INS)
    return body.edited(Edit(Span(*match.span()), stand_in) for match in matches)


class Engine(NamedTuple):
    """How one host fills in and renders a body."""

    agent: str
    escape: tuple[str, str]
    """What goes before and after a `{{` to keep it as text."""
    fill: Callable[[str, list[str]], str]
    """The function that replaces the `$` placeholders."""
    parse: Callable[[str], Program]
    evaluate: Callable[[Program, Frame], str]
    survey: Callable[[Program], Iterable[Use]]
    internal_helpers: frozenset[str]
    """Those that give text that only the running agent knows."""
    missing_helpers: tuple[str, ...] = ()
    """Those of Handlebars' own that it lacks."""
    refuses_nul: bool = False

    def escape_edits(self, starts: Iterable[int]) -> tuple[Edit, ...]:
        """Return the edits that keep the `{{` at each offset as text."""
        around = [(by, text) for by, text in zip((0, 2), self.escape, strict=True) if text]
        return tuple(insertion(at + by, text) for at in sorted(starts) for by, text in around)

    def render(self, text: str, words: list[str]) -> str:
        if not is_template(text):
            return text
        joined = " ".join(words)
        context: Frame = {"args": words, "ARGUMENTS": joined, "arguments": joined}
        try:
            return self.evaluate(self.parse(text), context)
        except RecursionError:
            raise too_deep() from None

    def render_body(self, body: Excerpt, words: list[str]) -> str:
        """Render a body. An InputError has a span in the file unless the arguments caused it."""
        filled = self.fill(body.text, words)
        try:
            return self.render(filled, words)
        except InputError as error:
            if error.code == "limit":
                raise InputError("limit", error.message) from None
            if fault := self.failure(with_stand_ins(body, "1" if words else ""), words):
                raise fault from None
            cause = "It fails with these arguments."
            if any(is_template(word) for word in words):
                cause = f"{self.agent} renders the typed arguments too."
            raise InputError(error.code, f"{error.message} {cause}") from None

    def failure(self, template: Excerpt, words: list[str]) -> InputError | None:
        try:
            self.render(template.text, words)
        except InputError as error:
            span = error.span and template.locate(*error.span)
            return InputError(error.code, error.message, span)
        return None
