"""Showing people a fault once, however many files repeat it. Programs and editors get each."""

import os
from collections.abc import Callable, Hashable, Sequence
from pathlib import PurePath

from slash_lsp.base.problems import Problem
from slash_lsp.catalog.walk import SKILL_FILE
from slash_lsp.cli.summary import Report, counted

_FEWEST_SHARING = 5
_MOST_NAMED = 3


def once_across_files(reports: Sequence[Report]) -> list[Report]:
    """Keep one of the findings that share a cause, and one of those in copies of a file."""
    originals = _folded(reports, _copy, 2, "identical file")
    originals = _folded(originals, _variable, 2, "other file")
    return _folded(originals, _shared_cause, _FEWEST_SHARING, "other file")


def _shared_cause(_: Report, problem: Problem) -> Hashable:
    return problem.shared_cause and (problem.code, problem.severity, problem.shared_cause)


def _variable(report: Report, problem: Problem) -> Hashable:
    """A variable that a folder's files lack is one fault, however few they are."""
    return problem.code == "not-replaced" and _shared_cause(report, problem)


def _copy(report: Report, problem: Problem) -> Hashable:
    # Loose skills of one name in different groups are published apart.
    parts = PurePath(report.target.path).parts
    name = parts[-3:] if parts[-1] == SKILL_FILE else parts[-2:]
    return report.text and (name, report.text, problem.code, problem.span, problem.message)


def _folded(
    reports: Sequence[Report],
    identify: Callable[[Report, Problem], Hashable],
    fewest: int,
    noun: str,
) -> list[Report]:
    groups: dict[Hashable, dict[int, int]] = {}
    for file, report in enumerate(reports):
        for place, problem in enumerate(report.problems):
            if identity := identify(report, problem):
                groups.setdefault(identity, {}).setdefault(file, place)
    kept = [dict(enumerate(report.problems)) for report in reports]
    for group in (group for group in groups.values() if len(group) >= fewest):
        first, *rest = sorted(group, key=lambda file: _remoteness(reports[file]))
        for file in rest:
            del kept[file][group[file]]
        shorten = reports[first].target.project.environment.shorten
        named = ", ".join(shorten(reports[file].target.path) for file in rest[:_MOST_NAMED])
        more = f"{counted(len(rest), noun)}: {named}{' and others' * (len(rest) > _MOST_NAMED)}"
        problem = kept[first][group[first]]
        kept[first][group[first]] = problem._replace(message=f"{problem.message} Also in {more}.")
    pairs = zip(reports, kept, strict=True)
    return [report._replace(problems=list(left.values())) for report, left in pairs if left]


def _remoteness(report: Report) -> tuple[int, int]:
    """Rank a file below its likely source: generated copies lie deeper, or in hidden folders."""
    path = report.target.path
    return path.count(f"{os.sep}."), path.count(os.sep)
