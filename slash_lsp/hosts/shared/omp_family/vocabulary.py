"""The keys, placeholders and helpers of commands."""

from collections.abc import Iterable

from slash_lsp.hosts.shared.omp_family.template import Engine, is_template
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


class TemplateVocabulary(Vocabulary):
    def __init__(self, engine: Engine, *keys: Key) -> None:
        super().__init__(*keys)
        self._engine = engine

    def terms(self, prompt: Prompt) -> Iterable[Term]:
        from slash_lsp.hosts.shared.omp_family import template_analysis

        known = template_analysis.TERMS.values()
        return (*_DOLLAR_TERMS, *(t for t in known if t.text not in self._engine.missing_helpers))

    def marks(self, prompt: Prompt) -> Iterable[Mark]:
        from slash_lsp.hosts.shared.omp_family import template_analysis

        return (
            template_analysis.marks(self._engine, prompt.body)
            if is_template(prompt.body.text)
            else ()
        )
