"""Writing a prompt file or a skill for Copilot, which fills nothing in."""

from collections.abc import Iterator

from slash_lsp.base.text import Span
from slash_lsp.catalog.entries import Kind
from slash_lsp.hosts.copilot.tools import tool_edits
from slash_lsp.prompts.writer import Escape, Writer


class CopilotWriter(Writer):
    keys: tuple[str, ...] = ("argument-hint",)

    def __init__(self, kind: Kind) -> None:
        if kind == "skill":
            self.keys += ("user-invocable", "disable-model-invocation")
            self.fork = ("context", "fork")

    def escapes(self, text: str) -> Iterator[Escape]:
        return (Escape(Span(at, at + 1), "# ") for (at, _), _ in tool_edits(text, 0))
