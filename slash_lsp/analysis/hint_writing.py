"""Writing an `argument-hint` that fits a body's placeholders."""

from collections.abc import Sequence

from slash_lsp.analysis.parameters import hint_from
from slash_lsp.base.problems import Fix, quoted
from slash_lsp.base.text import Edit, insertion
from slash_lsp.formats.yaml_quoting import quote_scalar
from slash_lsp.prompts.hints import Hint
from slash_lsp.prompts.placeholders import Placeholder
from slash_lsp.prompts.prompt import Prompt


def write_hint(prompt: Prompt, meant: Sequence[Placeholder], hint: Hint) -> tuple[Fix, ...]:
    text = hint_from(meant, hint.parameters)
    if not text or prompt.problems:
        return ()
    value, ending = quote_scalar(text), "\r\n" if "\r\n" in prompt.text else "\n"
    if span := prompt.span_of("argument-hint"):
        edit = Edit(span, value if span.end > span.start else f" {value}")
    elif prompt.header and (source := prompt.header.source).text:
        edit = insertion(source.locate(0, len(source.text)).end, f"{ending}argument-hint: {value}")
    elif prompt.header:
        edit = insertion(prompt.text.find("\n") + 1, f"argument-hint: {value}{ending}")
    else:
        edit = insertion(0, ending.join(("---", f"argument-hint: {value}", "---", "")))
    return (Fix(f"Write the hint {quoted(text)}", (edit,)),)
