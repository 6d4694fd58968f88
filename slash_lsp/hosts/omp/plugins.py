"""omp's installed plugins: those from a marketplace, and npm packages."""

import os

from slash_lsp.catalog.config_files import read_config, strings, table_at
from slash_lsp.catalog.scan import Scan, is_within
from slash_lsp.formats import javascript
from slash_lsp.hosts.omp.folders import AGENT, ROOT
from slash_lsp.hosts.shared.omp_family.installation import Root
from slash_lsp.hosts.shared.omp_family.registries import Plugin, Registries, nearest_project


def from_marketplaces(
    scan: Scan, claude_root: str, user_root: str, *, borrows_user_plugins: bool
) -> list[Root]:
    project = _project(scan)
    here = project or scan.cwd

    def takes_from_claude(plugin: Plugin) -> bool:
        choice = _claude_choice(scan, claude_root, here, plugin.id)
        if plugin.level != "project":
            return borrows_user_plugins and choice is not False
        is_for_here = plugin.project and scan.key(scan.absolute(plugin.project)) == scan.key(here)
        return bool(is_for_here) if choice is None else choice

    installed = Registries(scan, AGENT, {"local": "project"}).installed(
        claude_root, user_root, project and os.path.join(project, ROOT), takes_from_claude
    )
    return [Root("claude-plugins", item.level, item.directory, item.name) for item in installed]


def from_npm(scan: Scan, user_root: str) -> list[Root]:
    """Return the enabled packages. A project's replaces the user's of the same name."""
    places = {"user": user_root}
    if project := _project(scan):
        places["project"] = os.path.join(project, ROOT)
    found: dict[str, Root] = {}
    for level, place in places.items():
        folder = os.path.join(place, "plugins")
        listed = table_at(read_config(scan, os.path.join(folder, "package.json")), "dependencies")
        lock = read_config(scan, os.path.join(folder, "omp-plugins.lock.json"))
        states = table_at(lock, "plugins")
        for name in listed | states:
            directory = os.path.join(folder, "node_modules", name)
            package = read_config(scan, os.path.join(directory, "package.json"))
            has_manifest = any(javascript.is_truthy(package.get(key)) for key in ("omp", "pi"))
            if has_manifest and (name not in states or table_at(states, name).get("enabled")):
                found[name] = Root("omp-plugins", level, directory, name)
    return list(found.values())


def declared_paths(scan: Scan, root: Root, *keys: str) -> list[str] | None:
    """Return the paths, in a marketplace plugin, under the first key that its manifest sets."""
    if root.provider != "claude-plugins":
        return None
    manifest = read_config(scan, os.path.join(root.directory, ".claude-plugin", "plugin.json"))
    for value in map(manifest.get, keys):
        names = map(javascript.trim, [value] if isinstance(value, str) else strings(value))
        if paths := [os.path.normpath(os.path.join(root.directory, n)) for n in names if n]:
            return [path for path in dict.fromkeys(paths) if is_within(path, root.directory)]
    return None


def _project(scan: Scan) -> str | None:
    return nearest_project(scan, ROOT) or nearest_project(scan, ".git")


def _claude_choice(scan: Scan, claude_root: str, project: str, plugin: str) -> bool | None:
    """Return what Claude Code's `enabledPlugins` says of a plugin. The last file decides."""
    in_project = (
        os.path.join(place, ".claude", name)
        for place in dict.fromkeys((project, scan.cwd))
        for name in ("settings.json", "settings.local.json")
    )
    choice = None
    for path in (os.path.join(claude_root, "settings.json"), *in_project):
        value = table_at(read_config(scan, path), "enabledPlugins").get(plugin)
        choice = value if isinstance(value, bool) else choice
    return choice
