"""Writing an `argument-hint` that fits a body's placeholders."""

from collections.abc import Sequence

from slash_lsp.base.problems import Fix, quoted
from slash_lsp.base.text import Edit
from slash_lsp.formats.yaml_quoting import quote_scalar
from slash_lsp.index.parameters import hint_from
from slash_lsp.prompts.header_edits import add_header_line
from slash_lsp.prompts.hints import Hint
from slash_lsp.prompts.placeholders import Placeholder
from slash_lsp.prompts.prompt import Prompt


def write_hint(prompt: Prompt, meant: Sequence[Placeholder], hint: Hint) -> tuple[Fix, ...]:
    text = hint_from(meant, hint.parameters)
    if not text or prompt.problems:
        return ()
    value = quote_scalar(text)
    if span := prompt.span_of("argument-hint"):
        edit = Edit(span, value if span.end > span.start else f" {value}")
    else:
        edit = add_header_line(prompt, f"argument-hint: {value}")
    return (Fix(f"Write the hint {quoted(text)}", (edit,)),)
