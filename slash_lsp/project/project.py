"""A project at one moment: its settings, and what each of its hosts finds there."""

import os
from collections import ChainMap
from collections.abc import Collection, Mapping, Sequence, Set
from typing import NamedTuple, cast

from slash_lsp.catalog.files import SourceFile, file_key
from slash_lsp.catalog.scan import Environment, Scan, is_within
from slash_lsp.project.baseline import BaselineKey, read_baseline
from slash_lsp.project.bundles import BundledFile, bundled_files
from slash_lsp.project.catalogs import Plan, host_views, package_views
from slash_lsp.project.host_choice import HostChoice, choose_hosts
from slash_lsp.project.settings import Settings, load_settings
from slash_lsp.project.view import Footprint, HostView


class Project(NamedTuple):
    """Never changed once built, so any thread may read it. `hosts_for` picks among its views."""

    environment: Environment
    settings: Settings
    footprint: Footprint
    plan: Plan
    hosts: HostChoice
    views: tuple[HostView, ...]
    """Those of the hosts, in the order of `hosts.checked`; of the guests; and of the packages."""
    readers: Mapping[str | None, tuple[int, ...]]
    """For a file's key, the positions of the views that have it, or a problem in it."""
    nested: Mapping[str, "Project"]
    """The projects below this one, by directory. They share its files and footprint."""
    nested_files: Mapping[str | None, str]
    """For the key of each file that only a nested project checks, that project's directory."""
    files: Mapping[str, SourceFile]
    """Every file that discovery read, by key."""
    bundled: Mapping[str, BundledFile]
    """The Markdown that its skills lead to, by key. It is among `files`."""
    config_files: Set[str]
    """The keys of the files whose every change calls for a new scan, such as settings."""
    root: str
    """The repository's root, or else the settings' directory, or else the working directory."""
    baseline: Mapping[BaselineKey, int] | None
    """How often each finding is accepted; None without a valid baseline."""

    @property
    def views_in_use(self) -> tuple[HostView, ...]:
        return self.views[: len(self.hosts.in_use)]

    @property
    def judging_views(self) -> Sequence[HostView]:
        return self._judging(self.views)

    def views_of(self, key: str | None) -> Sequence[HostView]:
        """Return the judging views that have a file, or a problem in it."""
        return self._judging([*map(self.views.__getitem__, self.readers.get(key, ()))])

    def _judging(self, views: Sequence[HostView]) -> Sequence[HostView]:
        """Keep the views that may judge a file. Where a host is set, guests have no say."""
        if self.plan.guests and self.settings.host:
            return [view for view in views if not view.is_guest]
        return views

    @property
    def all_views(self) -> list[HostView]:
        """Its own views, and those of the nested projects."""
        return [view for each in (self, *self.nested.values()) for view in each.judging_views]

    def view_named(self, host: str | None, package: str | None = None) -> HostView | None:
        return next((v for v in self.views if (v.host.name, v.package) == (host, package)), None)

    def view_like(self, other: HostView) -> HostView:
        """Return this project's version of a view from another moment."""
        return self.view_named(other.host.name, other.package) or self.views[0]

    def holder_of(self, key: str | None) -> "Project":
        """Return the nested project that checks a file, or else this one."""
        return self.nested[self.nested_files[key]] if key in self.nested_files else self

    def path_of(self, key: str) -> str:
        """Return a checked file's path as the project spells it."""
        entries = (view.catalog.defined_by(key) for view in self.holder_of(key).views)
        path = bundled.path if (bundled := self.holder_of(key).bundled.get(key)) else key
        return next((entry.path for entry in entries if entry and entry.path), path)

    def relative(self, key: str) -> str:
        """Return a name for a file that is the same on every machine."""
        root, home, path = (
            file_key(self.root),
            file_key(self.environment.home),
            self.path_of(key),
        )
        # A link out of the project goes by its own name, not by its target's.
        places = ((key, root, ""), (path, self.root, ""), (key, home, "~/"))
        for name, directory, prefix in places:
            if is_within(name, directory):
                return prefix + os.path.relpath(name, directory).replace(os.sep, "/")
        return os.path.relpath(path, self.root).replace(os.sep, "/")

    def checked_files(self, *, of_guests: bool = False) -> dict[str, str]:
        """Return the key and path of each file that can have diagnostics, nested ones too."""
        files = {key: file.path for key, file in self.bundled.items()}
        for project in self.nested.values():
            directory, found = project.environment.cwd, project.checked_files()
            files |= {k: path for k, path in found.items() if self.nested_files.get(k) == directory}
        for view in reversed(self.judging_views):
            files |= _checked_files(view) if of_guests or not view.is_guest else {}
        return files

    def lists_same_as(self, earlier: "Project", changed: set[str] | None) -> bool:
        """Whether the listings are the same. `changed` is None after a scan."""

        def summary(view: HostView) -> object:
            if changed is None:
                return view.host.name, view.catalog.definitions
            parts = [part.description for key in changed for part in view.catalog.parts_in(key)]
            return parts, [
                (e.description, e.hint) for k in changed for e in view.catalog.in_file(k)
            ]

        ours, theirs = (
            [p.hosts, p.settings.stored_host, *map(summary, p.all_views)] for p in (self, earlier)
        )
        return ours == theirs

    def with_drafts(self, *files: SourceFile) -> "Project":
        """Return what the hosts would find if these files were there, with this content."""
        for file in files:
            file.is_draft = True
        if len(files) == 1 and files[0].key in self.files and (swapped := self.with_file(files[0])):
            return swapped
        held = {key: each for key, each in self.files.items() if each.is_draft or each.data is None}
        drafts = held | {file.key: file for file in files}
        return _build(Scan(self.environment, self.files, drafts), self.plan)

    def with_guests(self, names: Collection[str]) -> "Project":
        """Return this project with a view for each of these hosts."""
        if all(map(self.view_named, names)):
            return self
        plan = self.plan._replace(guests={*self.plan.guests, *names})
        return self._replace(plan=plan).with_drafts()

    def with_file(self, file: SourceFile) -> "Project | None":
        """Return this project with one file's new content; None if that calls for a new scan."""
        old = self.files.get(file.key)
        if file.key in self.config_files or (old and not old.has_same_facts(file)):
            return None
        if old is None or old is file:
            return self
        views, nested = [], {}
        for view in self.views:
            if not (catalog := view.catalog.with_file(file)):
                return None
            views.append(view if catalog is view.catalog else view._replace(catalog=catalog))
        for directory, project in self.nested.items():
            if not (changed := project.with_file(file)):
                return None
            nested[directory] = changed
        # Laid over the scan's files, since copying 10,000 would be a third of a keystroke's time.
        swapped, scanned = self.files.maps if isinstance(self.files, ChainMap) else ({}, self.files)
        files = ChainMap({**swapped, file.key: file}, cast("dict[str, SourceFile]", scanned))
        return self._replace(views=tuple(views), nested=nested, files=files)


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
    plan: Plan,
    *,
    previous: Project | None = None,
    changed: Collection[str] | None = None,
    unsaved: Mapping[str, SourceFile] | None = None,
) -> Project:
    """Scan the disk. Files that are unchanged since `previous` are not read again.

    If the keys of all that have `changed` are given, the others are not even looked at.
    """
    known = _flattened(previous.files) if previous else {}
    scan = Scan(environment, known, unsaved or {}, changed=changed)
    return _build(scan, plan)


def _build(scan: Scan, plan: Plan) -> Project:
    settings = load_settings(scan, plan.overrides, plan.overrides_base)
    root = scan.repository_root(scan.cwd) or os.path.dirname(settings.path or "") or scan.cwd
    baseline = None
    if settings.baseline:
        path = os.path.normpath(os.path.join(settings.bases["baseline"], settings.baseline))
        baseline = read_baseline(scan, path)
    hosts = choose_hosts(scan, settings, plan.packages if plan.is_installed else None)
    views, nested = host_views(scan, plan, settings, hosts), {}
    if not plan.is_installed:
        inner = Plan(plan.overrides, plan.overrides_base or scan.cwd)
        for directory in sorted(plan.packages.projects):
            nested[directory] = _build(scan.for_another_host(directory), inner)
        read = [each.catalog for each in views if not each.is_guest]
        read += (view.catalog for each in nested.values() for view in each.views)
        views += package_views(scan, plan, settings, read)
    bundled = {} if plan.is_installed else bundled_files(scan, views)
    footprint = Footprint(scan.listed, scan.probes, scan.routes)
    own = {key for view in views if nested and not view.is_guest for key in _checked_files(view)}
    nested_files: dict[str | None, str] = {
        key: directory
        for directory, project in nested.items()
        for key, path in project.checked_files().items()
        if key not in own and is_within(path, directory)
    }
    return Project(
        scan.environment,
        settings,
        footprint,
        plan,
        hosts,
        tuple(views),
        _readers(views),
        nested,
        nested_files,
        scan.files,
        bundled,
        scan.config_files,
        root,
        baseline,
    )


def _readers(views: Sequence[HostView]) -> dict[str | None, tuple[int, ...]]:
    readers: dict[str | None, tuple[int, ...]] = {}
    for position, view in enumerate(views):
        own = (position,)
        for key in {*view.catalog.file_keys, *view.catalog.faulty_keys}:
            readers[key] = readers.get(key, ()) + own
    return readers


def _flattened(files: Mapping[str, SourceFile]) -> Mapping[str, SourceFile]:
    return {**files.maps[1], **files.maps[0]} if isinstance(files, ChainMap) else files


def _checked_files(view: HostView) -> dict[str, str]:
    files = {file_key(path): path for path in view.catalog.problems}
    cwd = view.environment.cwd
    spelled, real = os.path.join(cwd, ""), os.path.join(file_key(cwd), "")
    for entry in view.catalog.definitions:
        if entry.file and (path := entry.path):
            key = entry.file.key
            # A command of the project's that home links to may be listed under home alone.
            if not path.startswith(spelled) and key.startswith(real):
                own = spelled + key[len(real) :]
                path = own if view.reads(own) else path
            if key not in files or (os.path.islink(files[key]) and not os.path.islink(path)):
                files[key] = path
    return files
