"""What one `check` found and where it looked, and the line that sums that up."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from slash_lsp.base.codes import SEVERITIES
from slash_lsp.base.lines import Lines
from slash_lsp.base.problems import Problem
from slash_lsp.catalog.scan import is_within
from slash_lsp.cli.targets import Target
from slash_lsp.hosts.base import Host
from slash_lsp.project.detect import hosts_in_use
from slash_lsp.project.project import Project

_MOST_FOLDERS_NAMED = 6


class Report(NamedTuple):
    """One file's problems."""

    target: Target
    text: str
    problems: list[Problem]

    @property
    def path(self) -> str:
        return self.target.path


class Run(NamedTuple):
    """What one `check` found, and where it looked."""

    reports: Sequence[Report]
    project: Project
    targets: Sequence[Target]
    format: str
    paths: Sequence[str]

    @property
    def checked(self) -> int:
        """The number of command and skill files."""
        return len([target for target in self.targets if target.views])

    @property
    def manifests(self) -> int:
        """The number of package manifests, if the whole project is checked."""
        return 0 if self.paths else len(self.project.plan.packages.manifests)

    def located(self) -> Iterator[tuple[Report, Lines, Problem]]:
        for report in self.reports:
            lines = Lines(report.text)
            for problem in report.problems:
                yield report, lines, problem


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def summary(run: Run) -> str:
    counts = Counter(str(p.severity) for report in run.reports for p in report.problems)
    tally = ", ".join(
        counted(counts[s], s.replace("information", "note")) for s in SEVERITIES if counts[s]
    )
    judged = [target.views for target in run.targets if target.views]
    if not judged:
        return f"{nothing_found(run)} Other files: {tally}." if tally else nothing_found(run)
    hosts = sorted({view.host.name for each in judged for view in each})
    sentences = [
        f"Checked {counted(len(judged), 'file')}: {tally or 'no problems'}.",
        f"{'Host' if len(hosts) == 1 else 'Hosts'}: {', '.join(hosts)}.",
    ]
    packages = {path for view in run.project.views for path in view.catalog.packages}
    if run.paths:
        packages = {p for p in packages if any(is_within(t.path, p) for t in run.targets)}
    if packages:
        sentences.append(f"Found {counted(len(packages), 'package')}.")
    return " ".join([*sentences, *_host_reminder(run, hosts)])


def _host_reminder(run: Run, judges: Sequence[str]) -> Iterator[str]:
    """Say what the lack of a `host` setting has meant for this run, if anything."""
    environment, default, settings, *_ = run.project.main
    if settings.host or settings.has_unknown_host:
        return
    others = [host for host in hosts_in_use(environment) if host is not default]
    if others and default.name in judges:
        yield (
            f"No host is set, so {default.agent}'s rules apply, "
            f"though the project shows signs of {' and '.join(host.agent for host in others)}."
        )
    if not run.paths and (skipped := _unread_folders(run.project, others)):
        yield f"Set a host to check {' and '.join(skipped)} too."


def _unread_folders(project: Project, hosts: Sequence[Host]) -> list[str]:
    """Return these hosts' command folders that exist, and that no view has read."""
    environment = project.main.environment
    read = {origin.directory for view in project.views for origin in view.catalog.origins}
    folders = (folder for host in hosts for folder in host.patterns.folders)
    paths = {os.path.join(environment.cwd, f.root, f.name) for f in folders if f.kind != "skill"}
    return sorted(environment.shorten(path) for path in paths - read if os.path.isdir(path))


def nothing_found(run: Run) -> str:
    """Say that nothing was checked, where the search went, and what to set."""
    environment, host, settings, catalog, *_ = run.project.main
    if run.paths:
        return f"Found no command or skill files for {host.agent} in {', '.join(run.paths)}."
    if run.manifests and not settings.exclude:
        return f"Checked {counted(run.manifests, 'manifest')}. Found no command or skill files."
    if settings.exclude and any(map(run.project.views_of, run.project.checked_files())):
        return "Found no command or skill files that `exclude` leaves to check."
    folders = dict.fromkeys(
        environment.shorten(origin.directory)
        for kind in ("file", "skill")
        for origin in catalog.origins
        if origin.kind == kind and origin.level == "project" and origin.directory
    )
    return (
        f"Found no command or skill files. Looked in {host.agent}'s folders "
        f"({', '.join(list(folders)[:_MOST_FOLDERS_NAMED])}), and for plugins, extensions and "
        f"SKILL.md files below {environment.cwd}. For another agent, set `host` or pass --host. "
        "For a bare folder of commands, set `commandDirs` or pass --commands."
    )
