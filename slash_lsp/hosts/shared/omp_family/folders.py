"""The folders that a host reads: in its own root, and in other agents'."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from slash_lsp.catalog.walk import SKILL_FILE, Layout
from slash_lsp.hosts.base import Folder

SCRIPT_ENDINGS = (".ts", ".js", ".mjs", ".cjs")
PROVIDER_ROOTS = {
    "claude": (".claude",),
    "agents": (".agent", ".agents"),
    "codex": (".codex",),
    "opencode": (".opencode",),
    "github": (".github",),
}
"""The folders, in a project, of the providers that read other agents' files."""
CLAUDE_MANIFESTS = (".claude-plugin/marketplace.json", ".claude-plugin/plugin.json")
SCRIPT_PROVIDERS = ("claude", "codex", "gemini")
# `agent/commands` is the layout that is right in home.
_LOOKALIKES = {
    "native": ("command", "agent/commands"),
    "claude": ("command",),
    "codex": ("command",),
}


class Folders(NamedTuple):
    root: str
    """The name of the host's own folder, in a project and in home."""
    providers: tuple[str, ...]
    """Strongest first."""
    commands: Mapping[str, Folder]
    """The folder of each provider that has commands as well as skills."""
    skills: Folder
    templates: Folder
    extensions: Folder
    custom: Folder

    def roots(self, provider: str) -> tuple[str, ...]:
        return (self.root,) if provider == "native" else PROVIDER_ROOTS.get(provider, ())

    def in_project(self) -> Iterator[Folder]:
        for provider in self.providers:
            for root in self.roots(provider):
                for folder in filter(None, (self.commands.get(provider), self.skills)):
                    yield folder._replace(root=root, marks_project=provider != "github")
        yield from (self.templates, self.extensions, self.custom)
        yield from (self.custom._replace(root=f".{name}") for name in SCRIPT_PROVIDERS)


def make_folders(agent: str, root: str, layouts: Mapping[str, Layout | None]) -> Folders:
    """Return a host's folders, from each provider's layout of commands, if it has any."""
    commands = {
        provider: Folder(root, "commands", "file", layout, _LOOKALIKES.get(provider, ()))
        for provider, layout in layouts.items()
        if layout
    }
    skills = Layout(agent, SKILL_FILE, depths=range(1, 2), hidden="skipped", takes_any_folder=True)
    templates = Layout(agent, hidden="skipped", follows_folder_links=False)
    modules = tuple(f"*{ending}" for ending in SCRIPT_ENDINGS)
    indexes = tuple(f"index{ending}" for ending in SCRIPT_ENDINGS)
    return Folders(
        root,
        tuple(layouts),
        commands,
        Folder(root, "skills", "skill", skills),
        Folder(root, "prompts", "template", templates, ("prompt",)),
        Folder(root, "extensions", "extension", Layout(agent), scripts=modules),
        Folder(root, "commands", "custom", Layout(agent), scripts=indexes),
    )
