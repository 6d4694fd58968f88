"""`slash-lsp check`."""

import os
from argparse import Namespace
from collections.abc import Iterator
from typing import NamedTuple

from slash_lsp.catalog.files import file_key, read_file
from slash_lsp.catalog.scan import is_within
from slash_lsp.cli import reports
from slash_lsp.cli.arguments import UsageError
from slash_lsp.cli.opening import open_snapshot, snapshot_of
from slash_lsp.cli.reports import Report
from slash_lsp.cli.terminal import complain
from slash_lsp.features.diagnostics import diagnose, diagnose_file, known_files
from slash_lsp.features.documents import Document, is_chat_file, project_of
from slash_lsp.snapshot import Snapshot
from slash_lsp.syntax.problems import Problem
from slash_lsp.syntax.text import Span


class _Target(NamedTuple):
    snapshot: Snapshot
    key: str
    path: str
    is_chat: bool = False


def run(options: Namespace) -> int:
    snapshot = open_snapshot(options)
    targets = _targets(options, snapshot)
    if options.fix:
        from slash_lsp.cli.fixing import fix_file

        if sum(fix_file(target.snapshot, target.key, target.path) for target in targets):
            snapshot = snapshot_of(options, snapshot.place.cwd)
            targets = _targets(options, snapshot)
    found = [report for target in targets if (report := _report(target))]
    for warning in snapshot.catalog.warnings:
        if not warning.startswith(tuple(f"{path}: " for path in snapshot.catalog.problems)):
            complain(warning, "warning")
    reports.WRITERS[options.format](found, snapshot.place, len(targets))
    failing = ("error", "warning") if options.strict else ("error",)
    return int(any(problem.severity in failing for report in found for problem in report.problems))


def _targets(options: Namespace, snapshot: Snapshot) -> list[_Target]:
    files = known_files(snapshot)
    if not options.paths:
        targets = [_Target(snapshot, key, path) for key, path in files.items()]
    else:
        projects = {snapshot.place.cwd: (snapshot, files)}
        named = (target for given in options.paths for target in _named(options, projects, given))
        targets = list({target.key: target for target in named}.values())
    return sorted(targets, key=lambda target: target.path)


def _named(
    options: Namespace, projects: dict[str, tuple[Snapshot, dict[str, str]]], given: str
) -> Iterator[_Target]:
    """`projects` holds each directory that is scanned so far, the working one first."""
    snapshot, files = next(iter(projects.values()))
    path = os.path.abspath(given if os.path.lexists(given) else os.path.join(options.cwd, given))
    if not os.path.lexists(path):
        raise UsageError(f"{given}: there is no such file or directory.")
    key, is_directory = file_key(path), os.path.isdir(path)
    # A command folder that the project does not read belongs to an agent started beside it.
    owner = _project_at(snapshot, path) if is_directory else project_of(path)
    if owner and owner != snapshot.place.home and key not in files and not snapshot.reads(path):
        if owner not in projects:
            other = snapshot_of(options, owner)
            projects[owner] = (other, known_files(other))
        snapshot, files = projects[owner]
    if key in files:
        yield _Target(snapshot, key, files[key])
    elif is_directory:
        inside = [(k, p) for k, p in files.items() if is_within(p, path) or is_within(k, key)]
        if not inside:
            complain(f"{given}: {snapshot.host.agent} reads no command file in there.", "note")
        yield from (_Target(snapshot, *file) for file in inside)
    elif is_chat_file(snapshot, path, key):
        yield _Target(snapshot, key, path, is_chat=True)
    elif key not in snapshot.catalog.steering:
        complain(f"{given}: skipped, as {snapshot.host.agent} does not read it.", "note")


def _project_at(snapshot: Snapshot, directory: str) -> str | None:
    folders = snapshot.host.folders
    if any(os.path.isdir(os.path.join(directory, name)) for name in folders):
        return directory
    parent, name = os.path.split(directory)
    return parent if name in folders else project_of(os.path.join(directory, ""))


def _report(target: _Target) -> Report | None:
    snapshot, key, path, is_chat = target
    file = read_file(key) if is_chat else snapshot.catalog.files.get(key)
    if not file:
        return None
    if not is_chat:
        problems = diagnose_file(snapshot, key)
    elif file.fault:
        problems = [Problem(file.fault.code, Span(0, 0), file.fault.message, "error")]
    else:
        problems = diagnose(snapshot, Document(file.text, key, is_chat=True))
    return Report(path, file, snapshot.host.name, problems) if problems else None
