"""Codex's plugins. One loader reads them, whether installed or in their repository."""

import os
import re
from collections.abc import Iterator, Sequence
from typing import Any

from slash_lsp.base.problems import quoted
from slash_lsp.catalog.config_files import table_at
from slash_lsp.catalog.discovery import Source
from slash_lsp.catalog.ignore import ignoring_line
from slash_lsp.catalog.manifests import (
    LIST,
    OBJECT,
    TEXT,
    Manifest,
    Shape,
    first_missing,
    matching,
    path_inside,
)
from slash_lsp.catalog.package import Package
from slash_lsp.catalog.scan import Scan
from slash_lsp.catalog.walk import SKILL_FILE, Layout
from slash_lsp.formats.json import JsonPath
from slash_lsp.hosts.codex import (
    AGENT,
    HOST,
    MANIFESTS,
    MARKETPLACES,
    OWN_SKILLS,
    PORTABLE_MANIFEST,
    PORTABLE_SCHEMA,
)
from slash_lsp.hosts.codex.dialect import CONVERTED_PREFIX

_PLUGIN_FAILS = f"{AGENT} cannot install this plugin."
_MARKETPLACE_FAILS = f"{AGENT} refuses the whole marketplace."
_COMMANDS = Layout(AGENT, finds_near_misses=False)
# Under an Agent Plugins manifest there are only skills, exactly one folder down.
PORTABLE_LAYOUT = OWN_SKILLS.layout._replace(depths=range(1, 2))
_SHAPES: dict[str, Shape] = {
    "name": matching(r"[A-Za-z0-9._-]*", "a name of letters, digits, `.`, `_` and `-`"),
    "version": matching(r"[A-Za-z0-9.+_-]+", "a string such as `1.0.0`"),
    "description": TEXT,
    "keywords": LIST,
    "interface": OBJECT,
    "apps": TEXT,
}
_POLICIES = {
    "installation": matching(
        "AVAILABLE|NOT_AVAILABLE|INSTALLED_BY_DEFAULT",
        "AVAILABLE, NOT_AVAILABLE or INSTALLED_BY_DEFAULT",
    ),
    "authentication": matching("ON_INSTALL|ON_USE", "ON_INSTALL or ON_USE"),
}


def published_plugins(scan: Scan, directory: str) -> Iterator[Package]:
    """Find the plugins that a directory's marketplace lists, and the one that it is."""
    marketplace = _first_of(scan, directory, MARKETPLACES, _MARKETPLACE_FAILS, is_published=True)
    listed = set()
    for entry in _entries(marketplace) if marketplace.exists else ():
        if source := _source_directory(entry, directory):
            scan.packages.add(source)
            plugin = _read_plugin(scan, source, entry, is_published=True)
            listed.add(plugin.name)
            yield plugin._replace(failure=plugin.failure or marketplace.failure)
    if directory not in scan.packages and _has_manifest(scan, directory):
        plugin = _read_plugin(scan, directory, None, is_published=True)
        # Under that name the listed plugin is installed, of which this is another edition.
        if plugin.name not in listed:
            scan.packages.add(directory)
            yield plugin


def enabled_plugins(scan: Scan, home: str, config: dict[str, Any]) -> Iterator[Package]:
    for id_, settings in table_at(config, "plugins").items():
        name, _, marketplace = id_.rpartition("@")
        cache = os.path.join(home, "plugins", "cache", marketplace, name)
        if table_at(settings).get("enabled") is False or not scan.exists(cache):
            continue
        versions = [child.name for child in scan.children(cache) if child.is_directory]
        versions.sort(key=lambda v: [int(n) for n in re.findall(r"\d{1,9}", v)], reverse=True)
        directory = os.path.join(cache, next(iter(versions), ""))
        if _has_manifest(scan, directory):
            yield _read_plugin(scan, directory, None, is_published=False)


def _manifest_names(scan: Scan, directory: str) -> Sequence[str]:
    portable = scan.read(os.path.join(directory, PORTABLE_MANIFEST))
    return (PORTABLE_MANIFEST,) if portable and PORTABLE_SCHEMA in portable.text else MANIFESTS


def _has_manifest(scan: Scan, directory: str) -> bool:
    names = _manifest_names(scan, directory)
    return any(scan.exists(os.path.join(directory, name)) for name in names)


def _first_of(
    scan: Scan, directory: str, names: Sequence[str], effect: str, *, is_published: bool
) -> Manifest:
    paths = [os.path.normpath(os.path.join(directory, name)) for name in names]
    path = next(filter(scan.exists, paths), paths[0])
    manifest = Manifest(scan, path, effect, is_published=is_published)
    manifest.refuse_byte_order_mark()
    # Codex reads null as absent.
    manifest.values = {key: value for key, value in manifest.values.items() if value is not None}
    return manifest


def _entries(marketplace: Manifest) -> list[Manifest]:
    """Check a marketplace and return its entries. One malformed entry stops them all."""
    name = matching(r"[A-Za-z0-9_-]+", "a name of letters, digits, `_` and `-`")
    if marketplace.values or not marketplace.failure:
        marketplace.require({"name": name, "plugins": LIST})
    entries: dict[str, Manifest] = {}
    for keys, values in marketplace.items("plugins"):
        entry = marketplace.part(_MARKETPLACE_FAILS, *keys)
        entry.require({"name": TEXT, "source": (lambda _: True, "")})
        entry.allow({"category": TEXT})
        parts = [entry]
        if table_at(values, "policy"):
            parts.append(entry.part(_MARKETPLACE_FAILS, "policy"))
            parts[-1].allow(_POLICIES)
        marketplace.failure = marketplace.failure or entry.failure or parts[-1].failure
        is_usable = isinstance(entry.values.get("name"), str) and "source" in entry.values
        if is_usable and table_at(values, "policy").get("installation") != "NOT_AVAILABLE":
            entries.setdefault(values["name"], marketplace.part(_PLUGIN_FAILS, *keys))
    return list(entries.values())


def _source_directory(entry: Manifest, root: str) -> str | None:
    """Return the folder that an entry names; None if it is remote, or at fault."""
    keys: JsonPath = ("source",)
    source = entry.values["source"]
    if isinstance(source, dict):
        if "source" not in source:
            entry.fail(keys, 'A source object needs a type, such as `"source": "local"`.')
        if source.get("source") != "local":
            return None
        keys, source = ("source", "path"), source.get("path")
    directory = path_inside(root, source) if isinstance(source, str) else None
    if not directory or ".." in source.split("/"):
        entry.fail(keys, "A source must be a path inside the marketplace, without `..`.")
        return None
    if source != "." and not source.startswith("./"):
        entry.fail(keys, "A source must start with `./`.", f"./{source}")
    if not entry.scan.exists(directory):
        entry.fail(
            keys, f"There is no folder {quoted(first_missing(entry.scan, root, source), 80)}."
        )
        return None
    return directory


def _read_plugin(
    scan: Scan, directory: str, entry: Manifest | None, *, is_published: bool
) -> Package:
    names = _manifest_names(scan, directory)
    manifest = _first_of(scan, directory, names, _PLUGIN_FAILS, is_published=is_published)
    manifest.allow(_SHAPES)
    declared = manifest.values.get("name")
    if entry and declared and declared != entry.values["name"] and not manifest.failure:
        cause = f"This must be {quoted(entry.values['name'], 500)}, as in the marketplace."
        manifest.fail(("name",), cause, entry.values["name"])
    if entry and not manifest.exists:
        if not entry.values.keys() & {"description", "skills"}:
            entry.fail(("name",), f"This plugin has no `{MANIFESTS[0]}`.")
        manifest, declared = entry, entry.values["name"]
    # Without a name it goes by its folder in the cache, which is named after its version.
    folder = (
        (manifest.values.get("version") or "local") if is_published else os.path.basename(directory)
    )
    name = str(declared or folder)
    failure = manifest.failure or (entry.failure if entry else None)
    return Package(name, directory, manifest, failure, entry)


def plugin_sources(plugin: Package) -> Iterator[Source]:
    """Say where a plugin's skills are, and the commands that Codex turns into skills."""
    origin, layout = plugin.origin(HOST.origin(OWN_SKILLS, plugin.level)), OWN_SKILLS.layout
    if plugin.manifest.path == os.path.normpath(os.path.join(plugin.directory, PORTABLE_MANIFEST)):
        origin = origin._replace(directory=os.path.join(plugin.directory, OWN_SKILLS.name))
        yield Source(origin, PORTABLE_LAYOUT)
        return
    for path in _listed_paths(plugin, OWN_SKILLS.name):
        yield Source(origin._replace(directory=path), layout)
    # What Codex runs is its own copy, so there is nothing here to check or to rename.
    origin = origin._replace(prefix=origin.prefix + CONVERTED_PREFIX, is_installed=True)
    for path in _listed_paths(plugin, "commands"):
        if path.endswith(_COMMANDS.ending):
            yield Source(origin, file=path)
        else:
            yield Source(origin._replace(directory=path), _COMMANDS)


def _listed_paths(plugin: Package, key: str) -> list[str]:
    """Return the valid paths under a key, which replace the usual folder even if missing."""
    manifest, directory, paths = plugin.manifest, plugin.directory, []
    for keys, item in manifest.items(key):
        if not isinstance(item, str):
            continue
        path = path_inside(directory, item)
        if not path or path == directory or ".." in item.split("/") or not item.startswith("./"):
            is_fixable = path and path != directory and ".." not in item
            message = f"{AGENT} ignores this. A path must start with `./` and name a folder inside."
            manifest.warn(keys, message, f"./{item}" if is_fixable else None)
            continue
        # Generated manifests name the usual folder whether or not it exists, which loses nothing.
        is_lost = not manifest.scan.exists(path) and path != os.path.join(directory, key)
        if is_lost and not _is_built(plugin, path):
            missing = quoted(first_missing(manifest.scan, directory, item), 80)
            message = f"{missing} does not exist, so {AGENT} loads nothing from it."
            manifest.warn(keys, message)
        paths.append(path)
    return paths or [os.path.join(directory, key)]


def _is_built(plugin: Package, path: str) -> bool:
    """Whether git ignores a path that npm packs. A plugin that comes from git would lack it."""
    scan, directory = plugin.manifest.scan, plugin.directory
    npm = plugin.manifest.is_published and scan.read(os.path.join(directory, "package.json"))
    top = os.path.relpath(path, directory).partition(os.sep)[0]
    if not npm or not re.search(rf'"(?:\./)?{re.escape(top)}[/"]', npm.text):
        return False
    verdict = ignoring_line(scan, directory, os.path.join(path, SKILL_FILE))
    return bool(verdict and os.path.basename(verdict.path) == ".gitignore")
