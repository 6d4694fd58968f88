"""Where Claude Code finds commands and skills, and which one wins."""

import os
import re
from collections.abc import Iterable, Iterator
from typing import Any

from slash_lsp.catalog.discovery import Discovery, Source
from slash_lsp.catalog.entries import Entry, Origin
from slash_lsp.catalog.git import common_directory, private_directory
from slash_lsp.catalog.package import Package
from slash_lsp.catalog.parts import Part
from slash_lsp.catalog.scan import Scan
from slash_lsp.catalog.shadowing import first_wins
from slash_lsp.catalog.walk import Found
from slash_lsp.formats import javascript
from slash_lsp.hosts.base import Folder
from slash_lsp.hosts.claude import (
    AGENT,
    AGENTS,
    BUILTIN_ALIASES,
    COMMANDS,
    DESCRIPTION_CAP,
    HOST,
    ROOT,
    SKILLS,
    WORKFLOWS,
)
from slash_lsp.hosts.claude.body_checks import Context
from slash_lsp.hosts.claude.dialect import claude_dialect, name_and_waits
from slash_lsp.hosts.claude.hooks import hook_parts
from slash_lsp.hosts.claude.plugin_sources import plugin_sources
from slash_lsp.hosts.claude.plugins import enabled_plugins, plugin_variables, published_plugins
from slash_lsp.hosts.claude.settings import (
    denies_skills,
    granted_rules,
    merged,
    read_settings,
    setting,
    user_directory,
)
from slash_lsp.hosts.claude.subagents import load_subagent, ranked_subagents
from slash_lsp.hosts.shared.builtins import named_builtins
from slash_lsp.prompts.dialect import Dialect

_BUILTINS = named_builtins(
    AGENT,
    """add-dir advisor agents artifacts auto-mode-setup autocompact autofix-pr background batch
    branch btw bug cd chrome claude-api clear code-review color compact config context copy cost
    dataviz debug deep-research design-login design-sync desktop diff doctor effort exit export fast
    feedback fewer-permission-prompts focus fork goal heapdump help hooks ide import init insights
    install-github-app install-slack-app keybindings list-agents login logout loop mcp memory mobile
    model output-style passes permissions plan plugin plugin-authoring powerup privacy-settings
    radio recap release-notes reload-plugins reload-skills remote-control remote-env rename resume
    rewind run run-skill-generator sandbox schedule scroll-speed security-review setup-bedrock
    setup-vertex simplify skills stats status statusline stickers stop subtask tasks team-onboarding
    teleport terminal-setup theme tui ultrareview update-config upgrade usage usage-credits verify
    voice web-setup workflow-authoring workflows """
    + " ".join(sorted(BUILTIN_ALIASES)),
)
_RESERVED_SKILL = "synced"
_SETTING_BAR = "{} in the settings keeps it from the model."


class ClaudeDiscovery(Discovery):
    def __init__(self, scan: Scan) -> None:
        super().__init__(scan)
        self._skill_folders: dict[str, bool] = {}
        self._shared = Context(is_skill=False)
        self._has_no_workflows = False
        self._overrides: dict[str, Any] = {}
        self._user_settings: dict[str, Any] = {}
        default = os.path.join(user_directory(scan), "plugins")
        self._plugins = scan.directory_from("CLAUDE_CODE_PLUGIN_CACHE_DIR", default)

    def sources(self) -> Iterator[Source]:
        scan, settings = self.scan, [values for _, values in read_settings(self.scan)]
        self._shared = Context(
            is_skill=False,
            granted=granted_rules(settings),
            model_bar=_SETTING_BAR.format("Denying `Skill`") if denies_skills(settings) else None,
            description_cap=int(setting(settings, "skillListingMaxDescChars", DESCRIPTION_CAP)),
        )
        self._overrides = merged(settings, "skillOverrides")
        self._has_no_workflows = setting(settings, "disableWorkflows", default=False)
        self._user_settings = settings[0]
        for folder in (SKILLS, COMMANDS):
            yield from folder.sources(user_directory(scan), self._origin(folder, "user"))
            for path in self._projects(folder.name):
                yield from folder.sources(os.path.join(path, ROOT), self._origin(folder, "project"))
        for folder in (AGENTS, WORKFLOWS):
            for path in self._projects(folder.name):
                yield from folder.sources(os.path.join(path, ROOT), self._origin(folder, "project"))
            yield from folder.sources(user_directory(scan), self._origin(folder, "user"))
        if scan.exists(self._plugins):
            yield from self._plugin_sources(enabled_plugins(scan, self._plugins, settings))

    def package_sources(self, directory: str) -> Iterator[Source]:
        return self._plugin_sources(published_plugins(self.scan, directory))

    def load(self, source: Source, found: Found) -> Iterable[Entry]:
        origin = source.origin
        if origin.kind == "workflow":
            # Its parser takes long to import, and few projects need it.
            from slash_lsp.hosts.claude.workflows import load_workflow

            return (load_workflow(found, origin, self._named_context),)
        if source.declared:
            entry = source.declared._replace(path=found.path, file=found.file)
        elif origin.kind == "skill":
            entry = _skill(found, origin, self._dialect(origin))
        else:
            entry = self._command(source, found)
        if entry.name in self._overrides and entry.dialect and not origin.package:
            context = self._named_context(entry.origin, entry.name)
            entry = entry._replace(dialect=claude_dialect(context))
        return (entry,)

    def resolve(self, entries: list[Entry]) -> list[Entry]:
        entries.sort(key=_rank)
        return [*first_wins(_loaded_once(entries), _rule), *_BUILTINS]

    def load_parts(self, source: Source, found: Found) -> Iterable[Part]:
        return (load_subagent(found, source.origin),)

    def resolve_parts(self, parts: list[Part]) -> list[Part]:
        return ranked_subagents(parts)

    def _projects(self, folder: str) -> list[str]:
        """Return the directories whose `.claude` may hold this folder, nearest first."""
        scan = self.scan
        root = scan.repository_root(scan.cwd)
        paths = list(scan.upwards(root))
        main = _main_checkout(scan, root) if root else None
        if root and main and not scan.exists(os.path.join(root, ROOT, folder)):
            paths.append(main)
        return [path for path in paths if path != scan.home]

    def _command(self, source: Source, found: Found) -> Entry:
        origin, folder = source.origin, found.path.rpartition(os.sep)[0]
        parts = [os.path.basename(source.file).removesuffix(".md")] if source.file else found.parts
        entry = found.entry(origin.prefix + ":".join(parts), origin, self._dialect(origin))
        if source.file or not self._is_skill_folder(folder):
            return entry
        if found.parts[-1].upper() != "SKILL":
            reason = "The SKILL.md beside it makes it a skill's file."
            # A plugin may list a skill's own folder. In `commands` itself it hides every command.
            if len(found.parts) > 1 or origin.package:
                return entry.not_loaded(reason, deliberate=True)
            return entry.not_loaded(f"{reason} Move the SKILL.md into a folder of its own.")
        folders = found.parts[:-1] or (os.path.basename(folder),)
        origin = origin._replace(kind="skill")
        return found.entry(origin.prefix + ":".join(folders), origin, self._dialect(origin))

    def _context(self, origin: Origin) -> Context:
        # A package's users do not have this user's settings.
        shared = Context(is_skill=False) if origin.is_published else self._shared
        return shared._replace(is_skill=origin.kind == "skill", is_in_plugin=bool(origin.package))

    def _named_context(self, origin: Origin, name: str) -> Context:
        context = self._context(origin)
        if origin.kind == "workflow" and self._has_no_workflows and not origin.is_published:
            return context._replace(model_bar=_SETTING_BAR.format("`disableWorkflows`"))
        override = None if origin.package or origin.is_published else self._overrides.get(name)
        if override in ("off", "user-invocable-only"):
            context = context._replace(model_bar=_SETTING_BAR.format("`skillOverrides`"))
        return context._replace(
            is_switched_off=override == "off", is_name_only=override == "name-only"
        )

    def _dialect(self, origin: Origin) -> Dialect:
        return claude_dialect(self._context(origin))

    def _is_skill_folder(self, directory: str) -> bool:
        if directory not in self._skill_folders:
            children = self.scan.children(directory)
            stems = [child.name[:-3].upper() for child in children if child.name.endswith(".md")]
            self._skill_folders[directory] = "SKILL" in stems
        return self._skill_folders[directory]

    def _origin(self, folder: Folder, level: str) -> Origin:
        return HOST.origin(folder, level)._replace(variables={"CLAUDE_PROJECT_DIR": self.scan.cwd})

    def _plugin_sources(self, plugins: Iterable[Package]) -> Iterator[Source]:
        for plugin in plugins:
            origin = plugin.origin(self._origin(COMMANDS, plugin.level))
            own = plugin_variables(plugin, self._plugins, self._user_settings)
            origin = origin._replace(variables={**origin.variables, **own})
            self.hooks += hook_parts(plugin, origin)
            yield from plugin_sources(plugin, origin, self._context(origin))


def _skill(found: Found, origin: Origin, dialect: Dialect) -> Entry:
    folder = found.parts[-1]
    declared, waits_for_paths = found.file.prompt_fact(dialect, name_and_waits)
    names = [folder, declared]
    if origin.prefix:
        folder = re.sub(r"[^A-Za-z0-9_-]", lambda odd: "-" * javascript.length(odd[0]), folder)
        # A skill whose own folder is listed answers only to its `name`.
        listed, own = [folder] if len(found.parts) > 1 else [], declared or folder
        names = [*(origin.prefix + name for name in (*listed, own)), own]
    name, *aliases = dict.fromkeys(filter(None, names))
    skill = found.entry(name, origin, dialect, *aliases)
    if skill.status != "active" or origin.package:
        return skill
    if folder.lower() == _RESERVED_SKILL:
        reason = f"{AGENT} keeps the folder name `{_RESERVED_SKILL}` for itself. Rename the folder."
        return skill.not_loaded(reason)
    if waits_for_paths:
        reason = f"{AGENT} loads it only once a file that matches its `paths` is touched."
        return skill.not_loaded(reason, deliberate=True)._replace(is_blocked=True)
    return skill


def _rank(entry: Entry) -> int:
    """Return the precedence: skills, commands, workflows, plugins' commands, plugins' skills."""
    if entry.origin.kind == "workflow":
        return 2
    is_skill = entry.origin.kind == "skill"
    return 3 + is_skill if entry.origin.package else 1 - is_skill


def _loaded_once(entries: list[Entry]) -> Iterator[Entry]:
    """Drop the further routes to a file, and the near misses that do load by another route."""
    loaded = {(e.file, e.path) for e in entries if e.status == "active" or e.is_blocked}
    first_paths: dict[object, str | None] = {}
    for entry in entries:
        identity = (entry.file, entry.origin.package, entry.declaration.span)
        if entry.status != "active":
            if entry.is_blocked or (entry.file, entry.path) not in loaded:
                yield entry
        elif identity not in first_paths:
            first_paths[identity] = entry.path
            yield entry
        elif first_paths[identity] != entry.path:
            reason = f"It is the same file as {first_paths[identity]}."
            yield entry.not_loaded(reason, deliberate=True)


def _rule(winner: Entry, loser: Entry) -> str:
    if winner.origin.directory and winner.origin.directory == loser.origin.directory:
        return f"Both get this name from one folder, and {AGENT} keeps only one."
    if loser.origin.package and loser.origin.package != winner.origin.package:
        return f"{AGENT} ranks a plugin's command below others of its name."
    if winner.origin.separator != loser.origin.separator:
        return f"{AGENT} ranks `skills` above `commands`."
    if winner.origin.level != loser.origin.level:
        return f"{AGENT} ranks {winner.origin.level} above {loser.origin.level}."
    return f"{AGENT} takes the one nearest to the working directory."


def _main_checkout(scan: Scan, root: str) -> str | None:
    """Return the checkout that a repository's root is a linked worktree of, if it is one."""
    if not os.path.isfile(os.path.join(root, ".git")):
        return None
    common = common_directory(scan, root)
    if common == private_directory(scan, root) or os.path.basename(common) != ".git":
        return None
    return os.path.dirname(common)
