"""Claude Code 2.1.358."""

from slash_lsp.catalog.entries import Entry
from slash_lsp.catalog.scan import Scan
from slash_lsp.formats.javascript import WHITESPACE
from slash_lsp.hosts.base import Host
from slash_lsp.pipeline.routing import Route, Step
from slash_lsp.prompts.invocations import leading_slash

AGENT = "Claude Code"


def _discover(scan: Scan) -> list[Entry]:
    """Imported late: most runs on another host load this module, just to ask for its signs."""
    from slash_lsp.hosts.claude.discovery import discover

    return discover(scan)


_READ = leading_slash(WHITESPACE)
HOST = Host(
    "claude",
    AGENT,
    _discover,
    Route(
        (Step("file", ("skill", "file"), _READ), Step("builtin", ("builtin",), _READ)),
        unknown_command="refuses it, or under `-p` sends it as typed",
    ),
    folders=(".claude",),
    signs=(".claude", "CLAUDE.md"),
    prompt_files=("claude-prompt-*.md",),
)
