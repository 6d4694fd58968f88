"""Reporting a fault once, however often a file repeats it."""

from collections.abc import Iterable, Sequence
from operator import attrgetter

from slash_lsp.base.codes import SEVERITIES
from slash_lsp.base.lines import Lines
from slash_lsp.base.problems import Fix, Problem

_MOST_LINES = 5


def once_per_cause(problems: Iterable[Problem], text: str) -> list[Problem]:
    """Fold each problem into the gravest of its cause, whose fix then mends them all."""
    groups: dict[object, list[Problem]] = {}
    for number, problem in enumerate(problems):
        key = (problem.code, problem.cause, problem.host)
        groups.setdefault(key if problem.cause else number, []).append(problem)
    ranked = (sorted(group, key=_mildness) for group in groups.values())
    folded = (_folded(first, rest, text) if rest else first for first, *rest in ranked)
    return sorted(folded, key=attrgetter("span"))


def once_per_syntax(problems: Sequence[Problem], text: str) -> list[Problem]:
    """Keep one host's word on syntax that several leave as typed, and that none can fix."""
    speakers: dict[str, str | None] = {}
    return [
        problem
        for problem in problems
        if problem.code != "not-replaced"
        or problem.fixes
        or speakers.setdefault(problem.span.of(text), problem.host) == problem.host
    ]


def _mildness(problem: Problem) -> int:
    return SEVERITIES.index(problem.severity)


def _folded(first: Problem, rest: Sequence[Problem], text: str) -> Problem:
    lines = Lines(text)
    numbers = sorted({lines.number(problem.span.start) + 1 for problem in rest})
    listed = ", ".join(map(str, numbers[:_MOST_LINES])) + " and others" * bool(
        numbers[_MOST_LINES:]
    )
    more = f"The same goes for {len(rest)} more, on line{'s' * (len(numbers) > 1)} {listed}."
    fixes = first.fixes
    if fixes and all(problem.fixes for problem in rest):
        each = [problem.fixes[0] for problem in sorted((first, *rest), key=attrgetter("span"))]
        edits = tuple(edit for fix in each for edit in fix.edits)
        title = f"{fixes[0].title}, and likewise {len(rest)} more"
        fixes = (Fix(title, edits, all(fix.safe for fix in each)), *fixes)
    return first._replace(message=f"{first.message} {more}", fixes=fixes)
