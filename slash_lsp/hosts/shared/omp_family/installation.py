"""Where the host keeps things on this machine, and what its settings say."""

import os
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any, NamedTuple

from slash_lsp.catalog.config_files import read_config, strings
from slash_lsp.catalog.entries import Entry, Kind, Origin
from slash_lsp.catalog.scan import Scan, is_within
from slash_lsp.hosts.shared.omp_family.folders import OwnFolders
from slash_lsp.prompts.dialect import Dialect

LABELS = {
    "native": "OMP",
    "claude": "Claude Code",
    "claude-plugins": "Claude Code Marketplace",
    "agents": "Agents (standard)",
    "codex": "OpenAI Codex",
    "opencode": "OpenCode",
}
_PROJECT_SETTINGS = (".claude/settings.json", ".codex/config.toml")
# Their own agents allow comments in these, so an error is reported only if a setting is lost.
_LENIENT_SETTINGS = (".gemini/settings.json", "opencode.json", ".cursor/settings.json")


class Root(NamedTuple):
    """A configuration directory, which may hold `commands` and `skills`."""

    provider: str
    level: str
    directory: str
    plugin: str | None = None


class Installation:
    agent: str
    root: str
    """The name of its own folder, in a project and in home."""
    folders: OwnFolders
    labels: Mapping[str, str] = LABELS
    own_settings: tuple[str, ...] = ("settings.json",)
    """The settings files in a project's own folder, weakest first."""
    setting_names: tuple[str, ...] = (
        "disabledProviders",
        "disabledExtensions",
        "skills",
        "extensions",
    )
    bundled_extensions: tuple[tuple[str, str], ...] = ()
    """The name and description of each bundled extension command."""
    bundled_custom_commands: tuple[tuple[str, str], ...] = ()

    def __init__(self, scan: Scan) -> None:
        self.scan = scan
        self.user_root = os.path.join(scan.home, scan.variables.get("PI_CONFIG_DIR") or self.root)
        self.user_directory = os.path.join(self.user_root, "agent")
        self.agent_directory = scan.directory_from("PI_CODING_AGENT_DIR", self.user_directory)
        """The directory with the settings and prompt templates."""
        self._script_folders: dict[str, bool] = {}

    def custom_command_roots(self) -> list[tuple[str, str]]:
        """Return the level and path of each directory whose `commands` may hold scripts."""
        raise NotImplementedError

    def package_directories(self) -> list[str]:
        """Return the installed packages whose `package.json` may name extensions."""
        raise NotImplementedError

    def template_dialect(self, source: str) -> Dialect:
        raise NotImplementedError

    def settings_file(self) -> str:
        return os.path.join(self.agent_directory, "config.yml")

    @cached_property
    def settings(self) -> dict[str, Any]:
        scan = self.scan
        merged = read_config(scan, self.settings_file())
        strict = (*(f"{self.root}/{name}" for name in self.own_settings), *_PROJECT_SETTINGS)
        for name in (*strict, *_LENIENT_SETTINGS):
            file = scan.read(path := scan.absolute(name))
            if file and (
                name in strict or any(f'"{key}"' in file.text for key in self.setting_names)
            ):
                merged = _deep_merge(merged, read_config(scan, path))
        return merged

    def origin(self, root: Root, kind: Kind) -> Origin:
        return Origin(
            kind,
            root.provider,
            root.level,
            f"via {self.labels[root.provider]} {root.level.capitalize()}",
            prefix="skill:" if kind == "skill" else "",
            is_installed=root.plugin is not None,
            package=root.plugin,
        )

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


def _deep_merge(base: dict[str, Any], over: dict[str, Any]) -> dict[str, Any]:
    both = (key for key in over if isinstance(over[key], dict) and isinstance(base.get(key), dict))
    return base | over | {key: _deep_merge(base[key], over[key]) for key in both}
