"""What one `check` found and where it looked, and the line that sums that up."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from slash_lsp.base.codes import SEVERITIES
from slash_lsp.base.lines import Lines
from slash_lsp.base.problems import Problem
from slash_lsp.catalog.scan import is_within
from slash_lsp.cli.targets import CheckedFile
from slash_lsp.hosts import all_hosts
from slash_lsp.project.hosts_for import judges
from slash_lsp.project.project import Project

_MOST_FOLDERS_NAMED = 8


class Report(NamedTuple):
    """One file's problems."""

    target: CheckedFile
    text: str
    problems: list[Problem]


class Run(NamedTuple):
    """What one `check` found, and where it looked."""

    reports: Sequence[Report]
    project: Project
    targets: Sequence[CheckedFile]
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
    hosts = sorted({name for target in run.targets for name in target.hosts})
    sentences = [
        f"Checked {counted(len(judged), 'file')}: {tally or 'no problems'}.",
        f"{'Host' if len(hosts) == 1 else 'Hosts'}: {', '.join(hosts)}.",
    ]
    packages = {path for view in run.project.views for path in view.catalog.packages}
    if run.paths:
        packages = {p for p in packages if any(is_within(t.path, p) for t in run.targets)}
    if packages:
        sentences.append(f"Found {counted(len(packages), 'package')}.")
    return " ".join(sentences)


def nothing_found(run: Run) -> str:
    """Say that nothing was checked, where the search went, and what to set."""
    project = run.project
    host = project.views[0].host.agent if project.settings.host else None
    if run.paths:
        whose = f" for {host}" if host else ""
        return f"Found no command or skill files{whose} in {', '.join(run.paths)}."
    if run.manifests and not project.settings.exclude:
        return f"Checked {counted(run.manifests, 'manifest')}. Found no command or skill files."
    if project.settings.exclude and any(judges(project, key) for key in project.checked_files()):
        return "Found no command or skill files that `exclude` leaves to check."
    folders = (f for each in all_hosts() for f in each.patterns.folders[:1] if each.patterns.signs)
    if host:
        folders = (f for f in project.views[0].host.patterns.folders if not f.scripts)
    named = list(dict.fromkeys(f"{folder.root}/{folder.name}" for folder in folders))
    return (
        f"Found no command or skill files. Looked in {host or 'each agent'}'s folders "
        f"({', '.join(named[:_MOST_FOLDERS_NAMED])}), and for plugins, extensions and "
        f"SKILL.md files below {project.environment.cwd}. "
        "For a bare folder of commands, set `commandDirs` or pass --commands."
    )
