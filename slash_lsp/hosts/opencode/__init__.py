"""OpenCode 1.19.5."""

import re

from slash_lsp.hosts.base import Host
from slash_lsp.hosts.opencode.dialect import AGENT
from slash_lsp.hosts.opencode.discovery import discover
from slash_lsp.pipeline.routing import Route, Step
from slash_lsp.prompts.invocations import Invocation


def _read(text: str) -> list[Invocation]:
    """A space after the name is dropped, but a line end is part of the arguments."""
    match = re.match(r"/([^ \n]*) ?", text)
    return [Invocation(match[1], text[match.end() :], match.end())] if match else []


HOST = Host(
    "opencode",
    AGENT,
    discover,
    Route(
        (Step("file", ("file", "skill"), _read), Step("builtin", ("builtin",), _read)),
        trims_interactive_input=False,
    ),
    folders=(".opencode", ".claude", ".agents"),
    signs=(".opencode", "opencode.json", "opencode.jsonc"),
    prompt_files=("[0-9]" * 13 + ".md",),
)
