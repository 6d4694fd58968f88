"""A text that features work on, and what its name says about it."""

from typing import NamedTuple

from slash_lsp.catalog.entries import Entry
from slash_lsp.catalog.parts import Definition
from slash_lsp.project.view import HostView


class Document(NamedTuple):
    text: str
    key: str | None = None
    """Which file it is, if it is one."""
    is_chat: bool = False
    """It is one message to the agent."""
    is_vscode_chat: bool = False
    """It is the input of VS Code's Chat, which sends text and runs none of the agent's code."""

    def entry(self, view: HostView) -> Entry | None:
        """Return the command that this document defines."""
        return view.catalog.best_in_file(self.key)

    def definition(self, view: HostView) -> Definition | None:
        """Return the command or subagent that this document defines."""
        return view.catalog.defined_by(self.key)
