"""Where Claude Code finds commands and skills, and which one wins."""

import os
from collections.abc import Iterator

from slash_lsp.catalog.discovery import Discovery, Source
from slash_lsp.catalog.entries import Entry, Kind, Origin
from slash_lsp.catalog.scan import Scan
from slash_lsp.catalog.shadowing import first_wins
from slash_lsp.catalog.walk import SKILL_FILE, Found
from slash_lsp.hosts.claude import AGENT, COMMANDS, ROOT, SKILLS
from slash_lsp.hosts.claude.body_checks import Context
from slash_lsp.hosts.claude.builtins import BUILTINS
from slash_lsp.hosts.claude.dialect import claude_dialect, skill_name
from slash_lsp.hosts.claude.plugins import Plugin, enabled_plugins
from slash_lsp.hosts.claude.settings import granted_rules, read_settings
from slash_lsp.prompts.dialect import Dialect


class ClaudeDiscovery(Discovery):
    def __init__(self, scan: Scan) -> None:
        super().__init__(scan)
        self._skill_folders: dict[str, bool] = {}
        self._user = scan.directory_from("CLAUDE_CONFIG_DIR", os.path.join(scan.home, ROOT))
        self._settings = read_settings(scan, self._user)
        self._granted = granted_rules(self._settings)

    def sources(self) -> Iterator[Source]:
        scan, user = self.scan, self._user
        projects = (
            path for path in scan.upwards(scan.repository_root(scan.cwd)) if path != scan.home
        )
        roots = [("user", user), *(("project", os.path.join(path, ROOT)) for path in projects)]
        for folder in (SKILLS, COMMANDS):
            for level, root in roots:
                yield from folder.sources(root, self._origin(folder.kind, level))
        for plugin in enabled_plugins(scan, user, self._settings):
            yield from self._plugin_sources(plugin)

    def load(self, source: Source, found: Found) -> Iterator[Entry]:
        origin, folders = source.origin, found.parts[:-1]
        name = origin.prefix + ":".join(found.parts)
        if origin.kind == "skill":
            yield _skill(found, origin, self._dialect(origin))
        elif not folders or not self._is_skill_folder(os.path.dirname(found.path)):
            yield found.entry(name, origin, self._dialect(origin))
        elif found.parts[-1] == "SKILL":
            origin = origin._replace(kind="skill")
            yield found.entry(origin.prefix + ":".join(folders), origin, self._dialect(origin))
        else:
            reason = "The SKILL.md beside it makes it a skill's file."
            yield found.entry(name, origin, self._dialect(origin)).not_loaded(
                reason, deliberate=True
            )

    def resolve(self, entries: list[Entry]) -> list[Entry]:
        # The order is the precedence: any skill of the user's, any command, then the plugins'.
        entries.sort(key=lambda entry: 2 if entry.origin.package else entry.origin.kind != "skill")
        return [*first_wins(_loaded_once(entries), _rule), *BUILTINS]

    def _dialect(self, origin: Origin) -> Dialect:
        return claude_dialect(Context(origin.kind == "skill", bool(origin.package), self._granted))

    def _is_skill_folder(self, directory: str) -> bool:
        if directory not in self._skill_folders:
            names = (child.name for child in self.scan.children(directory))
            self._skill_folders[directory] = SKILL_FILE in names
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

    def _plugin_sources(self, plugin: Plugin) -> Iterator[Source]:
        def origin(kind: Kind, directory: str) -> Origin:
            plain = self._origin(kind, plugin.level)
            return plain._replace(
                provider="claude-plugins",
                source=f"via plugin {plugin.name}",
                directory=directory,
                variables={**plain.variables, "CLAUDE_PLUGIN_ROOT": plugin.directory},
                prefix=f"{plugin.name}:",
                is_installed=True,
                package=plugin.name,
            )

        for directory in plugin.skills:
            # A manifest may name a skill's own folder.
            yield Source(origin("skill", directory), SKILLS.layout._replace(depths=range(2)))
        for path in plugin.commands:
            if path.endswith(COMMANDS.layout.ending):
                yield Source(origin("file", os.path.dirname(path)), file=path)
            else:
                yield Source(origin("file", path), COMMANDS.layout)


def _skill(found: Found, origin: Origin, dialect: Dialect) -> Entry:
    folder, declared = found.parts[-1], found.file.fact(skill_name)
    names = [folder, declared]
    if origin.prefix:
        names = [origin.prefix + (declared or folder), origin.prefix + folder, declared or folder]
    name, *aliases = dict.fromkeys(filter(None, names))
    return found.entry(name, origin, dialect, *aliases)


def _loaded_once(entries: list[Entry]) -> Iterator[Entry]:
    first_paths: dict[object, str | None] = {}
    for entry in entries:
        if entry.status != "active" or entry.file not in first_paths:
            if entry.status == "active":
                first_paths[entry.file] = entry.path
            yield entry
        elif first_paths[entry.file] != entry.path:
            yield entry.not_loaded(
                f"It is the same file as {first_paths[entry.file]}.", deliberate=True
            )


def _rule(winner: Entry, loser: Entry) -> str:
    if loser.origin.package:
        return f"{AGENT} ranks a plugin's command below others of its name."
    if winner.origin.separator != loser.origin.separator:
        return f"{AGENT} ranks `skills` above `commands`."
    if winner.origin.level != loser.origin.level:
        return f"{AGENT} ranks user above project."
    return f"{AGENT} takes the one nearest to the working directory."
