"""What Claude Code requires of `plugin.json` and `marketplace.json`."""

import os
import posixpath
from collections.abc import Iterator
from typing import Any

from slash_lsp.base.problems import quoted
from slash_lsp.base.text import is_one_slip_from
from slash_lsp.catalog.config_files import table_at, tables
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
from slash_lsp.catalog.scan import Scan
from slash_lsp.formats.json import JsonPath
from slash_lsp.hosts.claude import AGENT, MANIFEST, MARKETPLACE

PLUGIN_FAILS = f"{AGENT} loads nothing from this plugin."
_MARKETPLACE_FAILS = f"{AGENT} refuses the whole marketplace."
_NAME = matching(r"[^ ]+", "a name without spaces")
_NAMED: Shape = (lambda v: isinstance(table_at(v).get("name"), str), "an object with a `name`")
_SOURCE: Shape = (lambda value: isinstance(value, (str, dict)), "a path or an object")
_OPTIONS: Shape = (
    lambda value: isinstance(value, dict) and all(map(_is_option, value, value.values())),
    "an object whose keys have no hyphen, each with a `title` and a `description`",
)
_PLUGIN_SHAPES = {"version": TEXT, "dependencies": LIST, "userConfig": _OPTIONS, "settings": OBJECT}
_ENTRY_SHAPES: dict[str, Shape] = {
    **dict.fromkeys(("version", "description", "category", "repository", "license"), TEXT),
    "author": _NAMED,
    "keywords": LIST,
    "tags": LIST,
    "homepage": matching(r"[A-Za-z][\w+.-]*:.+", "a URL"),
    "strict": (lambda value: isinstance(value, bool), "true or false"),
}
# For each key that lists paths: the ending that they need.
_COMPONENTS = {
    **dict.fromkeys(("commands", "skills"), ""),
    "agents": ".md",
    "outputStyles": "",
    **dict.fromkeys(("hooks", "mcpServers", "lspServers"), ".json"),
}
_MAY_BE_INLINE = ("hooks", "mcpServers", "lspServers")
_REMOTE_SOURCES = {
    "github": "repo",
    **dict.fromkeys(("url", "git", "git-subdir"), "url"),
    **dict.fromkeys(("npm", "pip"), "package"),
}
_SAMPLED = 10
_MOVED = "Many sources lead nowhere: they count from the folder that holds `.claude-plugin`. "


def read_manifest(scan: Scan, directory: str, *, is_published: bool) -> Manifest:
    path = os.path.join(directory, MANIFEST)
    manifest = Manifest(scan, path, PLUGIN_FAILS, is_published=is_published)
    if manifest.exists and not manifest.failure:
        manifest.require({"name": _NAME})
        manifest.allow(_PLUGIN_SHAPES)
        _check_components(manifest)
    return manifest


def read_marketplace(scan: Scan, directory: str) -> Manifest:
    path = os.path.join(directory, MARKETPLACE)
    marketplace = Manifest(scan, path, _MARKETPLACE_FAILS, is_published=True)
    # Below the project, a file with none of a marketplace's keys is the project's own data.
    keys = marketplace.values.keys()
    is_foreign = directory != scan.cwd and keys and keys.isdisjoint(("name", "owner", "plugins"))
    if marketplace.exists and not marketplace.failure and not is_foreign:
        name = matching(r"[^ /]+", "a name without spaces or slashes")
        marketplace.require({"name": name, "owner": _NAMED, "plugins": LIST})
        marketplace.allow({"version": TEXT, "description": TEXT, "metadata": OBJECT})
        if not isinstance(table_at(marketplace.values, "metadata").get("version", ""), str):
            marketplace.fail(("metadata", "version"), "`version` must be a string.")
    return marketplace


def entries(marketplace: Manifest) -> Iterator[Manifest]:
    """Return a marketplace's entries, unchecked. Of those with one name, the first counts."""
    seen = set()
    listed = marketplace.values.get("plugins")
    for index in range(len(listed) if isinstance(listed, list) else 0):
        entry = marketplace.part(PLUGIN_FAILS, "plugins", index)
        name = entry.values.get("name")
        if isinstance(name, str) and name in seen:
            entry.warn(("name",), f"An earlier entry has this name, so {AGENT} ignores this one.")
        else:
            seen.add(str(name))
            yield entry


def check_entry(entry: Manifest) -> None:
    entry.require({"name": _NAME, "source": _SOURCE})
    entry.allow(_ENTRY_SHAPES)
    _check_components(entry)


def check_dependencies(manifest: Manifest, marketplace: Manifest) -> None:
    """Report the plugins that a manifest needs and its marketplace lacks."""
    if not (needed := list(manifest.items("dependencies"))):
        return
    listed = {str(entry.get("name")) for entry in tables(marketplace.values.get("plugins"))}
    for keys, name in needed:
        if isinstance(name, str) and "@" not in name and name not in listed:
            manifest.fail(keys, f"The marketplace has no plugin {quoted(name)}.")


def check_version(manifest: Manifest, entry: Manifest) -> None:
    own, listed = manifest.values.get("version"), entry.values.get("version")
    if own and isinstance(own, str) and isinstance(listed, str) and own != listed:
        cause = f"`plugin.json` has version {quoted(own)}, and {AGENT} ignores this one."
        entry.warn(("version",), f"{cause} Make them equal, or remove this.", own)


def source_directory(marketplace: Manifest, entry: Manifest) -> str | None:
    """Return the folder that an entry names; None if it is remote, or at fault."""
    source, root = entry.values.get("source"), os.path.dirname(os.path.dirname(marketplace.path))
    if isinstance(source, dict):
        _check_remote_source(entry, source)
    if not isinstance(source, str):
        return None
    base = table_at(marketplace.values, "metadata").get("pluginRoot")
    if isinstance(base, str) and source != "." and "/" not in source:
        source = posixpath.join("." if not base.startswith(".") else "", base, source)
    directory = path_inside(root, source)
    if not directory or ".." in source.split("/"):
        entry.fail(("source",), "A source must stay inside the marketplace, without `..`.")
        return None
    if source != "." and not source.startswith("./"):
        cause = "A source must start with `./`, unless it is a name under `metadata.pluginRoot`."
        entry.fail(("source",), cause, f"./{source}")
    if entry.scan.exists(directory):
        return directory
    meant = posixpath.normpath(posixpath.join(base, source)) if isinstance(base, str) else None
    if meant and (below := path_inside(root, meant)) and entry.scan.exists(below):
        cause = "`metadata.pluginRoot` applies only to a source without a slash."
        entry.fail(("source",), f"{cause} Write {quoted(f'./{meant}', 80)}.", f"./{meant}")
    else:
        missing = quoted(first_missing(entry.scan, root, source), 80)
        # The same first sentence makes them one finding.
        lead = _MOVED if _has_moved(marketplace, root) else ""
        entry.fail(("source",), f"{lead}There is no folder {missing}.")
    return None


def _has_moved(marketplace: Manifest, root: str) -> bool:
    """Whether most of a long list's first sources lead nowhere."""
    sources = (entry.get("source") for entry in tables(marketplace.values["plugins"][:_SAMPLED]))
    paths = filter(
        None, (path_inside(root, each) for each in map(str, sources) if each[:2] == "./")
    )
    return 2 * sum(not marketplace.scan.exists(path) for path in paths) > _SAMPLED


def _check_remote_source(entry: Manifest, source: dict[str, Any]) -> None:
    kind = source.get("source")
    if kind in ("local", "directory") or not isinstance(kind, str):
        path = source.get("path")
        cause = "A local source must be a string that starts with `./`."
        entry.fail(("source",), cause if isinstance(path, str) else "This source has no type.")
    elif (key := _REMOTE_SOURCES.get(kind)) and key not in source:
        entry.fail(("source",), f"A `{kind}` source needs a `{key}`.")
    elif not key and (meant := [name for name in _REMOTE_SOURCES if is_one_slip_from(kind, name)]):
        entry.fail(("source", "source"), f"There is no source type {quoted(kind)}.", meant[0])


def _is_option(key: str, option: object) -> bool:
    return "-" not in key and {"title", "description"} <= set(table_at(option))


def _check_components(manifest: Manifest) -> None:
    for key, ending in _COMPONENTS.items():
        if key == "commands" and isinstance(manifest.values.get(key), dict):
            _check_command_map(manifest)
            continue
        for keys, item in manifest.items(key):
            if isinstance(item, dict) and key in _MAY_BE_INLINE:
                _check_inline(manifest, keys, item)
            elif not isinstance(item, str):
                manifest.fail(keys, f"`{key}` must be a path or a list of paths.")
            elif not (key == "mcpServers" and item.endswith((".mcpb", ".dxt"))):
                _check_path(manifest, keys, item, ending)


def _check_path(manifest: Manifest, keys: JsonPath, path: str, ending: str) -> None:
    if not path.startswith("./") and (keys[0], path) != ("skills", "."):
        meant = "./" if path == "." else None if path.startswith(("/", "..", "$")) else f"./{path}"
        manifest.fail(keys, "A path must start with `./`.", meant)
    elif not path.endswith(ending):
        manifest.fail(keys, f"`{keys[0]}` must name files that end in `{ending}`.")


def _check_inline(manifest: Manifest, keys: JsonPath, settings: dict[str, Any]) -> None:
    for name, value in settings.items() if keys[0] != "hooks" else ():
        if not {"command", "url", "type"} & set(table_at(value)):
            manifest.fail((*keys, name), "A server needs a `command` or a `url`.")


def _check_command_map(manifest: Manifest) -> None:
    for name, command in manifest.values["commands"].items():
        keys, values = ("commands", name), table_at(command)
        if sum(isinstance(values.get(key), str) for key in ("source", "content")) != 1:
            manifest.fail(keys, "A command needs either a `source` or a `content`.")
        elif isinstance(values.get("source"), str):
            _check_path(manifest, (*keys, "source"), values["source"], "")
        if not isinstance(values.get("allowedTools", []), list):
            manifest.fail((*keys, "allowedTools"), "`allowedTools` must be a list.")


def component_paths(manifest: Manifest, key: str, directory: str) -> list[str]:
    """Return the paths under a key that exist, and report those that are skipped."""
    written = ((keys, item) for keys, item in manifest.items(key) if isinstance(item, str))
    found = (existing_path(manifest, keys, item, directory) for keys, item in written)
    return list(filter(None, found))


def existing_path(manifest: Manifest, keys: JsonPath, written: str, directory: str) -> str | None:
    path = path_inside(directory, written)
    if path and manifest.scan.exists(path):
        return path
    if written.startswith("./"):  # Any other has stopped the plugin.
        cause = "does not exist" if path else "leaves the plugin"
        shown = first_missing(manifest.scan, directory, written) if path else written
        manifest.warn(keys, f"{quoted(shown, 80)} {cause}, so {AGENT} skips it.")
    return None


def report_skipped_components(manifest: Manifest, directory: str) -> None:
    """Report the missing files under the keys that bring no commands."""
    for key in _COMPONENTS.keys() - {"commands", "skills"} if manifest.is_published else ():
        component_paths(manifest, key, directory)
