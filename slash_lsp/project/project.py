"""A project at one moment, as each of its hosts sees it."""

import os
from collections import ChainMap
from collections.abc import Callable, Collection, Mapping, Sequence
from itertools import dropwhile
from typing import Any, NamedTuple, cast

from slash_lsp.catalog.entries import Entry
from slash_lsp.catalog.files import SourceFile, file_key
from slash_lsp.catalog.scan import Environment, Scan, is_within
from slash_lsp.hosts import DEFAULT_HOST
from slash_lsp.project.baseline import Finding, read_baseline
from slash_lsp.project.catalogs import Plan, build_catalogs, host_catalogs
from slash_lsp.project.packages import PackageFiles
from slash_lsp.project.settings import load_settings
from slash_lsp.project.view import Footprint, HostView


class Project(NamedTuple):
    """Never changed once built, so any thread may read it."""

    views: tuple[HostView, ...]
    """The main host's, then that of each host in `alsoCheck`, then those of the packages."""
    files: Mapping[str, SourceFile]
    """Every file that discovery read, by key."""
    config_files: frozenset[str]
    """The keys of the files whose every change calls for a new scan, such as settings."""
    root: str
    """The repository's root, or else the settings' directory, or else the working directory."""
    baseline: Mapping[Finding, int] | None
    """How often each finding is accepted; None without a valid baseline."""
    plan: Plan

    @property
    def main(self) -> HostView:
        return self.views[0]

    def views_of(self, key: str | None) -> list[HostView]:
        """Return the views whose rules apply to a file.

        Those are the views of its packages, or else of the hosts up to the first that loads it.
        """
        views = [view for view in self.views if key in view.catalog.file_keys]
        if len(views) < 2:
            return views
        readers = [(view, entry) for view in views if (entry := view.catalog.best_in_file(key))]
        if packaged := [(v, e) for v, e in readers if v.package and not e.origin.is_installed]:
            # TOML that one of a package's hosts passes over may be meant for another.
            meant = [view for view, entry in packaged if entry.dialect]
            return meant or [view for view, _ in packaged]
        loaders = [view for view, entry in readers if entry.status != "not-loaded"]
        return views[:1] + [view for view in loaders[:1] if view is not views[0]]

    def view_of(self, key: str | None) -> HostView:
        """Return the first of a file's views, or else the main host's."""
        return next(iter(self.views_of(key)), self.main)

    def peers_of(self, view: HostView) -> list[HostView]:
        """Return the hosts after this one, on which its files must work too."""
        if view.package or not view.settings.also_check:
            return []
        hosts = (other for other in self.views if not other.package)
        return list(dropwhile(lambda other: other is not view, hosts))[1:]

    def view_like(self, other: HostView) -> HostView:
        """Return this snapshot's version of another snapshot's view."""
        twins = (v for v in self.views if v.host is other.host and v.package == other.package)
        return next(twins, self.main)

    def path_of(self, key: str) -> str:
        """Return a checked file's path as the project spells it."""
        entry = self.view_of(key).catalog.best_in_file(key)
        return entry.path if entry and entry.path else key

    def relative(self, key: str) -> str:
        """Return a name for a file that is the same on every machine."""
        root, home, path = (
            file_key(self.root),
            file_key(self.main.environment.home),
            self.path_of(key),
        )
        # A link out of the project goes by its own name, not by its target's.
        places = ((key, root, ""), (path, self.root, ""), (key, home, "~/"))
        for name, directory, prefix in places:
            if is_within(name, directory):
                return prefix + os.path.relpath(name, directory).replace(os.sep, "/")
        return os.path.relpath(path, self.root).replace(os.sep, "/")

    def checked_files(self) -> dict[str, str]:
        """Return the key and path of each file that can have diagnostics."""
        files: dict[str, str] = {}
        for view in reversed(self.views):
            files |= _checked_files(view)
        return files

    def lists_same_as(self, earlier: "Project", changed: set[str] | None) -> bool:
        """Whether the listings are the same. `changed` is None after a scan."""

        def summary(view: HostView) -> object:
            if changed is None:
                return view.host.name, view.catalog.entries
            return [(e.description, e.hint) for key in changed for e in view.catalog.in_file(key)]

        return list(map(summary, self.views)) == list(map(summary, earlier.views))

    def with_drafts(self, *files: SourceFile) -> "Project":
        """Return what the hosts would find if these files were there, with this content."""
        for file in files:
            file.is_draft = True
        if len(files) == 1 and files[0].key in self.files and (swapped := self.with_file(files[0])):
            return swapped
        held = {key: each for key, each in self.files.items() if each.is_draft or each.data is None}
        scan = Scan(self.main.environment, self.files, held | {file.key: file for file in files})
        environment, _, settings, _, footprint, _ = self.main
        views = (
            HostView(environment, host, settings, catalog, footprint, package)
            for host, catalog, package in build_catalogs(scan, self.plan)
        )
        return self._replace(views=tuple(views), files=scan.files)

    def with_file(self, file: SourceFile) -> "Project | None":
        """Return this snapshot with one file's new content; None if that calls for a new scan."""
        old = self.files.get(file.key)
        if file.key in self.config_files or (old and not old.has_same_facts(file)):
            return None
        if old is None or old is file:
            return self
        views = []
        for view in self.views:
            if not (catalog := view.catalog.with_file(file)):
                return None
            views.append(view if catalog is view.catalog else view._replace(catalog=catalog))
        # Laid over the scan's files, since copying 10,000 would be a third of a keystroke's time.
        swapped, scanned = self.files.maps if isinstance(self.files, ChainMap) else ({}, self.files)
        files = ChainMap({**swapped, file.key: file}, cast("dict[str, SourceFile]", scanned))
        return self._replace(views=tuple(views), files=files)


def current_environment(
    cwd: str | os.PathLike[str], home: str | os.PathLike[str] | None = None
) -> Environment:
    cwd = os.path.abspath(cwd)
    home = os.path.abspath(os.path.expanduser("~") if home is None else home)
    # A walk upwards must know home when it gets there, though Windows may spell it otherwise.
    if is_within(os.path.normcase(cwd), os.path.normcase(home)):
        home = cwd[: len(home)]
    return Environment(cwd, home, dict(os.environ))


def scan_project(
    environment: Environment,
    overrides: Mapping[str, Any],
    *,
    default_host: str = DEFAULT_HOST,
    previous: Project | None = None,
    changed: Collection[str] | None = None,
    unsaved: Mapping[str, SourceFile] | None = None,
    registered: Sequence[Entry] = (),
    is_one_off: bool = False,
    overrides_base: str | None = None,
    packages: PackageFiles | Callable[[], PackageFiles] | None = None,
    is_installed: bool = False,
) -> Project:
    """Scan the disk. Files that are unchanged since `previous` are not read again.

    If the keys of all that have `changed` are given, the others are not even looked at.
    `packages` may be a function that waits for a walk, and is then called as late as can be.
    """
    known = _flattened(previous.files) if previous else {}
    scan = Scan(environment, known, unsaved or {}, changed=changed, is_one_off=is_one_off)
    settings = load_settings(scan, overrides, overrides_base)
    root = scan.repository_root(scan.cwd) or os.path.dirname(settings.path or "") or scan.cwd
    baseline = None
    if settings.baseline:
        baseline = read_baseline(
            scan, os.path.normpath(os.path.join(settings.bases["baseline"], settings.baseline))
        )
    plan = Plan(settings, default_host, PackageFiles(), is_installed, registered)
    catalogs = [] if is_installed else host_catalogs(scan, plan)
    plan = plan._replace(packages=packages() if callable(packages) else packages or PackageFiles())
    catalogs = build_catalogs(scan, plan, catalogs)
    footprint = Footprint(frozenset(scan.listed), scan.probes, scan.routes, {}, {})
    views = (
        HostView(environment, host, settings, found, footprint, package)
        for host, found, package in catalogs
    )
    return Project(tuple(views), scan.files, frozenset(scan.config_files), root, baseline, plan)


def _flattened(files: Mapping[str, SourceFile]) -> Mapping[str, SourceFile]:
    return {**files.maps[1], **files.maps[0]} if isinstance(files, ChainMap) else files


def _checked_files(view: HostView) -> dict[str, str]:
    files = {file_key(path): path for path in view.catalog.problems}
    cwd = view.environment.cwd
    spelled, real = os.path.join(cwd, ""), os.path.join(file_key(cwd), "")
    for entry in view.catalog.entries:
        if entry.file and (path := entry.path):
            key = entry.file.key
            # A command of the project's that home links to may be listed under home alone.
            if not path.startswith(spelled) and key.startswith(real):
                own = spelled + key[len(real) :]
                path = own if view.reads(own) else path
            if key not in files or (os.path.islink(files[key]) and not os.path.islink(path)):
                files[key] = path
    return files
