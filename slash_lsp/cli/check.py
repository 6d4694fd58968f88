"""`slash-lsp check`."""

import os
from argparse import Namespace
from collections.abc import Iterator
from typing import NamedTuple

from slash_lsp.analysis.documents import Document, is_chat_file, other_project, project_of
from slash_lsp.base.problems import Problem, Severity
from slash_lsp.base.text import Span, line_around
from slash_lsp.catalog.files import SourceFile, broken_link, file_key, read_file
from slash_lsp.catalog.scan import is_within
from slash_lsp.cli import reports
from slash_lsp.cli.arguments import UsageError
from slash_lsp.cli.context import open_snapshot, snapshot_of
from slash_lsp.cli.parallel import map_forked
from slash_lsp.cli.reports import Report
from slash_lsp.cli.terminal import complain
from slash_lsp.diagnostics.engine import diagnose, diagnose_file, known_files
from slash_lsp.project.snapshot import Snapshot

# What a report shows of a file's text and of its problems, in types that can cross from a worker.
_Findings = tuple[str, list[tuple[str, int, int, str, Severity | None]]]


class _Target(NamedTuple):
    snapshot: Snapshot
    key: str
    path: str
    chat: SourceFile | None = None

    @property
    def text(self) -> str:
        """Empty for a folder or a broken link."""
        file = self.chat or self.snapshot.catalog.files.get(self.key)
        return file.text if file else ""


def run(options: Namespace) -> int:
    # The files that discovery has no need of are then read by the workers, on every core.
    snapshot = open_snapshot(options, defers_reading=True)
    targets = _targets(options, snapshot)
    if options.fix:
        from slash_lsp.cli.fixing import fix_file

        if sum(fix_file(target.snapshot, target.key, target.path) for target in targets):
            snapshot = snapshot_of(options, snapshot.environment.cwd)
            targets = _targets(options, snapshot)
    found = [
        _report(target, findings)
        for target, findings in zip(targets, map_forked(_findings, targets), strict=True)
        if findings
    ]
    for warning in snapshot.catalog.warnings:
        if not warning.startswith(tuple(f"{path}: " for path in snapshot.catalog.problems)):
            complain(warning, "warning")
    reports.WRITERS[options.format](found, snapshot.environment, len(targets))
    failing = ("error", "warning") if options.strict else ("error",)
    return int(any(problem.severity in failing for report in found for problem in report.problems))


def _targets(options: Namespace, snapshot: Snapshot) -> list[_Target]:
    files = known_files(snapshot)
    if not options.paths:
        targets = [_Target(snapshot, key, path) for key, path in files.items()]
    else:
        projects = {snapshot.environment.cwd: (snapshot, files)}
        named = (target for given in options.paths for target in _named(options, projects, given))
        targets = list({target.key: target for target in named}.values())
    return sorted(targets, key=lambda target: target.path)


def _named(
    options: Namespace, projects: dict[str, tuple[Snapshot, dict[str, str]]], given: str
) -> Iterator[_Target]:
    """`projects` holds each directory that is scanned so far, the working one first."""
    snapshot, files = next(iter(projects.values()))
    path = _located(given, snapshot.environment.cwd)
    key, is_directory = file_key(path), os.path.isdir(path)
    owner = _project_at(snapshot, path) if is_directory else project_of(path)
    owner = other_project(owner, snapshot.environment.cwd, snapshot.environment.home)
    if owner and key not in files and not snapshot.reads(path):
        if owner not in projects:
            other = snapshot_of(options, owner)
            projects[owner] = (other, known_files(other))
        snapshot, files = projects[owner]
    if key in files:
        yield _Target(snapshot, key, files[key])
    elif is_directory:
        entries = snapshot.catalog.entries
        reached = {e.file.key for e in entries if e.file and e.path and is_within(e.path, path)}
        inside = [
            (k, p)
            for k, p in files.items()
            if k in reached or is_within(p, path) or is_within(k, key)
        ]
        if not inside:
            complain(f"{given}: {snapshot.host.agent} reads no command file in there.", "note")
        yield from (_Target(snapshot, *file) for file in inside)
    elif is_chat_file(snapshot, path, key):
        yield _Target(snapshot, key, path, read_file(key) or broken_link(path) or SourceFile(key))
    elif key not in snapshot.catalog.steering:
        complain(f"{given}: skipped, as {snapshot.host.agent} does not read it.", "note")


def _located(given: str, cwd: str) -> str:
    """A path counts from the shell's directory or from `--cwd`. One inside `--cwd` is preferred."""
    readings = (os.path.abspath(given), os.path.normpath(os.path.join(cwd, given)))
    existing = [path for path in readings if os.path.lexists(path)]
    if not existing:
        raise UsageError(f"{given}: there is no such file or directory.")
    return min(existing, key=lambda path: not is_within(path, cwd))


def _project_at(snapshot: Snapshot, directory: str) -> str | None:
    folders = snapshot.host.folders
    if any(os.path.isdir(os.path.join(directory, name)) for name in folders):
        return directory
    parent, name = os.path.split(directory)
    return parent if name in folders else project_of(os.path.join(directory, ""))


def _problems(target: _Target) -> list[Problem]:
    snapshot, key, _, chat = target
    if not chat:
        return diagnose_file(snapshot, key)
    if chat.fault:
        return [Problem(chat.fault.code, Span(0, 0), chat.fault.message, "error")]
    return diagnose(snapshot, Document(chat.text, key, is_chat=True))


def _findings(target: _Target) -> _Findings | None:
    if not (problems := _problems(target)):
        return None
    text = target.text
    shown = text[: line_around(text, max(problem.span.end for problem in problems)).end + 1]
    return shown, [(p.code, *p.span, p.message, p.severity) for p in problems]


def _report(target: _Target, findings: _Findings) -> Report:
    text, packed = findings
    problems = [Problem(code, Span(a, b), message, level) for code, a, b, message, level in packed]
    return Report(target.path, text, target.snapshot.host.name, problems)
