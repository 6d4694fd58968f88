"""Writing a command for xcsh. It sends a skill as it is."""

from slash_lsp.catalog.entries import Kind
from slash_lsp.hosts.shared.omp_family.writer import TemplateWriter
from slash_lsp.hosts.xcsh.template import ENGINE
from slash_lsp.prompts.writer import Writer


def writer_for(kind: Kind) -> Writer:
    return Writer() if kind == "skill" else TemplateWriter(ENGINE)
