"""Writing a command or a skill for omp."""

from slash_lsp.catalog.entries import Kind
from slash_lsp.hosts.omp.routing import MENTION
from slash_lsp.hosts.omp.template import ENGINE
from slash_lsp.hosts.shared.omp_family.writer import TemplateWriter
from slash_lsp.prompts.writer import Writer


class _CommandWriter(TemplateWriter):
    def attachment(self, path: str) -> str | None:
        return MENTION.spell(path)


class _SkillWriter(Writer):
    keys = ("disable-model-invocation",)


def writer_for(kind: Kind) -> Writer:
    return _SkillWriter() if kind == "skill" else _CommandWriter(ENGINE)
