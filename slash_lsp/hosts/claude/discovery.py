"""Where Claude Code finds commands and skills, and which one wins."""

import os
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any

from slash_lsp.catalog.discovery import Discovery, Source
from slash_lsp.catalog.entries import Entry, Kind, Origin
from slash_lsp.catalog.scan import Scan
from slash_lsp.catalog.shadowing import first_wins
from slash_lsp.catalog.walk import Found
from slash_lsp.hosts.claude import AGENT, COMMANDS, ROOT, SKILLS
from slash_lsp.hosts.claude.body_checks import Context
from slash_lsp.hosts.claude.builtins import BUILTINS
from slash_lsp.hosts.claude.dialect import claude_dialect, skill_name, waits_for_paths
from slash_lsp.hosts.claude.settings import granted_rules, read_settings, switched_off
from slash_lsp.hosts.claude.worktrees import main_checkout
from slash_lsp.prompts.dialect import Dialect

if TYPE_CHECKING:  # Most projects have no plugins, and need not import their code.
    from slash_lsp.hosts.claude.plugins import Plugin

_RESERVED_SKILL = "synced"


class ClaudeDiscovery(Discovery):
    def __init__(self, scan: Scan) -> None:
        super().__init__(scan)
        self._skill_folders: dict[str, bool] = {}
        self._dialects: dict[object, Dialect] = {}
        self._granted: tuple[str, ...] = ()
        self._switched_off: frozenset[str] = frozenset()
        self._user_settings: dict[str, Any] = {}
        self._user = scan.directory_from("CLAUDE_CONFIG_DIR", os.path.join(scan.home, ROOT))
        self._plugins = scan.directory_from(
            "CLAUDE_CODE_PLUGIN_CACHE_DIR", os.path.join(self._user, "plugins")
        )

    def sources(self) -> Iterator[Source]:
        scan = self.scan
        settings = read_settings(scan, self._user)
        self._granted, self._switched_off = granted_rules(settings), switched_off(settings)
        self._user_settings = settings[0]
        for folder in (SKILLS, COMMANDS):
            yield from folder.sources(self._user, self._origin(folder.kind, "user"))
            for path in self._projects(folder.name):
                origin = self._origin(folder.kind, "project")
                yield from folder.sources(os.path.join(path, ROOT), origin)
        if scan.exists(self._plugins):
            from slash_lsp.hosts.claude.plugins import enabled_plugins

            yield from self._plugin_sources(
                enabled_plugins(scan, self._plugins, settings), is_published=False
            )

    def package_sources(self, directory: str) -> Iterator[Source]:
        from slash_lsp.hosts.claude.plugins import published_plugins

        return self._plugin_sources(published_plugins(self.scan, directory), is_published=True)

    def load(self, source: Source, found: Found) -> Iterable[Entry]:
        origin = source.origin
        if source.declared:
            entry = source.declared._replace(path=found.path, file=found.file)
        elif origin.kind == "skill":
            entry = _held_back(_skill(found, origin, self._dialect(origin)), found)
        else:
            entry = self._command(source, found)
        is_off = entry.name in self._switched_off
        if is_off and entry.dialect and not (origin.package or origin.is_published):
            context = self._context(entry.origin)._replace(is_switched_off=True)
            entry = entry._replace(dialect=claude_dialect(context))
        return (entry,)

    def resolve(self, entries: list[Entry]) -> list[Entry]:
        entries.sort(key=_rank)
        return [*first_wins(_loaded_once(entries), _rule), *BUILTINS]

    def _projects(self, folder: str) -> list[str]:
        """Return the directories whose `.claude` may hold this folder, nearest first."""
        scan = self.scan
        root = scan.repository_root(scan.cwd)
        paths = list(scan.upwards(root))
        main = main_checkout(scan, root) if root else None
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
        granted = () if origin.is_published else self._granted
        return Context(origin.kind == "skill", bool(origin.package), granted)

    def _dialect(self, origin: Origin) -> Dialect:
        key = (origin.kind, origin.package, origin.is_published)
        if key not in self._dialects:
            self._dialects[key] = claude_dialect(self._context(origin))
        return self._dialects[key]

    def _is_skill_folder(self, directory: str) -> bool:
        if directory not in self._skill_folders:
            children = self.scan.children(directory)
            stems = [child.name[:-3].upper() for child in children if child.name.endswith(".md")]
            self._skill_folders[directory] = "SKILL" in stems
        return self._skill_folders[directory]

    def _origin(self, kind: Kind, level: str) -> Origin:
        return Origin(
            kind,
            "claude",
            level,
            f"via {AGENT} {level.title()}",
            variables={"CLAUDE_PROJECT_DIR": self.scan.cwd},
            separator=":" if kind == "file" else None,
        )

    def _plugin_sources(
        self, plugins: "Iterable[Plugin]", *, is_published: bool
    ) -> Iterator[Source]:
        from slash_lsp.hosts.claude.plugin_sources import plugin_sources
        from slash_lsp.hosts.claude.plugin_variables import plugin_variables

        for plugin in plugins:
            plain = self._origin("file", plugin.level)
            own = plugin_variables(plugin, self._plugins, self._user_settings)
            origin = plain._replace(
                provider="claude-plugins",
                source=f"via plugin {plugin.name}",
                variables={**plain.variables, **own},
                prefix=f"{plugin.name}:",
                is_installed=not is_published,
                package=plugin.name,
                is_published=is_published,
                failure=plugin.failure,
            )
            yield from plugin_sources(self.scan, plugin, origin, self._context(origin))


def _skill(found: Found, origin: Origin, dialect: Dialect) -> Entry:
    folder, declared = found.parts[-1], found.file.prompt_fact(dialect, skill_name)
    names = [folder, declared]
    if origin.prefix:
        # A skill whose own folder is listed answers only to its `name`.
        listed = [folder] if len(found.parts) > 1 else []
        names = [
            *(origin.prefix + name for name in (*listed, declared or folder)),
            declared or folder,
        ]
    name, *aliases = dict.fromkeys(filter(None, names))
    return found.entry(name, origin, dialect, *aliases)


def _held_back(skill: Entry, found: Found) -> Entry:
    """Apply the two rules that keep a valid skill, outside a plugin, from being called."""
    if skill.status != "active" or skill.origin.package:
        return skill
    if found.parts[-1].lower() == _RESERVED_SKILL:
        return skill.not_loaded(
            f"{AGENT} keeps the folder name `{_RESERVED_SKILL}` for itself. Rename the folder."
        )
    if skill.dialect and found.file.prompt_fact(skill.dialect, waits_for_paths):
        reason = f"{AGENT} loads it only once a file that matches its `paths` is touched."
        return skill.not_loaded(reason, deliberate=True)._replace(is_blocked=True)
    return skill


def _rank(entry: Entry) -> int:
    """Return the precedence: skills, commands, plugins' commands, plugins' skills."""
    is_skill = entry.origin.kind == "skill"
    return 2 + is_skill if entry.origin.package else 1 - is_skill


def _loaded_once(entries: list[Entry]) -> Iterator[Entry]:
    """Drop the further routes to a file, and the near misses that do load by another route."""
    if len({entry.file for entry in entries}) == len(entries):
        yield from entries
        return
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
    if loser.origin.package:
        return f"{AGENT} ranks a plugin's command below others of its name."
    if winner.origin.separator != loser.origin.separator:
        return f"{AGENT} ranks `skills` above `commands`."
    if winner.origin.level != loser.origin.level:
        return f"{AGENT} ranks user above project."
    return f"{AGENT} takes the one nearest to the working directory."
