"""Codex CLI 0.177.3. It has no custom slash commands: a skill is mentioned as `$name`."""

import os
import re

from slash_lsp.catalog.walk import SKILL_FILE, Layout
from slash_lsp.formats.javascript import WHITESPACE
from slash_lsp.hosts.base import FilePatterns, Folder, Host, MessageSyntax, Release, lazy
from slash_lsp.pipeline.routing import Route, Step
from slash_lsp.prompts.inclusions import PICKED_PATH
from slash_lsp.prompts.invocations import DOLLAR_MENTION, Invocation, leading_slash

AGENT = "Codex"
# Each in the order that Codex tries them.
MARKETPLACES = (".agents/plugins/marketplace.json", ".claude-plugin/marketplace.json")
MANIFESTS = tuple(f".{agent}-plugin/plugin.json" for agent in ("codex", "claude", "cursor"))
# Agent Plugins, the format that several agents share.
PORTABLE_MANIFEST = "plugin.json"
PORTABLE_SCHEMA = "https://agent-plugins.org/schemas/1.0.0/plugin.schema.json"
_LAYOUT = Layout(
    AGENT,
    SKILL_FILE,
    depths=range(7),
    hidden="skipped",
    follows_file_links=False,
    takes_any_folder=True,
)
SHARED_SKILLS = Folder(".agents", "skills", "skill", _LAYOUT, ("skill",))
OWN_SKILLS = Folder(".codex", "skills", "skill", _LAYOUT, ("skill",))
AGENTS = Folder(".codex", "agents", "agent", Layout(AGENT, ".toml"), lookalikes=("agent",))


def _mentions(text: str) -> list[Invocation]:
    """Find the `$name` mentions in a message."""
    found = dict.fromkeys(m.group("name", "path") for m in re.finditer(DOLLAR_MENTION, text))
    return [Invocation(name, path=link and _linked_path(link)) for name, link in found if name]


def _linked_path(link: str) -> str:
    path = link.removeprefix("skill://")
    return os.path.normpath(os.path.expanduser(path) if path.startswith("~/") else path)


HOST = Host(
    "codex",
    AGENT,
    FilePatterns(
        (SHARED_SKILLS, OWN_SKILLS, AGENTS),
        prompt_files=("editor/.tmp??????.md",),
        signs=(OWN_SKILLS.root,),
        weak_signs=(f"{SHARED_SKILLS.root}/{SHARED_SKILLS.name}",),
        home_signs=("$CODEX_HOME",),
        manifests=(MARKETPLACES[0], MANIFESTS[0], PORTABLE_MANIFEST),
        manifest_marks={PORTABLE_MANIFEST: re.escape(PORTABLE_SCHEMA)},
        foreign_manifests=(MARKETPLACES[1], MANIFESTS[1]),
    ),
    lazy(f"{__name__}.discovery", "CodexDiscovery"),
    Route(
        (
            Step("builtin", ("builtin",), leading_slash(WHITESPACE), interactive_only=True),
            Step("skill", ("skill",), _mentions, sigil="$", calls_anywhere=True),
        ),
        unknown_command="attaches nothing for it",
    ),
    messages=MessageSyntax(PICKED_PATH, attaches=False),
    lister=lazy(f"{__name__}.listing", "lister"),
    writer=lazy(f"{__name__}.writer", "CodexWriter"),
    why_dropped=lazy(f"{__name__}.dropped", "why_dropped"),
    release=Release("codex", "0.177.3"),
)
