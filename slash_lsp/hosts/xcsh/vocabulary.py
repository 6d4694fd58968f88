"""The keys, placeholders and helpers of xcsh's commands."""

from collections.abc import Iterable

from slash_lsp.hosts.xcsh import template
from slash_lsp.prompts.prompt import Prompt
from slash_lsp.prompts.vocabulary import Key, Mark, Term, Vocabulary

DESCRIPTION = Key(
    "description",
    "What completion says of the command.",
    otherwise="shows the body's first line instead",
)
NAME = Key(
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


class XcshVocabulary(Vocabulary):
    def terms(self, prompt: Prompt) -> Iterable[Term]:
        from slash_lsp.hosts.xcsh import template_analysis

        return (*_DOLLAR_TERMS, *template_analysis.TERMS.values())

    def marks(self, prompt: Prompt) -> Iterable[Mark]:
        from slash_lsp.hosts.xcsh import template_analysis

        return (
            template_analysis.marks(prompt.body) if template.is_template(prompt.body.text) else ()
        )
