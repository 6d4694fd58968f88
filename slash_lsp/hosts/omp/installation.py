"""The directories in which omp looks for commands, and the settings that switch them on."""

import os
from functools import cached_property

from slash_lsp.catalog.config_files import strings, table_at
from slash_lsp.catalog.entries import Entry
from slash_lsp.catalog.scan import Scan
from slash_lsp.hosts.omp import plugins
from slash_lsp.hosts.omp.dialect import command_dialect
from slash_lsp.hosts.omp.folders import AGENT, FOLDERS, PROVIDER_ROOTS, ROOT, SCRIPT_ROOTS
from slash_lsp.hosts.shared.omp_family.installation import LABELS, Installation, Root
from slash_lsp.prompts.dialect import Dialect

_OPT_IN_PROVIDERS = ("claude", "codex", "gemini", "opencode")
_SWITCHES = {
    "commands": ("ClaudeUser", "ClaudeProject", "OpencodeUser", "OpencodeProject"),
    "skills": (
        *("PiUser", "PiProject", "ClaudeUser", "ClaudeProject"),
        *("AgentsUser", "AgentsProject", "CodexUser"),
    ),
}


class OmpInstallation(Installation):
    agent = AGENT
    root = ROOT
    folders = FOLDERS
    labels = LABELS | {
        "omp-plugins": "OMP Extension Packages",
        "agents": "Agent Dirs (.agent/.agents)",
        "github": "GitHub Copilot",
        "omp-managed": "Managed Skills",
        "skillshare": "Skillshare",
    }
    own_settings = ("settings.json", "config.yml")
    setting_names = (*Installation.setting_names, "enabledProviders", "commands")
    bundled_extensions = (("autoresearch", "Run experiments in a loop"),)
    bundled_custom_commands = (
        ("annotate", "Attach notes to a diff or a text"),
        ("green", "Work on CI until it passes"),
        ("review", "Review code"),
    )

    def __init__(self, scan: Scan) -> None:
        super().__init__(scan)
        self.user_directory = self.agent_directory
        usual = os.path.join(scan.home, ".claude")
        self._claude_directory = scan.directory_from("CLAUDE_CONFIG_DIR", usual)

    def settings_file(self) -> str:
        paths = [os.path.join(self.agent_directory, f"config.{end}") for end in ("yml", "yaml")]
        return next(filter(self.scan.exists, paths), paths[0])

    def template_dialect(self, source: str) -> Dialect:
        return command_dialect(source=source)

    def custom_command_roots(self) -> list[tuple[str, str]]:
        borrowed = [name[1:] for name in SCRIPT_ROOTS[1:] if self._reads_home_of(name[1:])]
        user = [("user", self._user_directory_of(name)) for name in ("native", *borrowed)]
        return user + [("project", self.scan.absolute(name)) for name in SCRIPT_ROOTS]

    def package_directories(self) -> list[str]:
        return [root.directory for root in (*self._packages, *self._plugins)]

    def roots(self, provider: str, *, walk_up: bool = False) -> list[Root]:
        """Return a provider's directories, strongest first."""
        scan = self.scan
        if provider == "claude-plugins":
            return self._plugins
        if provider == "omp-plugins":
            paths = map(scan.configured_path, strings(self.settings.get("extensions")))
            listed = (path for path in paths if scan.exists(path) and os.path.isdir(path))
            return [*(Root(provider, "user", path) for path in listed), *self._packages]
        names = PROVIDER_ROOTS[provider]
        places = self.project_directories() if walk_up or provider == "agents" else [scan.cwd]
        in_home = [self._user_directory_of(provider)] if provider != "github" else []
        if provider == "agents":
            in_home = [os.path.join(scan.home, name) for name in names]
        user = [Root(provider, "user", directory) for directory in in_home]
        project = [
            Root(provider, "project", os.path.join(place, name))
            for place in places
            for name in names
            # A walk upward passes over the user's own folder.
            if not (walk_up or provider == "agents") or os.path.join(place, name) not in in_home
        ]
        return project + user if provider in ("native", "agents") else user + project

    def unless_opted_out(self, entry: Entry, table: str) -> Entry:
        """Mark an entry whose folder is off, by the switches in `commands` or `skills`."""
        provider, level = entry.origin.provider, entry.origin.level or ""
        switch = ("Pi" if provider == "native" else provider.capitalize()) + level.capitalize()
        value = table_at(self.settings, table).get(f"enable{switch}")
        value = value if switch in _SWITCHES[table] else None
        if level == "user" and provider in _OPT_IN_PROVIDERS:
            if value is True or self._reads_home_of(provider):
                return entry
            reason = f"omp reads this folder only if you add `{provider}` to `enabledProviders`."
        elif value is False:
            reason = f"The setting `{table}.enable{switch}` leaves it out."
        else:
            return entry
        return entry.not_loaded(reason, deliberate=True)

    def _user_directory_of(self, provider: str) -> str:
        special = {
            "native": self.user_directory,
            "claude": self._claude_directory,
            "opencode": os.path.join(self.scan.home, ".config", "opencode"),
        }
        return special.get(provider) or os.path.join(self.scan.home, f".{provider}")

    def _reads_home_of(self, provider: str) -> bool:
        """Whether the user has opted in to another agent's folder in home."""
        if self.is_disabled(provider):
            return False
        if provider == "claude" and self.scan.variables.get("CLAUDE_CONFIG_DIR", "").strip():
            return True
        return not {provider, "*", "all"}.isdisjoint(strings(self.settings.get("enabledProviders")))

    @cached_property
    def _plugins(self) -> list[Root]:
        if not self.is_disabled("claude-plugins"):
            with self.scan.isolated(self.scan.cwd):
                borrows = self._reads_home_of("claude") or self._reads_home_of("claude-plugins")
                return plugins.from_marketplaces(
                    self.scan, self._claude_directory, self.user_root, borrows_user_plugins=borrows
                )
        return []

    @cached_property
    def _packages(self) -> list[Root]:
        taken = {self.scan.key(root.directory) for root in self._plugins}
        installed = plugins.from_npm(self.scan, self.user_root)
        return [root for root in installed if self.scan.key(root.directory) not in taken]
