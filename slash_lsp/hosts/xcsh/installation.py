"""Where xcsh keeps things on this machine, and what its settings say."""

import os
from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

from slash_lsp.catalog.config_files import read_config, strings
from slash_lsp.catalog.discovery import Source
from slash_lsp.catalog.entries import Entry, Origin
from slash_lsp.catalog.scan import Scan, is_within
from slash_lsp.hosts.base import Folder
from slash_lsp.hosts.xcsh.edition import Edition
from slash_lsp.hosts.xcsh.folders import PROVIDER_ROOTS, ROOT
from slash_lsp.hosts.xcsh.plugins import Plugin, installed_plugins

LABELS = {
    "native": "OMP",
    "claude": "Claude Code",
    "claude-plugins": "Claude Code Marketplace",
    "agents": "Agents (standard)",
    "codex": "OpenAI Codex",
    "opencode": "OpenCode",
}
_PROJECT_SETTINGS = (".xcsh/settings.json", ".claude/settings.json", ".codex/config.toml")
# Their own agents allow comments in these, so an error is reported only if a setting is lost.
_LENIENT_SETTINGS = (".gemini/settings.json", "opencode.json", ".cursor/settings.json")
_SETTING_NAMES = ("disabledProviders", "disabledExtensions", "skills", "extensions")


class Root(NamedTuple):
    """A configuration directory, which may hold `commands` and `skills`."""

    provider: str
    level: str
    directory: str
    plugin: str | None = None

    def sources(self, folder: Folder, prefix: str = "") -> Iterator[Source]:
        origin = Origin(
            folder.kind,
            self.provider,
            self.level,
            f"via {LABELS[self.provider]} {self.level.capitalize()}",
            prefix=prefix,
            is_installed=self.plugin is not None,
            package=self.plugin,
        )
        return folder.sources(self.directory, origin)


class Installation:
    def __init__(self, scan: Scan, edition: Edition) -> None:
        self.scan = scan
        self.edition = edition
        self.user_root = os.path.join(scan.home, scan.variables.get("PI_CONFIG_DIR") or ROOT)
        self.user_directory = os.path.join(self.user_root, "agent")
        self.agent_directory = scan.directory_from("PI_CODING_AGENT_DIR", self.user_directory)
        """The directory with the settings and prompt templates, but not the commands."""
        self._script_folders: dict[str, bool] = {}

    @cached_property
    def settings(self) -> dict[str, Any]:
        scan = self.scan
        merged = read_config(scan, os.path.join(self.agent_directory, "config.yml"))
        for name in (*_PROJECT_SETTINGS, *_LENIENT_SETTINGS):
            file = scan.read(path := scan.absolute(name))
            if file and (
                name in _PROJECT_SETTINGS or any(f'"{key}"' in file.text for key in _SETTING_NAMES)
            ):
                merged = _deep_merge(merged, read_config(scan, path))
        return merged

    @cached_property
    def plugins(self) -> list[Plugin]:
        if not self.is_disabled("claude-plugins"):
            with self.scan.isolated(self.scan.cwd):
                return installed_plugins(self.scan, self.user_root)
        return []

    def is_disabled(self, provider: str) -> bool:
        return provider in strings(self.settings.get("disabledProviders"))

    def holds_script(self, directory: str) -> bool:
        """Whether a folder is a custom command's."""
        if directory not in self._script_folders:
            names = {child.name for child in self.scan.children(directory)} - {"index.md"}
            self._script_folders[directory] = any(name.startswith("index.") for name in names)
        return self._script_folders[directory]

    def switched_off(self, entries: list[Entry], id_prefix: str) -> list[Entry]:
        """Return the entries, with those that the settings disable marked as such."""
        providers = set(strings(self.settings.get("disabledProviders")))
        ids = set(strings(self.settings.get("disabledExtensions")))

        def mark(entry: Entry) -> Entry:
            if entry.origin.provider in providers:
                return entry.not_loaded("Its provider is in `disabledProviders`.", deliberate=True)
            if any(id_prefix + name in ids for name in (entry.name, *entry.aliases)):
                return entry.not_loaded("It is in `disabledExtensions`.", deliberate=True)
            return entry

        return [mark(entry) for entry in entries] if providers or ids else entries

    def project_directories(self) -> Iterator[str]:
        """Yield the working directory and its parents, up to the repository's root, else home."""
        scan = self.scan
        last = scan.home if is_within(scan.cwd, scan.home) else None
        return scan.upwards(scan.repository_root(scan.cwd) or last)

    def roots(self, provider: str, *, walk_up: bool = False) -> list[Root]:
        """Return a provider's directories, strongest first."""
        home = self.scan.home
        if provider == "claude-plugins":
            return [Root(provider, item.level, item.directory, item.name) for item in self.plugins]
        if provider == "agents":
            places = [("project", directory) for directory in self.project_directories()]
            return [
                Root(provider, level, os.path.join(directory, name))
                for level, directory in (*places, ("user", home))
                for name in PROVIDER_ROOTS[provider]
            ]
        (folder,) = PROVIDER_ROOTS[provider]
        special = {
            "native": self.user_directory,
            "opencode": os.path.join(home, ".config", "opencode"),
        }
        user = Root(provider, "user", special.get(provider) or os.path.join(home, folder))
        directories = self.project_directories() if walk_up else [self.scan.cwd]
        project = [Root(provider, "project", os.path.join(place, folder)) for place in directories]
        if provider == "native":
            return [*project, user]
        return [user, *(root for root in project if root.directory != user.directory)]


def _deep_merge(base: dict[str, Any], over: dict[str, Any]) -> dict[str, Any]:
    both = (key for key in over if isinstance(over[key], dict) and isinstance(base.get(key), dict))
    return base | over | {key: _deep_merge(base[key], over[key]) for key in both}
