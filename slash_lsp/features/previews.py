"""Previewing a command file's expansion, even if it is shadowed."""

from slash_lsp.index.documents import Document
from slash_lsp.index.parameters import parameters
from slash_lsp.pipeline.records import ExpandResult, failed
from slash_lsp.pipeline.run import expand_entry
from slash_lsp.project.view import HostView


def preview_file(view: HostView, document: Document) -> ExpandResult:
    entry = document.entry(view)
    if not entry or not entry.dialect:
        message = "There is no command at the cursor, and this is no command file."
        return failed("no-invocation", message)
    samples = (f"<{'-'.join(parameter.name.split())}>" for parameter in parameters(entry))
    return expand_entry(view.router, entry, " ".join(samples))
