"""The templates and skills of the packages that pi's settings list, or a project publishes."""

import os
import re
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from slash_lsp.base.globs import matches_name
from slash_lsp.base.problems import quoted
from slash_lsp.catalog.config_files import read_config, strings, table_at
from slash_lsp.catalog.manifests import Manifest, first_missing, path_inside
from slash_lsp.catalog.scan import Scan
from slash_lsp.hosts.base import Folder
from slash_lsp.hosts.pi import AGENT, MANIFEST, PROMPTS, SKILLS
from slash_lsp.hosts.pi.filters import Filter, alternatives, is_glob, is_override
from slash_lsp.hosts.pi.places import Place, named_place, origin_for
from slash_lsp.hosts.pi.settings import Scope

_RESOURCES = ("extensions", "skills", "prompts", "themes")
_UNREAD = f"{AGENT} reads the package's `prompts` and `skills` folders instead."
_NPM = r"npm:\s*(@?[^@]+)"
_GIT = (
    r"(?:git:(?!//)\s*|(?=(?:https?|ssh|git)://))(?:\w+://)?(?:[^@/]+@)?"
    r"([^/:@]+)(?::\d+(?=/))?[/:]([^@#]+)"
)


class _Listing(NamedTuple):
    """A package as the settings list it."""

    identity: str
    directory: str
    level: str
    is_installed: bool
    options: dict[str, Any] | None
    """Its entry in the settings, if that is an object."""
    is_published: bool = False

    @property
    def only_adjusts(self) -> bool:
        """Whether it loads nothing but what its patterns name."""
        return bool(self.options and self.options.get("autoload") is False)


def package_places(scan: Scan, scopes: Sequence[Scope]) -> Iterator[Place]:
    for package in _chosen([item for scope in scopes for item in _listed(scan, scope)]):
        if not scan.exists(package.directory) or not os.path.isdir(package.directory):
            continue
        path = os.path.join(package.directory, MANIFEST)
        values = read_config(scan, path, code="plugin-manifest", effect=_UNREAD)
        yield from _declared_places(scan, package, values)


def published_places(scan: Scan, directory: str) -> Iterator[Place]:
    """Check the package that a directory is, and say where its users' pi will look."""
    path = os.path.join(directory, MANIFEST)
    manifest = Manifest(scan, path, _UNREAD, is_published=True, is_vital=False)
    scan.packages.add(directory)
    if table_at(manifest.values, "pi"):
        for folder in (PROMPTS, SKILLS):
            _check_paths(manifest.part(_UNREAD, "pi"), folder.name, directory)
    package = _Listing(
        directory, directory, "user", is_installed=False, options=None, is_published=True
    )
    return _declared_places(scan, package, manifest.values)


def _check_paths(manifest: Manifest, key: str, root: str) -> None:
    scan, entries = manifest.scan, manifest.values.get(key, [])
    if strings(entries) != entries:
        manifest.warn((key,), f"`{key}` must be a list of paths, so {AGENT} ignores it.")
        return
    for keys, entry in manifest.items(key):
        # A bundled dependency is not in the repository.
        if is_override(entry) or "node_modules" in entry:
            continue
        if not path_inside(root, entry):
            cause = f"{quoted(entry, 80)} leaves the package, so an installed copy lacks it."
            manifest.warn(keys, f"{cause} Move the files inside.")
        elif not any(map(scan.exists, _paths(scan, root, entry))):
            shown = quoted(entry if is_glob(entry) else first_missing(scan, root, entry), 80)
            manifest.warn(keys, f"{shown} does not exist, so {AGENT} loads nothing from it.")


def _declared_places(scan: Scan, package: _Listing, values: dict[str, Any]) -> Iterator[Place]:
    declared = table_at(values, "pi")
    manifest = {k: v for k, v in declared.items() if k in _RESOURCES and strings(v) == v}
    for folder in (PROMPTS, SKILLS):
        yield from _places(scan, package, manifest, folder)


def _listed(scan: Scan, scope: Scope) -> Iterator[_Listing]:
    entries = scope.settings.get("packages")
    for entry in entries if isinstance(entries, list) else ():
        options = entry if isinstance(entry, dict) else None
        source = entry.get("source") if isinstance(entry, dict) else entry
        if not isinstance(source, str):
            continue
        if npm := re.match(_NPM, source):
            identity = npm[1].strip()
            directory = os.path.join(scope.directory, "npm", "node_modules", identity)
        elif git := re.match(_GIT, source):
            identity = f"{git[1]}/{git[2].removesuffix('/').removesuffix('.git')}"
            directory = os.path.join(scope.directory, "git", identity)
        else:
            identity = directory = scope.resolve(source, scan.home)
        is_installed = identity != directory
        yield _Listing(identity, os.path.normpath(directory), scope.level, is_installed, options)


def _chosen(packages: list[_Listing]) -> list[_Listing]:
    """Keep one entry for each package: the project's last, or else the user's first."""
    chosen: dict[tuple[str, str], _Listing] = {}
    for package in packages:
        own = chosen.get(("project", package.identity))
        if package.level == "project":
            chosen["project", package.identity] = package
        elif not own or own.only_adjusts:
            user = chosen.setdefault(("user", package.identity), package)
            if own:  # The project then adjusts the user's copy.
                chosen["project", package.identity] = own._replace(directory=user.directory)
    return list(chosen.values())


def _places(
    scan: Scan, package: _Listing, manifest: dict[str, list[str]], folder: Folder
) -> Iterator[Place]:
    root, options = package.directory, package.options
    wanted = (options or {}).get(folder.name)
    entries = manifest.get(folder.name)
    if wanted is not None or package.only_adjusts:
        entries = entries or [folder.name]
    elif entries is None:
        # A manifest that lists anything replaces every usual folder, unless there are options.
        entries = [] if manifest and options is None else [folder.name]
    offered = Filter(list(filter(is_override, entries)), root, scan)
    chosen = Filter(strings(wanted), root, scan)

    def selection(path: str) -> bool | None:
        if not offered.allows(path):
            return None
        if package.only_adjusts:
            return chosen.last_verdict(path)
        return wanted != [] and chosen.allows(path)

    name = package.identity if package.is_installed else os.path.basename(root)
    origin = origin_for(folder, "pi-packages", package.level, f"package {name}")._replace(
        package=name, is_installed=package.is_installed, is_published=package.is_published
    )
    for entry in entries:
        if not is_override(entry):
            for path in _paths(scan, root, entry):
                yield from named_place(scan, origin, path, selection)


def _paths(scan: Scan, root: str, entry: str) -> list[str]:
    """Return what one entry of a manifest names, in order."""
    if not is_glob(entry):
        return [os.path.normpath(os.path.join(root, entry))]
    scan.report_large_globs(os.path.join(root, MANIFEST), [entry])
    found: set[str] = set()
    for glob in alternatives(entry):
        paths = {root}
        for part in glob.split("/"):
            # One path for each folder, or links that lead back would multiply them at each step.
            folders = {scan.key(path): path for path in sorted(paths, reverse=True)}
            paths = {inner for path in folders.values() for inner in _step(scan, path, part)}
        found |= paths
    return sorted(found)


def _step(scan: Scan, path: str, part: str) -> Iterator[str]:
    """Yield the paths that one segment of a glob leads to from a path."""
    if part in ("", ".", ".."):
        yield os.path.normpath(os.path.join(path, part))
        return
    waiting = [path]
    while waiting:
        directory = waiting.pop()
        visible = [child for child in scan.children(directory) if child.name[0] != "."]
        if part == "**":
            yield directory
            folders = (child for child in visible if child.is_directory and not child.is_link)
            waiting += (os.path.join(directory, child.name) for child in folders)
        else:
            names = (child.name for child in visible if matches_name(part, child.name))
            yield from (os.path.join(directory, name) for name in names)
