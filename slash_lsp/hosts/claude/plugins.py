"""Claude Code's plugins. One loader reads them, whether installed or in their repository."""

import os
import re
from collections.abc import Iterator
from typing import Any

from slash_lsp.base.problems import Problem, quoted
from slash_lsp.catalog.config_files import key_span, read_config, table_at, tables
from slash_lsp.catalog.manifests import Manifest
from slash_lsp.catalog.package import Package
from slash_lsp.catalog.scan import Scan, is_within
from slash_lsp.formats import javascript
from slash_lsp.hosts.claude import AGENT, MANIFEST, MARKETPLACE, manifests
from slash_lsp.hosts.claude.hooks import with_hooks
from slash_lsp.hosts.claude.settings import merged

_NO_PLUGINS = f"{AGENT} loads no plugin from it."
_ENTRY_COMPONENTS = ("commands", "skills", "agents", "hooks")


def published_plugins(scan: Scan, directory: str) -> Iterator[Package]:
    """Find the plugins that a directory's marketplace lists, and the one that it is."""
    marketplace = manifests.read_marketplace(scan, directory)
    for entry in manifests.entries(marketplace):
        manifests.check_entry(entry)
        if source := manifests.source_directory(marketplace, entry):
            plugin = _read_plugin(scan, source, entry, is_published=True)
            manifests.check_dependencies(plugin.manifest, marketplace)
            manifests.check_version(plugin.manifest, entry)
            scan.packages.add(source)
            failure = plugin.failure or plugin.manifest.failure or marketplace.failure
            yield plugin._replace(failure=failure)
    if directory not in scan.packages and scan.exists(os.path.join(directory, MANIFEST)):
        scan.packages.add(directory)
        yield _read_plugin(scan, directory, None, is_published=True)


def enabled_plugins(scan: Scan, root: str, settings: list[dict[str, Any]]) -> Iterator[Package]:
    registry_path = os.path.join(root, "installed_plugins.json")
    registry = read_config(scan, registry_path, code="plugin-registry", effect=_NO_PLUGINS)
    installed = table_at(registry, "plugins")
    enabled = merged(settings, "enabledPlugins")
    for id_ in filter(enabled.get, {**installed, **enabled}):
        name, _, marketplace = id_.rpartition("@")
        record = next((row for row in tables(installed.get(id_)) if _applies_here(scan, row)), {})
        entry, local_source = _listing(scan, root, name, marketplace)
        # A plugin from a local marketplace runs from there, even if it was never installed.
        location = local_source or record.get("installPath")
        if isinstance(location, str) and scan.exists(directory := scan.absolute(location)):
            level = "project" if record.get("projectPath") else "user"
            plugin = _read_plugin(scan, directory, entry, name, is_published=False)
            yield plugin._replace(level=level, installed_as=id_)
        elif record:
            message = (
                f"{quoted(id_)} gives no commands: its folder does not exist. Install it again."
            )
            span = key_span(scan, registry_path, id_)
            scan.report(registry_path, Problem("plugin-registry", span, message))


def _applies_here(scan: Scan, record: dict[str, Any]) -> bool:
    project = record.get("projectPath")
    return not isinstance(project, str) or is_within(scan.cwd, scan.absolute(project))


def _listing(scan: Scan, root: str, name: str, market: str) -> tuple[Manifest | None, str | None]:
    """Return an installed plugin's entry, and its folder if the marketplace is a local one."""
    known = table_at(read_config(scan, os.path.join(root, "known_marketplaces.json")), market)
    is_local = table_at(known, "source").get("source") == "directory"
    base = (is_local and table_at(known, "source").get("path")) or known.get("installLocation")
    if not isinstance(base, str):
        return None, None
    path = os.path.join(scan.absolute(base), MARKETPLACE)
    marketplace = Manifest(scan, path, manifests.PLUGIN_FAILS, is_published=False)
    entry = next((e for e in manifests.entries(marketplace) if e.values.get("name") == name), None)
    return entry, manifests.source_directory(marketplace, entry) if entry and is_local else None


def _read_plugin(
    scan: Scan, directory: str, entry: Manifest | None, name: str = "", *, is_published: bool
) -> Package:
    manifest = manifests.read_manifest(scan, directory, is_published=is_published)
    listed = entry.values if entry else {}
    stands_alone = listed.get("strict") is False and listed.keys() & _ENTRY_COMPONENTS
    if entry and manifest.exists and stands_alone:
        cause = "With `strict` false, an entry that lists components conflicts with `plugin.json`."
        entry.fail(("strict",), f"{cause} Remove `strict`, or one of the two.")
    names = (manifest.values.get("name"), listed.get("name"), name, os.path.basename(directory))
    name = next(name for name in names if name and isinstance(name, str))
    failure = manifest.failure or (entry.failure if entry else None)
    plugin = Package(name, directory, manifest, failure, entry)
    for declaration in plugin.declarations:
        manifests.report_skipped_components(declaration, directory)
    return with_hooks(plugin)


def plugin_variables(plugin: Package, root: str, user_settings: dict[str, Any]) -> dict[str, str]:
    """Return the values that Claude Code puts into a plugin's commands and skills.

    `root` is the folder of installed plugins. A project's settings give no options.
    """
    variables = {"CLAUDE_PLUGIN_ROOT": plugin.directory}
    declared = table_at(plugin.manifest.values, "userConfig")
    options = {key: table_at(option).get("default") for key, option in declared.items()}
    if plugin.installed_as:
        folder = re.sub(r"[^A-Za-z0-9_-]", "-", plugin.installed_as)
        variables["CLAUDE_PLUGIN_DATA"] = os.path.join(root, "data", folder)
        options |= table_at(user_settings, "pluginConfigs", plugin.installed_as, "options")
    for key, value in options.items():
        if table_at(declared, key).get("sensitive") is True:
            value = f"[sensitive option '{key}' not available in skill content]"
        if value is not None:
            text = str(value) if type(value) is int else javascript.to_string(value)
            variables[f"user_config.{key}"] = text
    return variables
