"""What the hosts' TOML files have in common."""

from collections.abc import Iterable

from slash_lsp.base.problems import InputError, Problem
from slash_lsp.base.text import Edit, Span, first_line, insertion
from slash_lsp.formats.toml import comment_spans
from slash_lsp.prompts.header_edits import line_ending
from slash_lsp.prompts.prompt import Prompt
from slash_lsp.prompts.vocabulary import Vocabulary


class TomlVocabulary(Vocabulary):
    key_separator = " = "

    def comments(self, text: str) -> Iterable[Span]:
        return comment_spans(text)

    def add_comment(self, prompt: Prompt, comment: str) -> Edit | None:
        return insertion(0, comment + line_ending(prompt.text))

    def is_in_header(self, prompt: Prompt, offset: int) -> bool:
        before = prompt.text[:offset]
        is_in_string = before.count('"""') % 2 or before.count("'''") % 2
        return not is_in_string and "=" not in before.rpartition("\n")[2]


def invalid_toml(text: str, error: InputError, effect: str) -> Problem:
    span = error.span or first_line(text)
    if error.code == "limit":
        message = f"This TOML is past a limit of slash-lsp: {error.message}. Simplify it."
        return Problem(error.code, span, message)
    return Problem(error.code, span, f"Invalid TOML: {error.message}. {effect}.", "error")
