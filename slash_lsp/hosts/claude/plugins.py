"""Claude Code's installed plugins."""

import os
from collections.abc import Iterator
from typing import Any, NamedTuple

from slash_lsp.base.problems import Problem, quoted
from slash_lsp.catalog.config_files import key_span, read_config, strings, table_at, tables
from slash_lsp.catalog.scan import Scan, is_within

_EFFECT = "Claude Code loads no plugin from it."


class Plugin(NamedTuple):
    name: str
    level: str
    directory: str
    commands: list[str]
    """Folders, or single files."""
    skills: list[str]


def enabled_plugins(scan: Scan, user: str, settings: list[dict[str, Any]]) -> Iterator[Plugin]:
    root = scan.directory_from("CLAUDE_CODE_PLUGIN_CACHE_DIR", os.path.join(user, "plugins"))
    registry_path = os.path.join(root, "installed_plugins.json")
    registry = read_config(scan, registry_path, code="plugin-registry", effect=_EFFECT)
    enabled: dict[str, Any] = {}
    for values in settings:
        enabled |= table_at(values, "enabledPlugins")
    for id_, listed in table_at(registry, "plugins").items():
        name, _, marketplace = id_.rpartition("@")
        entries = [entry for entry in tables(listed) if _applies_here(scan, entry)]
        if not enabled.get(id_) or not entries:
            continue
        location = _source_folder(scan, root, name, marketplace) or entries[0].get("installPath")
        if isinstance(location, str) and scan.exists(directory := scan.absolute(location)):
            yield _plugin(
                scan, name, "project" if entries[0].get("projectPath") else "user", directory
            )
        else:
            message = (
                f"{quoted(id_)} gives no commands: its folder does not exist. Install it again."
            )
            scan.report(
                registry_path,
                Problem("plugin-registry", key_span(scan, registry_path, id_), message),
            )


def _applies_here(scan: Scan, entry: dict[str, Any]) -> bool:
    project = entry.get("projectPath")
    return not isinstance(project, str) or is_within(scan.cwd, scan.absolute(project))


def _source_folder(scan: Scan, root: str, name: str, marketplace: str) -> str | None:
    """A plugin from a marketplace in a local directory runs from there, not from its copy."""
    known = table_at(read_config(scan, os.path.join(root, "known_marketplaces.json")), marketplace)
    source = table_at(known, "source")
    base = source.get("path") or known.get("installLocation")
    if source.get("source") != "directory" or not isinstance(base, str):
        return None
    manifest = read_config(
        scan, os.path.join(scan.absolute(base), ".claude-plugin", "marketplace.json")
    )
    folders = (
        item.get("source") for item in tables(manifest.get("plugins")) if item.get("name") == name
    )
    return next((os.path.join(base, folder) for folder in folders if isinstance(folder, str)), None)


def _plugin(scan: Scan, name: str, level: str, directory: str) -> Plugin:
    manifest = read_config(scan, os.path.join(directory, ".claude-plugin", "plugin.json"))

    def listed(key: str) -> list[str]:
        value = manifest.get(key)
        return strings([value] if isinstance(value, str) else value)

    def paths(names: list[str]) -> list[str]:
        return list(dict.fromkeys(os.path.normpath(os.path.join(directory, n)) for n in names))

    # Listed commands replace the usual folder, but listed skills add to theirs.
    commands, skills = listed("commands") or ["commands"], ["skills", *listed("skills")]
    return Plugin(name, level, directory, paths(commands), paths(skills))
