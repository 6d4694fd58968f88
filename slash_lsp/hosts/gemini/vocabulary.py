"""The keys and the placeholder of Gemini CLI's TOML commands."""

from collections.abc import Iterable

from slash_lsp.base.text import Edit, Span, insertion
from slash_lsp.formats.toml import comment_spans
from slash_lsp.prompts.header_edits import line_ending
from slash_lsp.prompts.prompt import Prompt
from slash_lsp.prompts.vocabulary import Key, Term, Vocabulary


class _TomlVocabulary(Vocabulary):
    key_separator = " = "

    def comments(self, text: str) -> Iterable[Span]:
        return comment_spans(text)

    def add_comment(self, prompt: Prompt, comment: str) -> Edit | None:
        return insertion(0, comment + line_ending(prompt.text))

    def is_in_header(self, prompt: Prompt, offset: int) -> bool:
        before = prompt.text[:offset]
        is_in_string = before.count('"""') % 2 or before.count("'''") % 2
        return not is_in_string and "=" not in before.rpartition("\n")[2]


_ARGS = Term("args", "All the arguments, with each run of whitespace made one space.", "helper")
VOCABULARY = _TomlVocabulary(
    Key("prompt", "What the model gets. Required."),
    Key("description", "What completion says of it."),
    terms=[_ARGS],
)
