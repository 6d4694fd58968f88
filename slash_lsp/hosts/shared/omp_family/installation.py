"""Where the host keeps things on this machine, and what its settings say."""

import os
from collections.abc import Iterator, Mapping
from functools import cache, cached_property, partial
from typing import Any, NamedTuple

from slash_lsp.catalog.config_files import read_config, strings
from slash_lsp.catalog.entries import Entry, Kind, Origin
from slash_lsp.catalog.scan import Scan, is_within
from slash_lsp.hosts.shared.omp_family.folders import Folders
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
    builtins: str
    """A table for `read_builtins`."""
    labels: Mapping[str, str] = LABELS
    own_settings: tuple[str, ...] = ("settings.json",)
    """The settings files in a project's own folder, weakest first."""
    setting_names = frozenset(("disabledProviders", "disabledExtensions", "skills", "extensions"))
    bundled_extensions: tuple[tuple[str, str], ...] = ()
    """The name and description of each bundled extension command."""
    bundled_custom_commands: tuple[tuple[str, str], ...] = ()

    def __init__(self, scan: Scan, folders: Folders) -> None:
        self.scan, self.folders, self.root = scan, folders, folders.root
        self.user_root = os.path.join(scan.home, scan.variables.get("PI_CONFIG_DIR") or self.root)
        self.user_directory = os.path.join(self.user_root, "agent")
        self.agent_directory = scan.directory_from("PI_CODING_AGENT_DIR", self.user_directory)
        """The directory with the settings and prompt templates."""
        self.holds_script = cache(partial(_holds_script, scan))

    def roots(self, provider: str, *, walk_up: bool = False) -> list[Root]:
        """Return a provider's directories, strongest first."""
        if provider == "claude-plugins":
            return self.plugins
        names, walks = self.folders.roots(provider), walk_up or provider == "agents"
        in_home = [self.user_directory_of(provider)] if provider != "github" else []
        if provider == "agents":
            in_home = [os.path.join(self.scan.home, name) for name in names]
        places = self.project_directories() if walks else [self.scan.cwd]
        paths = (os.path.join(place, name) for place in places for name in names)
        skipped = in_home if self.passes_over_home(provider, walks=walks) else ()
        project = [Root(provider, "project", path) for path in paths if path not in skipped]
        user = [Root(provider, "user", path) for path in in_home]
        return project + user if provider in ("native", "agents") else user + project

    def user_directory_of(self, provider: str) -> str:
        name = os.path.join(".config", provider) if provider == "opencode" else f".{provider}"
        return self.user_directory if provider == "native" else os.path.join(self.scan.home, name)

    @cached_property
    def plugins(self) -> list[Root]:
        if not self.is_disabled("claude-plugins"):
            with self.scan.isolated(self.scan.cwd):
                return self.installed_plugins()
        return []

    def reads_home_of(self, provider: str) -> bool:
        """Whether another agent's folder in home is read."""
        return True

    def passes_over_home(self, provider: str, *, walks: bool) -> bool:
        """Whether the user's own folder is left out where it would also count as a project's."""
        raise NotImplementedError

    def installed_plugins(self) -> list[Root]:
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
            keys = (f'"{key}"' for key in self.setting_names)
            if file and (name in strict or any(key in file.text for key in keys)):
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

        return list(map(mark, entries)) if providers or ids else entries

    def project_directories(self) -> Iterator[str]:
        """Yield the working directory and its parents, up to the repository's root, else home."""
        scan = self.scan
        last = scan.home if is_within(scan.cwd, scan.home) else None
        return scan.upwards(scan.repository_root(scan.cwd) or last)


def _deep_merge(base: dict[str, Any], over: dict[str, Any]) -> dict[str, Any]:
    both = (key for key in over if isinstance(over[key], dict) and isinstance(base.get(key), dict))
    return base | over | {key: _deep_merge(base[key], over[key]) for key in both}


def _holds_script(scan: Scan, directory: str) -> bool:
    """Whether a folder is a custom command's."""
    names = {child.name for child in scan.children(directory)} - {"index.md"}
    return any(name.startswith("index.") for name in names)
