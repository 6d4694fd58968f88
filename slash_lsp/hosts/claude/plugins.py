"""Claude Code's plugins. One loader reads them, whether installed or in their repository."""

import os
from collections.abc import Iterator
from typing import Any, NamedTuple

from slash_lsp.base.problems import Problem, quoted
from slash_lsp.catalog.config_files import key_span, read_config, table_at, tables
from slash_lsp.catalog.manifests import Manifest
from slash_lsp.catalog.scan import Scan, is_within
from slash_lsp.hosts.claude import AGENT, MANIFEST, MARKETPLACE, manifests

_NO_PLUGINS = f"{AGENT} loads no plugin from it."
_ENTRY_COMPONENTS = ("commands", "skills", "agents", "hooks")


class Plugin(NamedTuple):
    name: str
    level: str
    directory: str
    manifest: Manifest
    entry: Manifest | None
    """Its marketplace's entry for it."""
    is_marketplace_root: bool
    failure: str | None
    """Why nothing in it loads, if so."""
    installed_as: str | None = None
    """Its `name@marketplace`, if it is installed."""

    @property
    def declarations(self) -> list[Manifest]:
        return [self.manifest, *filter(None, [self.entry])]


def published_plugins(scan: Scan, directory: str) -> Iterator[Plugin]:
    """Find the plugins that a directory's marketplace lists, and the one that it is."""
    marketplace = manifests.read_marketplace(scan, directory, is_published=True)
    for entry in manifests.entries(marketplace):
        manifests.check_entry(entry)
        if source := manifests.source_directory(marketplace, entry):
            plugin = _read_plugin(scan, source, entry, "user", is_published=True)
            manifests.check_dependencies(plugin.manifest, marketplace)
            scan.packages.add(source)
            failure = plugin.failure or plugin.manifest.failure or marketplace.failure
            yield plugin._replace(failure=failure)
    if directory not in scan.packages and scan.exists(os.path.join(directory, MANIFEST)):
        scan.packages.add(directory)
        yield _read_plugin(scan, directory, None, "user", is_published=True)


def enabled_plugins(scan: Scan, root: str, settings: list[dict[str, Any]]) -> Iterator[Plugin]:
    registry_path = os.path.join(root, "installed_plugins.json")
    registry = read_config(scan, registry_path, code="plugin-registry", effect=_NO_PLUGINS)
    installed = table_at(registry, "plugins")
    enabled = {
        id_: on for values in settings for id_, on in table_at(values, "enabledPlugins").items()
    }
    for id_ in filter(enabled.get, {**installed, **enabled}):
        name, _, marketplace = id_.rpartition("@")
        record = next((row for row in tables(installed.get(id_)) if _applies_here(scan, row)), {})
        entry, local_source = _listing(scan, root, name, marketplace)
        # A plugin from a local marketplace runs from there, even if it was never installed.
        location = local_source or record.get("installPath")
        if isinstance(location, str) and scan.exists(directory := scan.absolute(location)):
            level = "project" if record.get("projectPath") else "user"
            plugin = _read_plugin(scan, directory, entry, level, name, is_published=False)
            yield plugin._replace(installed_as=id_)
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
    path = os.path.normpath(os.path.join(scan.absolute(base), MARKETPLACE))
    marketplace = Manifest(scan, path, manifests.PLUGIN_FAILS, is_published=False)
    entry = next((e for e in manifests.entries(marketplace) if e.values.get("name") == name), None)
    return entry, manifests.source_directory(marketplace, entry) if entry and is_local else None


def _read_plugin(
    scan: Scan,
    directory: str,
    entry: Manifest | None,
    level: str,
    name: str = "",
    *,
    is_published: bool,
) -> Plugin:
    manifest = manifests.read_manifest(scan, directory, is_published=is_published)
    listed = entry.values if entry else {}
    if (
        entry
        and manifest.exists
        and listed.get("strict") is False
        and listed.keys() & _ENTRY_COMPONENTS
    ):
        cause = "With `strict` false, an entry that lists components conflicts with `plugin.json`."
        entry.fail(("strict",), f"{cause} Remove `strict`, or one of the two.")
    names = (manifest.values.get("name"), listed.get("name"), name, os.path.basename(directory))
    plugin = Plugin(
        next(name for name in names if name and isinstance(name, str)),
        level,
        directory,
        manifest,
        entry,
        is_marketplace_root=listed.get("source") in (".", "./"),
        failure=manifest.failure or (entry.failure if entry else None),
    )
    for declaration in plugin.declarations:
        manifests.report_skipped_components(declaration, directory)
    return plugin
