"""The directories in which omp looks for commands, and the settings that switch them on."""

import os
from functools import cached_property

from slash_lsp.catalog.config_files import strings, table_at
from slash_lsp.catalog.entries import Entry
from slash_lsp.catalog.scan import Scan
from slash_lsp.hosts.omp import plugins
from slash_lsp.hosts.omp.builtins import BUILTINS
from slash_lsp.hosts.omp.dialect import command_dialect
from slash_lsp.hosts.omp.folders import AGENT, FOLDERS
from slash_lsp.hosts.shared.omp_family.installation import LABELS, Installation, Root
from slash_lsp.hosts.shared.omp_family.skills import SKILL_SWITCHES, switch_name
from slash_lsp.prompts.dialect import Dialect

_OPT_IN_PROVIDERS = ("claude", "codex", "gemini", "opencode")
_SWITCHES = {
    "commands": ("ClaudeUser", "ClaudeProject", "OpencodeUser", "OpencodeProject"),
    "skills": (*SKILL_SWITCHES, "AgentsUser", "AgentsProject"),
}


class OmpInstallation(Installation):
    agent = AGENT
    builtins = BUILTINS
    labels = LABELS | {
        "omp-plugins": "OMP Extension Packages",
        "agents": "Agent Dirs (.agent/.agents)",
        "github": "GitHub Copilot",
        "omp-managed": "Managed Skills",
        "skillshare": "Skillshare",
    }
    own_settings = ("settings.json", "config.yml")
    setting_names = Installation.setting_names | {"enabledProviders", "commands", "skillful"}
    bundled_extensions = (("autoresearch", "Run experiments in a loop"),)
    bundled_custom_commands = (
        ("annotate", "Attach notes to a diff or a text"),
        ("green", "Work on CI until it passes"),
        ("review", "Review code"),
    )

    def __init__(self, scan: Scan) -> None:
        super().__init__(scan, FOLDERS)
        self.user_directory = self.agent_directory

    def settings_file(self) -> str:
        paths = [os.path.join(self.agent_directory, f"config.{end}") for end in ("yml", "yaml")]
        return next(filter(self.scan.exists, paths), paths[0])

    def template_dialect(self, source: str) -> Dialect:
        return command_dialect(source=source)

    def package_directories(self) -> list[str]:
        return [root.directory for root in (*self._packages, *self.plugins)]

    def roots(self, provider: str, *, walk_up: bool = False) -> list[Root]:
        if provider != "omp-plugins":
            return super().roots(provider, walk_up=walk_up)
        paths = map(self.scan.configured_path, strings(self.settings.get("extensions")))
        listed = (path for path in paths if self.scan.exists(path) and os.path.isdir(path))
        return [*(Root(provider, "user", path) for path in listed), *self._packages]

    def passes_over_home(self, provider: str, *, walks: bool) -> bool:
        return walks

    def unless_opted_out(self, entry: Entry, table: str) -> Entry:
        """Mark an entry whose folder is off, by the switches in `commands` or `skills`."""
        provider, level = entry.origin.provider, entry.origin.level
        switch = switch_name(entry.origin)
        value = table_at(self.settings, table).get(f"enable{switch}")
        value = value if switch in _SWITCHES[table] else None
        if level == "user" and provider in _OPT_IN_PROVIDERS:
            if value is True or self.reads_home_of(provider):
                return entry
            reason = f"omp reads this folder only if you add `{provider}` to `enabledProviders`."
        elif value is False:
            reason = f"The setting `{table}.enable{switch}` leaves it out."
        else:
            return entry
        return entry.not_loaded(reason, deliberate=True)

    def user_directory_of(self, provider: str) -> str:
        usual = super().user_directory_of(provider)
        is_movable = provider == "claude"
        return self.scan.directory_from("CLAUDE_CONFIG_DIR", usual) if is_movable else usual

    def reads_home_of(self, provider: str) -> bool:
        """Whether the user has opted in to another agent's folder in home."""
        if self.is_disabled(provider):
            return False
        if provider == "claude" and self.scan.variables.get("CLAUDE_CONFIG_DIR", "").strip():
            return True
        names = {provider, provider.removesuffix("-plugins"), "*", "all"}
        return not names.isdisjoint(strings(self.settings.get("enabledProviders")))

    def installed_plugins(self) -> list[Root]:
        borrows = self.reads_home_of("claude") or self.reads_home_of("claude-plugins")
        claude = self.user_directory_of("claude")
        return plugins.from_marketplaces(
            self.scan, claude, self.user_root, borrows_user_plugins=borrows
        )

    @cached_property
    def _packages(self) -> list[Root]:
        taken = {self.scan.key(root.directory) for root in self.plugins}
        installed = plugins.from_npm(self.scan, self.user_root)
        return [root for root in installed if self.scan.key(root.directory) not in taken]
