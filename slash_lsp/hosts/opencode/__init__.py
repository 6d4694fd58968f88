"""OpenCode 1.19.5."""

import re

from slash_lsp.catalog.discovery import Discovery
from slash_lsp.catalog.entries import Entry
from slash_lsp.catalog.scan import Scan
from slash_lsp.catalog.walk import SKILL_FILE, Layout
from slash_lsp.hosts.base import FilePatterns, Folder, Host, Release
from slash_lsp.pipeline.routing import Route, Step
from slash_lsp.prompts.invocations import Invocation

AGENT = "OpenCode"
ROOT = ".opencode"
CONFIG_FILES = ("opencode.json", "opencode.jsonc")
COMMANDS = tuple(Folder(ROOT, name, "file", Layout(AGENT)) for name in ("commands", "command"))
SKILLS = tuple(
    Folder(ROOT, name, "skill", Layout(AGENT, SKILL_FILE)) for name in ("skills", "skill")
)
CLAUDE_SKILLS = SKILLS[0]._replace(root=".claude")
SHARED_SKILLS = SKILLS[0]._replace(root=".agents")


def _discovery(scan: Scan) -> Discovery:
    from slash_lsp.hosts.opencode.discovery import OpenCodeDiscovery

    return OpenCodeDiscovery(scan)


def _restrictions(scan: Scan, entry: Entry) -> dict[str, str]:
    from slash_lsp.hosts.opencode.permissions import restrictions

    return restrictions(scan, entry)


def _read(text: str) -> list[Invocation]:
    """A space after the name is dropped, but a line end is part of the arguments."""
    match = re.match(r"/([^ \n]*) ?", text)
    return [Invocation(match[1], text[match.end() :], match.end())] if match else []


HOST = Host(
    "opencode",
    AGENT,
    FilePatterns(
        (*COMMANDS, *SKILLS, CLAUDE_SKILLS, SHARED_SKILLS),
        definitions=CONFIG_FILES,
        prompt_files=("[0-9]" * 13 + ".md",),
        signs=(ROOT, *CONFIG_FILES),
        home_signs=(".config/opencode", "$XDG_CONFIG_HOME/opencode", "$OPENCODE_CONFIG_DIR"),
    ),
    _discovery,
    Route(
        (Step("file", ("file", "skill"), _read), Step("builtin", ("builtin",), _read)),
        trims_interactive_input=False,
    ),
    restrictions=_restrictions,
    release=Release("opencode", "1.19.5"),
)
