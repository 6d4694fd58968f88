"""The three plugin registries that xcsh reads."""

import os
from collections.abc import Iterator
from typing import NamedTuple

from slash_lsp.base.problems import Problem, quoted
from slash_lsp.catalog.config_files import key_span, read_config
from slash_lsp.catalog.scan import Scan
from slash_lsp.formats import javascript

VALID_LEVELS = ("user", "project", "native")
_REGISTRY = os.path.join("plugins", "installed_plugins.json")
_IGNORED = "xcsh ignores it, so its plugins' commands are missing."


class Plugin(NamedTuple):
    id: str
    directory: str
    level: str

    @property
    def name(self) -> str:
        return self.id.rpartition("@")[0]


class _NullEntry(Exception):
    """A `null` entry in a registry. xcsh's loader crashes on one, and loses every plugin."""


def installed_plugins(scan: Scan, user_root: str) -> list[Plugin]:
    """Return the installed plugins, strongest first."""
    try:
        listed = _registry(scan, os.path.join(scan.home, ".claude"))
        plugins = [plugin for entries in listed.values() for plugin in entries]
        own = _registry(scan, user_root)
        plugins = [plugin for plugin in plugins if plugin.id not in own]
        for entries in own.values():
            first_of_each: dict[str, Plugin] = {}
            for plugin in entries:
                first_of_each.setdefault(plugin.directory, plugin)
            plugins += first_of_each.values()
        project_root = _project_root(scan)
        listed = _registry(scan, project_root, "project") if project_root else {}
    except _NullEntry:
        return []
    project = [plugin for entries in listed.values() for plugin in entries]
    return project + [plugin for plugin in plugins if not listed.get(plugin.id)]


def _project_root(scan: Scan) -> str | None:
    for directory in scan.upwards(None):
        if directory == scan.home:
            break
        if scan.exists(root := os.path.join(directory, ".xcsh")):
            return root
    return None


def _registry(scan: Scan, root: str, level: str | None = None) -> dict[str, list[Plugin]]:
    """Return the enabled entries of each id that has any entries."""
    path = os.path.join(root, _REGISTRY)
    registry = read_config(scan, path, code="plugin-registry", effect=f"{_IGNORED}")
    if not scan.read(path) or path in scan.problems:
        return {}
    version, plugins = registry.get("version"), registry.get("plugins")
    if type(version) not in (int, float) or not isinstance(plugins, dict):
        key = "plugins" if type(version) in (int, float) else "version"
        _report(
            scan,
            path,
            key,
            f"A registry needs a numeric `version` and a `plugins` object. {_IGNORED}",
        )
        return {}
    found = {}
    for id_, entries in plugins.items():
        if "@" not in id_:
            _report(scan, path, id_, f"xcsh skips {quoted(id_)}. Name it `<plugin>@<marketplace>`.")
        elif not isinstance(entries, list) or not entries:
            _report(scan, path, id_, f"xcsh skips {quoted(id_)}. Give it a list of installations.")
        else:
            found[id_] = list(_installations(scan, path, id_, entries, level))
    return found


def _installations(
    scan: Scan, path: str, id_: str, entries: list[object], level: str | None
) -> Iterator[Plugin]:
    for entry in entries:
        if entry is None:
            _report(
                scan,
                path,
                id_,
                f"{quoted(id_)} has a null entry, so xcsh loads no plugin at all. Remove it.",
            )
            raise _NullEntry
        location = entry.get("installPath") if isinstance(entry, dict) else None
        if not isinstance(entry, dict) or not isinstance(location, str) or not location:
            _report(
                scan, path, id_, f"xcsh skips an entry of {quoted(id_)}. Give it an `installPath`."
            )
        elif entry.get("enabled") is not False:
            scope = level or javascript.to_string(entry.get("scope") or "user")
            plugin = Plugin(id_, scan.absolute(location), scope)
            if not scan.exists(plugin.directory):
                advice = "xcsh does not expand `~`." if location[0] == "~" else "Install it again."
                _report(
                    scan,
                    path,
                    id_,
                    f"{quoted(id_)} gives no commands: {location} does not exist. {advice}",
                )
            elif scope not in VALID_LEVELS and scan.exists(
                os.path.join(plugin.directory, "commands")
            ):
                message = (
                    f"xcsh drops the commands of {quoted(id_)}, whose scope is {quoted(scope)}."
                )
                _report(scan, path, id_, f"{message} Install it for the user or the project.")
            yield plugin


def _report(scan: Scan, path: str, key: str, message: str) -> None:
    scan.report(path, Problem("plugin-registry", key_span(scan, path, key), message))
