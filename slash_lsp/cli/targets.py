"""Which files a `check` looks at."""

import glob
import os
from argparse import Namespace
from collections.abc import Iterator, Sequence
from operator import attrgetter
from typing import NamedTuple

from slash_lsp.base.globs import matches_globs
from slash_lsp.catalog.files import SourceFile, as_on_disk, broken_link, file_key, read_file
from slash_lsp.catalog.scan import is_within, lineage
from slash_lsp.catalog.walk import SKILL_FILE
from slash_lsp.cli.arguments import UsageError
from slash_lsp.cli.projects import project_at
from slash_lsp.cli.terminal import complain
from slash_lsp.diagnostics.engine import is_excluded
from slash_lsp.hosts import all_hosts
from slash_lsp.hosts.base import Host
from slash_lsp.project.detect import guests_for
from slash_lsp.project.hosts_for import hosts_for, judges, peers_for
from slash_lsp.project.ownership import Owner, find_owner, is_chat_file
from slash_lsp.project.project import Project
from slash_lsp.project.view import HostView


class CheckedFile(NamedTuple):
    """A file that `check` looks at, with the project that judges it."""

    project: Project
    key: str
    path: str
    views: Sequence[HostView]
    """Those in which it is checked as a command, skill or message; none for any other file."""
    unscanned: SourceFile | None = None
    """The file, if no view has it: a chat buffer, or one that is for `reader`."""
    reader: Host | None = None
    """The agent whose file it is, if the host that is set never loads it."""

    @property
    def text(self) -> str:
        """The file's text; empty for a folder or a broken link."""
        file = self.unscanned or self.project.files.get(self.key)
        return file.text if file else ""

    @property
    def hosts(self) -> set[str]:
        """The hosts that judge it, that it is compared with, or that say what they drop."""
        peers = (v for v in peers_for(self.project, self.key) if self.key in v.catalog.file_keys)
        named = self.project.settings.named_hosts if self.views else ()
        installing = (
            view
            for view in (self.project.views if named else ())
            if view.package and view.host.name in named
            if any(path in view.catalog.packages for path in lineage(self.path))
        )
        return {view.host.name for view in (*self.views, *peers, *installing)}


def _target(project: Project, key: str, path: str) -> CheckedFile:
    return CheckedFile(project.holder_of(key), key, path, judges(project, key))


def _loaded(key: str, path: str) -> SourceFile:
    return read_file(key) or broken_link(path) or SourceFile(key)


def _marked_if_foreign(target: CheckedFile) -> CheckedFile:
    """Mark a command in another agent's folder, where the host that is set does not look."""
    project, key, path = target.project, target.key, target.path
    is_loose = all(view.package and not view.catalog.packages for view in target.views)
    if not project.settings.host or not is_loose:
        return target
    owners = (host for host in all_hosts() if host.name in guests_for(project.environment, path))
    reader = next(
        (host for host in owners if matches_globs(tuple(host.patterns.globs()), path)), None
    )
    if not reader or reader is project.views[0].host:
        return target
    return CheckedFile(project, key, path, project.views[:1], _loaded(key, path), reader)


def _with_losses(target: CheckedFile) -> Iterator[CheckedFile]:
    """Yield the manifests that say why a host that is set does not get a package's file."""
    project = target.project
    for report in (view for view in project.views if view.is_peer and not view.catalog.entries):
        own = (view for view in project.views if view.host is report.host)
        if target.views and not any(target.key in view.catalog.file_keys for view in own):
            for directory, name in project.plan.packages.manifests:
                key = file_key(path := os.path.normpath(os.path.join(directory, name)))
                if is_within(target.path, directory) and report.catalog.problems_in(key):
                    yield _target(project, key, path)


def find_targets(options: Namespace, project: Project) -> list[CheckedFile]:
    projects = _Projects(options, project)
    if options.hook:
        targets = [
            target
            for path in (project.environment.cwd, *options.paths)
            for target in projects.project_of(path)
        ]
    elif options.paths:
        targets = [target for given in options.paths for target in projects.targets_at(given)]
        targets += [manifest for target in targets for manifest in _with_losses(target)]
    else:
        targets = projects.project_of(project.environment.cwd)
    targets = list({target.key: target for target in targets}.values())
    targets = [target for target in targets if not is_excluded(target.project, target.key)]
    return sorted(targets, key=attrgetter("path"))


class _Projects:
    """The working directory's project, and the others that named paths belong to."""

    def __init__(self, options: Namespace, project: Project) -> None:
        self._options = options
        self._environment = project.environment
        self._projects = {self._environment.cwd: project}
        self._files: dict[str, dict[str, str]] = {}

    def project_of(self, given: str) -> list[CheckedFile]:
        """Return every file of the project that owns a path, unless that has been done."""
        path = as_on_disk(os.path.abspath(given))
        directory = path if path == self._environment.cwd else self._owner(path).directory
        if directory in self._files:
            return []
        project = self._projects[directory]
        self._files[directory] = files = project.checked_files()
        return [_target(project, key, path) for key, path in files.items()]

    def targets_at(self, given: str) -> Iterator[CheckedFile]:
        cwd = self._environment.cwd
        path = located(given, cwd)
        key, is_directory = file_key(path), os.path.isdir(path)
        directory = self._owner(path, is_directory=is_directory).directory
        project = self._projects[directory]
        if directory not in self._files:
            self._files[directory] = project.checked_files(of_guests=True)
        files, views = self._files[directory], hosts_for(project, path, key)
        agent = views[0].host.agent if project.settings.host else "no agent"
        if is_directory and key not in files:
            entries = (entry for view in project.all_views for entry in view.catalog.definitions)
            reached = {e.file.key for e in entries if e.file and e.path and is_within(e.path, path)}
            inside = [
                _target(project, k, p)
                for k, p in files.items()
                if k in reached or is_within(p, path) or is_within(k, key)
            ]
            if not inside:
                none = "no" if project.settings.host else "a"
                complain(f"{given}: {agent} reads {none} command file in there.", "note")
            yield from (
                map(_marked_if_foreign, inside)
                if guests_for(self._environment, path + os.sep)
                else inside
            )
        elif key not in files and is_chat_file(views[0], path, key):
            yield CheckedFile(project, key, path, views, _loaded(key, path))
        elif (
            target := _marked_if_foreign(_target(project, key, files.get(key, path)))
        ).reader or key in files:
            yield target
        elif key not in project.config_files:
            cause = f"{agent} does not read it" if project.settings.host else "no agent reads it"
            if os.path.basename(path) == SKILL_FILE and is_within(path, cwd):
                cause = "it lies in an ignored folder"
            complain(f"{given}: skipped, as {cause}.", "note")

    def _owner(self, path: str, *, is_directory: bool = False) -> Owner:
        cwd, home = self._environment.cwd, self._environment.home
        key = file_key(path)
        return find_owner(path, key, [cwd], home, self._project_at, is_directory=is_directory)

    def _project_at(self, directory: str) -> Project:
        if directory not in self._projects:
            self._projects[directory] = project_at(self._options, directory)
        return self._projects[directory]


def expanded(given: str) -> list[str]:
    """Expand a pattern such as `*.md`, which the shells of Windows leave to the program."""
    if os.path.lexists(given):
        return [given]
    return sorted(glob.glob(given, recursive=True)) or [given]


def located(given: str, cwd: str) -> str:
    """Resolve a path from the shell's directory or from `--cwd`, preferring one inside `--cwd`."""
    readings = (os.path.abspath(given), os.path.normpath(os.path.join(cwd, given)))
    existing = [as_on_disk(path) for path in readings if os.path.lexists(path)]
    if not existing:
        raise UsageError(f"{given}: there is no such file or directory.")
    return min(existing, key=lambda path: not is_within(path, cwd))
