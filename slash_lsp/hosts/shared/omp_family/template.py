"""A command's body as a template. An engine's parser is imported only for a body with `{{`."""

from collections.abc import Iterable
from itertools import islice
from typing import TYPE_CHECKING

from slash_lsp.base.problems import InputError
from slash_lsp.base.text import Edit, Excerpt, Span, insertion, matches_at
from slash_lsp.hosts.shared.omp_family.arguments import DOLLAR_PLACEHOLDER

if TYPE_CHECKING:
    from slash_lsp.hosts.shared.omp_family.handlebars.survey import Use

# Each replacement takes memory to trace, and skipping one matters only inside a tag.
_MOST_STAND_INS = 20_000


def is_template(text: str) -> bool:
    # A search for one character is many times quicker, and settles most bodies.
    return ("{" in text and "{{" in text) or "\0" in text


def with_stand_ins(body: Excerpt, stand_in: str) -> Excerpt:
    """Return the body as the engine sees it, with each `$` placeholder already replaced."""
    matches = islice(matches_at(DOLLAR_PLACEHOLDER, body.text, "$"), _MOST_STAND_INS)
    return body.edited(Edit(Span(*match.span()), stand_in) for match in matches)


class Engine:
    """How one host fills in and renders a body."""

    agent: str
    escape: tuple[str, str]
    """What goes before and after a `{{` to keep it as text."""
    refuses_nul = False
    missing_helpers: tuple[str, ...] = ()
    """Those of Handlebars' own that it lacks."""

    def fill(self, body: str, words: list[str]) -> str:
        """Replace the `$` placeholders."""
        raise NotImplementedError

    def evaluate(self, text: str, context: dict[str, object]) -> str:
        raise NotImplementedError

    def uses(self, text: str) -> "Iterable[Use]":
        """Return what a template refers to. Raises InputError if it does not parse."""
        raise NotImplementedError

    def is_internal(self, helper: str) -> bool:
        """Whether a helper exists, but gives text that only the running agent knows."""
        raise NotImplementedError

    def escape_edits(self, starts: Iterable[int]) -> tuple[Edit, ...]:
        """Return the edits that keep the `{{` at each offset as text."""
        around = tuple(zip((0, 2), self.escape, strict=True))
        return tuple(
            insertion(start + at, text) for start in sorted(starts) for at, text in around if text
        )

    def render(self, text: str, words: list[str]) -> str:
        if not is_template(text):
            return text
        joined = " ".join(words)
        return self.evaluate(text, {"args": words, "ARGUMENTS": joined, "arguments": joined})

    def render_body(self, body: Excerpt, words: list[str]) -> str:
        """Render a body.

        Raises InputError, with a span in the file if the arguments are not at fault.
        """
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
