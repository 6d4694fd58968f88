"""Which files a `check` looks at."""

import os
from argparse import Namespace
from collections.abc import Iterator, Sequence
from operator import attrgetter
from typing import NamedTuple

from slash_lsp.catalog.files import SourceFile, as_on_disk, broken_link, file_key, read_file
from slash_lsp.catalog.scan import is_within
from slash_lsp.catalog.walk import SKILL_FILE
from slash_lsp.cli.arguments import UsageError
from slash_lsp.cli.context import project_at
from slash_lsp.cli.terminal import complain
from slash_lsp.diagnostics.engine import is_excluded
from slash_lsp.project.project import Project
from slash_lsp.project.view import HostView


class Target(NamedTuple):
    project: Project
    key: str
    path: str
    views: Sequence[HostView]
    """Those in which it is checked as a command, skill or message; none for any other file."""
    chat: SourceFile | None = None
    """The file, if it is a chat buffer, which discovery does not read."""

    @property
    def text(self) -> str:
        """Empty for a folder or a broken link."""
        file = self.chat or self.project.files.get(self.key)
        return file.text if file else ""


def _target(project: Project, key: str, path: str) -> Target:
    return Target(project, key, path, project.views_of(key))


def find_targets(options: Namespace, project: Project) -> list[Target]:
    projects = _Projects(options, project)
    if options.hook:
        targets = [
            target
            for path in (project.main.environment.cwd, *options.paths)
            for target in projects.project_of(path)
        ]
    elif options.paths:
        targets = [target for given in options.paths for target in projects.targets_at(given)]
    else:
        targets = projects.project_of(project.main.environment.cwd)
    targets = list({target.key: target for target in targets}.values())
    if projects.has_exclusions:
        targets = [target for target in targets if not is_excluded(target.project, target.key)]
    return sorted(targets, key=attrgetter("path"))


class _Projects:
    """The working directory's project, and the nested ones that named paths belong to."""

    def __init__(self, options: Namespace, project: Project) -> None:
        self._options = options
        self._environment = project.main.environment
        self._projects = {self._environment.cwd: project}
        self._files: dict[str, dict[str, str]] = {}

    @property
    def has_exclusions(self) -> bool:
        return any(project.main.settings.exclude for project in self._projects.values())

    def project_of(self, given: str) -> list[Target]:
        """Return every file of the project that owns a path, unless that has been done."""
        path = as_on_disk(os.path.abspath(given))
        directory = path if path == self._environment.cwd else self._owner(path)[0]
        if directory in self._files:
            return []
        project = self._projects[directory]
        self._files[directory] = files = project.checked_files()
        return [_target(project, key, path) for key, path in files.items()]

    def targets_at(self, given: str) -> Iterator[Target]:
        from slash_lsp.project.ownership import is_chat_file

        cwd = self._environment.cwd
        path = located(given, cwd)
        key, is_directory = file_key(path), os.path.isdir(path)
        directory, owning = self._owner(path, is_directory=is_directory)
        project = self._projects[directory]
        view = owning or project.main
        if directory not in self._files:
            self._files[directory] = project.checked_files()
        files = self._files[directory]
        if key in files:
            yield _target(project, key, files[key])
        elif is_directory:
            entries = (entry for each in project.views for entry in each.catalog.entries)
            reached = {e.file.key for e in entries if e.file and e.path and is_within(e.path, path)}
            inside = [
                _target(project, k, p)
                for k, p in files.items()
                if k in reached or is_within(p, path) or is_within(k, key)
            ]
            if not inside:
                complain(f"{given}: {view.host.agent} reads no command file in there.", "note")
            yield from inside
        elif is_chat_file(view, path, key):
            chat = read_file(key) or broken_link(path) or SourceFile(key)
            yield Target(project, key, path, [project.main], chat)
        elif key not in project.config_files:
            is_skill = os.path.basename(path) == SKILL_FILE
            cause = (
                "it lies in an ignored folder"
                if is_skill and is_within(path, cwd)
                else f"{view.host.agent} does not read it"
            )
            complain(f"{given}: skipped, as {cause}.", "note")

    def _owner(self, path: str, *, is_directory: bool = False) -> tuple[str, HostView | None]:
        """Return the directory and the view of the project that owns a path."""
        from slash_lsp.project.ownership import find_owner

        cwd, home, *_ = self._environment
        key = file_key(path)
        found = find_owner(path, key, [cwd], home, self._project_at, is_directory=is_directory)
        return found.directory, found.view

    def _project_at(self, directory: str, default_host: str) -> Project:
        """Scan on demand. `check` keeps to one default host, whatever a file is called."""
        if directory not in self._projects:
            self._projects[directory] = project_at(self._options, directory)
        return self._projects[directory]


def located(given: str, cwd: str) -> str:
    """A path counts from the shell's directory or from `--cwd`. One inside `--cwd` is preferred."""
    readings = (os.path.abspath(given), os.path.normpath(os.path.join(cwd, given)))
    existing = [as_on_disk(path) for path in readings if os.path.lexists(path)]
    if not existing:
        raise UsageError(f"{given}: there is no such file or directory.")
    return min(existing, key=lambda path: not is_within(path, cwd))
