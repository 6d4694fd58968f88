"""Writing an `argument-hint` that fits a body's placeholders."""

from slash_lsp.base.problems import Fix, quoted
from slash_lsp.base.text import Edit
from slash_lsp.catalog.entries import Entry
from slash_lsp.formats.yaml_quoting import quote_scalar
from slash_lsp.index.parameters import hint_from, usage
from slash_lsp.prompts.header_edits import add_header_line
from slash_lsp.prompts.hints import parse_hint
from slash_lsp.prompts.vocabulary import ARGUMENT_HINT


def write_hint(entry: Entry) -> tuple[Fix, ...]:
    """Return the fix that writes the hint, if the host reads one. Its present names are kept."""
    if not entry.dialect or ARGUMENT_HINT not in entry.dialect.vocabulary.keys:
        return ()
    prompt = entry.read()
    text = hint_from(usage(entry).meant, parse_hint(entry.hint).parameters)
    if not text or prompt.problems:
        return ()
    value = quote_scalar(text)
    if span := prompt.span_of("argument-hint"):
        edit = Edit(span, value if span.end > span.start else f" {value}")
    else:
        edit = add_header_line(prompt, f"argument-hint: {value}")
    return (Fix(f"Write the hint {quoted(text)}", (edit,)),)
