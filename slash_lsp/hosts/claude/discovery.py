"""Where Claude Code finds commands and skills, and which one wins."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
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
from slash_lsp.hosts.claude.names import prefixed, with_builtins, with_key
from slash_lsp.hosts.claude.plugin_sources import plugin_sources
from slash_lsp.hosts.claude.plugins import enabled_plugins, plugin_variables, published_plugins
from slash_lsp.hosts.claude.settings import (
    denies_skills,
    granted_beside,
    granted_rules,
    merged,
    read_settings,
    setting,
    user_directory,
)
from slash_lsp.hosts.claude.subagents import load_subagent, ranked_subagents
from slash_lsp.prompts.dialect import Dialect

_RESERVED_SKILL = "synced"
_KEPT_FROM_MODEL = ("off", "user-invocable-only")
_SETTING_BAR = "{} in the settings keeps it from the model."


class ClaudeDiscovery(Discovery):
    def __init__(self, scan: Scan) -> None:
        super().__init__(scan)
        self._skill_folders: dict[str, bool] = {}
        self._shared = Context(is_skill=False)
        self._has_no_workflows = False
        self._has_bundled_skills = True
        self._overrides: dict[str, Any] = {}
        self._user_settings: dict[str, Any] = {}
        default = os.path.join(user_directory(scan), "plugins")
        self._plugins = scan.directory_from("CLAUDE_CODE_PLUGIN_CACHE_DIR", default)

    def sources(self) -> Iterator[Source]:
        scan, settings = self.scan, [values for _, values in read_settings(self.scan)]
        self._overrides = merged(settings, "skillOverrides")
        self._has_no_workflows = setting(settings, "disableWorkflows", default=False)
        self._has_bundled_skills = not setting(settings, "disableBundledSkills", default=False)
        self._user_settings = settings[0]
        is_denied = denies_skills(settings)
        is_guide_hidden = self._overrides.get("workflow-authoring") in _KEPT_FROM_MODEL
        self._shared = Context(
            is_skill=False,
            granted=granted_rules(settings),
            model_bar=_SETTING_BAR.format("Denying `Skill`") if is_denied else None,
            description_cap=int(setting(settings, "skillListingMaxDescChars", DESCRIPTION_CAP)),
            has_workflow_guide=self._has_bundled_skills and not (is_denied or is_guide_hidden),
        )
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

            entry = load_workflow(found, origin, self._named_context)
            if self._has_no_workflows and entry.status == "active" and not origin.is_published:
                reason = "`disableWorkflows` in the settings turns it off."
                entry = entry.not_loaded(reason, deliberate=True)._replace(is_blocked=True)
            return (entry,)
        if source.declared:
            entry = _keyed(
                source.declared._replace(path=found.path, file=found.file), origin.prefix
            )
        elif origin.kind == "skill":
            context = self._context(origin)
            if origin.is_loose and found.file.fact(_runs_shell):
                context = context._replace(granted=granted_beside(self.scan, found.path))
            entry = _skill(found, origin, claude_dialect(context))
        else:
            entry = self._command(source, found)
        if entry.name in self._overrides and entry.dialect and not origin.package:
            context = self._named_context(entry.origin, entry.name)
            entry = entry._replace(dialect=claude_dialect(context))
        return (entry,)

    def resolve(self, entries: list[Entry]) -> list[Entry]:
        folders = dict.fromkeys(entry.origin.directory for entry in entries)
        places = {folder: at for at, folder in enumerate(folders)}
        entries.sort(key=lambda e: (_rank(e), places[e.origin.directory], _is_skill_file(e)))
        ranked = first_wins(_loaded_once(entries), _rule)
        return with_builtins(ranked, has_bundled_skills=self._has_bundled_skills)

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
        entry = self._named(found, parts, origin)
        if source.file or not self._is_skill_folder(folder):
            return entry
        if found.parts[-1].upper() != "SKILL":
            reason = "The SKILL.md or skill.md beside it makes it a skill's file."
            # A plugin may list a skill's own folder. In `commands` itself it hides every command.
            if len(found.parts) > 1 or os.path.basename(folder) != COMMANDS.name:
                return entry.not_loaded(reason, deliberate=True)
            return entry.not_loaded(f"{reason} Move that one into a folder of its own.")
        folders = found.parts[:-1] or (os.path.basename(folder),)
        # In a plugin it gets its folder's name, but no base directory.
        is_skill = not origin.package
        return self._named(found, folders, origin._replace(kind="skill") if is_skill else origin)

    def _named(self, found: Found, parts: Sequence[str], origin: Origin) -> Entry:
        """Return a file of `commands`, where only a plugin's `name` key counts."""
        entry = found.entry(origin.prefix + ":".join(parts), origin, self._dialect(origin))
        return _keyed(entry, entry.name.removesuffix(parts[-1])) if origin.package else entry

    def _context(self, origin: Origin) -> Context:
        # A package's users do not have this user's settings.
        shared = Context(is_skill=False, is_published=True) if origin.is_published else self._shared
        return shared._replace(is_skill=origin.kind == "skill", is_in_plugin=bool(origin.package))

    def _named_context(self, origin: Origin, name: str) -> Context:
        context = self._context(origin)
        override = None if origin.package or origin.is_published else self._overrides.get(name)
        if override in _KEPT_FROM_MODEL:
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


def _runs_shell(text: str) -> bool:
    return "!`" in text or "```!" in text


def _keyed(command: Entry, prefix: str) -> Entry:
    if not command.file or not command.dialect:
        return command
    return with_key(command, prefix, command.file.prompt_fact(command.dialect, name_and_waits)[0])


def _skill(found: Found, origin: Origin, dialect: Dialect) -> Entry:
    folder = found.parts[-1]
    declared, waits_for_paths = found.file.prompt_fact(dialect, name_and_waits)
    if origin.prefix:
        folder = re.sub(r"[^A-Za-z0-9_-]", lambda odd: "-" * javascript.length(odd[0]), folder)
    # A skill whose own folder is listed answers only to its `name`.
    is_listed = origin.prefix and len(found.parts) == 1 and declared
    name = prefixed(origin.prefix, declared) if is_listed else origin.prefix + folder
    skill = with_key(found.entry(name, origin, dialect), origin.prefix, declared)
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
    is_skill = entry.origin.separator is None
    return 3 + is_skill if entry.origin.package else 1 - is_skill


def _is_skill_file(entry: Entry) -> bool:
    """Whether it is a folder's SKILL.md, which loses to a command file of the folder's name."""
    return (entry.path or "")[-9:].upper() == f"{os.sep}SKILL.MD"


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
    if loser.origin.package:
        return f"Both get this name in one plugin, and {AGENT} keeps only one."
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
