"""The three plugin registries: Claude Code's, the user's and the project's."""

import os
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from slash_lsp.base.problems import Problem, quoted
from slash_lsp.catalog.config_files import key_span, read_config, table_at, tables
from slash_lsp.catalog.manifests import path_inside
from slash_lsp.catalog.scan import Scan
from slash_lsp.formats import javascript
from slash_lsp.hosts.shared.omp_family.folders import CLAUDE_MANIFESTS

VALID_LEVELS = ("user", "project", "native")
_REGISTRY = os.path.join("plugins", "installed_plugins.json")


class Plugin(NamedTuple):
    id: str
    directory: str
    level: str
    project: str = ""
    """The project that it was installed for."""

    @property
    def name(self) -> str:
        return self.id.rpartition("@")[0]


class _NullEntry(Exception):
    """A `null` entry in a registry. The host's loader crashes on one, and loses every plugin."""


def nearest_project(scan: Scan, marker: str) -> str | None:
    """Return the nearest directory upward that holds `marker`, stopping short of home."""
    for directory in scan.upwards(None):
        if directory == scan.home:
            break
        if scan.exists(os.path.join(directory, marker)):
            return directory
    return None


def published_plugins(scan: Scan, directory: str) -> Iterator[tuple[str, str]]:
    """Yield the name and folder of each Claude Code plugin that a directory lists, or is."""
    # Claude Code's own view of the package reports the faults of these files.
    quiet = scan.for_another_host()
    marketplace, manifest = (os.path.join(directory, *n.split("/")) for n in CLAUDE_MANIFESTS)
    listing = read_config(quiet, marketplace)
    base = table_at(listing, "metadata").get("pluginRoot")
    for entry in tables(listing.get("plugins")):
        name, source = entry.get("name"), entry.get("source")
        if isinstance(name, str) and isinstance(source, str):
            is_bare = isinstance(base, str) and not source.startswith(".")
            folder = path_inside(directory, f"{base}/{source}" if is_bare else source)
            if folder and scan.exists(folder):
                scan.packages.add(folder)
                yield name, folder
    if directory not in scan.packages and scan.exists(manifest):
        scan.packages.add(directory)
        name = read_config(quiet, manifest).get("name")
        yield name if name and isinstance(name, str) else os.path.basename(directory), directory


class Registries(NamedTuple):
    scan: Scan
    agent: str
    scope_levels: Mapping[str, str] = {}
    """The scopes that count as another level."""

    def installed(
        self,
        claude_root: str,
        user_root: str,
        project_root: str | None,
        takes_from_claude: Callable[[Plugin], bool] = lambda plugin: True,
    ) -> list[Plugin]:
        """Return the installed plugins, strongest first."""
        try:
            borrowed, own = self._read(claude_root), self._read(user_root)
            listed = self._read(project_root, "project") if project_root else {}
        except _NullEntry:
            return []
        plugins = [
            plugin
            for entries in borrowed.values()
            for plugin in entries
            if plugin.id not in own and takes_from_claude(plugin)
        ]
        for entries in own.values():
            first_of_each: dict[str, Plugin] = {}
            for plugin in entries:
                first_of_each.setdefault(plugin.directory, plugin)
            plugins += first_of_each.values()
        project = [plugin for entries in listed.values() for plugin in entries]
        return project + [plugin for plugin in plugins if not listed.get(plugin.id)]

    def _read(self, root: str, level: str | None = None) -> dict[str, list[Plugin]]:
        """Return the enabled entries of each id that has any entries."""
        path = os.path.join(root, _REGISTRY)
        ignored = f"{self.agent} ignores it, so its plugins' commands are missing."
        registry = read_config(self.scan, path, code="plugin-registry", effect=ignored)
        if not self.scan.read(path) or path in self.scan.problems:
            return {}
        version, plugins = registry.get("version"), registry.get("plugins")
        if type(version) not in (int, float) or not isinstance(plugins, dict):
            key = "plugins" if type(version) in (int, float) else "version"
            message = f"A registry needs a numeric `version` and a `plugins` object. {ignored}"
            self._report(path, key, message)
            return {}
        found = {}
        for id_, entries in plugins.items():
            skips = f"{self.agent} skips {quoted(id_)}."
            if "@" not in id_:
                self._report(path, id_, f"{skips} Name it `<plugin>@<marketplace>`.")
            elif not isinstance(entries, list) or not entries:
                self._report(path, id_, f"{skips} Give it a list of installations.")
            else:
                found[id_] = list(self._installations(path, id_, entries, level))
        return found

    def _installations(
        self, path: str, id_: str, entries: list[object], level: str | None
    ) -> Iterator[Plugin]:
        agent, name = self.agent, quoted(id_)
        for entry in entries:
            if entry is None:
                message = f"{name} has a null entry, so {agent} loads no plugin at all. Remove it."
                self._report(path, id_, message)
                raise _NullEntry
            location = entry.get("installPath") if isinstance(entry, dict) else None
            if not isinstance(entry, dict) or not isinstance(location, str) or not location:
                message = f"{agent} skips an entry of {name}. Give it an `installPath`."
                self._report(path, id_, message)
            elif entry.get("enabled") is not False:
                scope = level or javascript.to_string(entry.get("scope") or "user")
                project = javascript.to_string(entry.get("projectPath") or "")
                scope = self.scope_levels.get(scope, scope)
                plugin = Plugin(id_, self.scan.absolute(location), scope, project)
                if fault := self._fault(plugin, location):
                    self._report(path, id_, fault)
                yield plugin

    def _fault(self, plugin: Plugin, location: str) -> str | None:
        name = quoted(plugin.id)
        if not self.scan.exists(plugin.directory):
            is_in_home = location[0] == "~"
            advice = f"{self.agent} does not expand `~`." if is_in_home else "Install it again."
            return f"{name} gives no commands: {location} does not exist. {advice}"
        commands = os.path.join(plugin.directory, "commands")
        if plugin.level not in VALID_LEVELS and self.scan.exists(commands):
            return (
                f"{self.agent} drops the commands of {name}, whose scope is "
                f"{quoted(plugin.level)}. Install it for the user or the project."
            )
        return None

    def _report(self, path: str, key: str, message: str) -> None:
        self.scan.report(path, Problem("plugin-registry", key_span(self.scan, path, key), message))
