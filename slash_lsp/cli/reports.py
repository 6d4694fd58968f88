"""The output formats of `check`."""

import contextlib
import os
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from slash_lsp.base.codes import CODES
from slash_lsp.base.lines import Lines
from slash_lsp.base.problems import Problem
from slash_lsp.base.text import Span, visible
from slash_lsp.base.version import __version__
from slash_lsp.catalog.scan import Environment, is_within
from slash_lsp.cli.terminal import Piece, write_json, write_lines

_STYLES = {"error": "bold red", "warning": "bold yellow", "information": "cyan", "hint": "dim"}
_CONTEXT = 70


class Report(NamedTuple):
    """One file's problems."""

    path: str
    text: str
    problems: list[Problem]


def _located(reports: Sequence[Report]) -> Iterator[tuple[Report, Lines, Problem]]:
    for report in reports:
        lines = Lines(report.text)
        for problem in report.problems:
            yield report, lines, problem


def _write_text(reports: Sequence[Report], environment: Environment, checked: int) -> None:
    output: list[list[Piece]] = []
    counts: Counter[str] = Counter()
    for report, lines, problem in _located(reports):
        severity = str(problem.severity)
        counts[severity] += 1
        line, column = lines.position(problem.span.start)
        location = f"{environment.shorten(report.path)}:{line + 1}:{column + 1}: "
        label = (f"{severity} [{problem.code}] ", _STYLES[severity])
        output.append([(location, "bold"), label, problem.message])
        if lines.text:
            output += _excerpt(lines, problem.span, _STYLES[severity])
        output.append([])
    tally = [
        _counted(counts[name], name.replace("information", "note"))
        for name in _STYLES
        if counts[name]
    ]
    output.append([f"Checked {_counted(checked, 'file')}: {', '.join(tally) or 'no problems'}."])
    write_lines(output)


def _excerpt(lines: Lines, span: Span, style: str) -> list[list[Piece]]:
    """The offending line, and carets under the offence."""
    number = lines.number(span.start)
    line = lines.span(number)
    start = min(span.start, line.end)
    end = min(span.end, line.end, start + _CONTEXT)
    cuts = (max(line.start, start - _CONTEXT), start, end, min(line.end, end + _CONTEXT))
    before, marked, after = (
        visible(lines.text[a:b]).replace("\t", "    ") for a, b in pairwise(cuts)
    )
    gutter = f"{number + 1:>4} | "
    carets = " " * _width(before) + "^" * max(1, _width(marked))
    return [
        [(gutter, "dim"), before + marked + after],
        [("| ".rjust(len(gutter)), "dim"), (carets, style)],
    ]


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def _write_json(reports: Sequence[Report], environment: Environment, checked: int) -> None:
    def position(lines: Lines, offset: int) -> dict[str, int]:
        return dict(zip(("line", "character"), lines.position(offset), strict=True))

    diagnostics = [
        {
            "path": report.path,
            "range": {
                "start": position(lines, problem.span.start),
                "end": position(lines, problem.span.end),
            },
            "severity": problem.severity,
            "code": problem.code,
            "message": problem.message,
            "host": problem.host,
        }
        for report, lines, problem in _located(reports)
    ]
    write_json({"diagnostics": diagnostics})


def _from_here(path: str) -> str:
    """CI services match paths against the checkout, which is where they run us."""
    with contextlib.suppress(FileNotFoundError):  # The working directory has been deleted.
        here, spelling = os.getcwd(), path
        if not is_within(path, here):  # The system knows it only by its real path.
            directory, name = os.path.split(path)
            spelling = os.path.join(os.path.realpath(directory), name)
        if is_within(spelling, here):
            path = os.path.relpath(spelling)
    return path.replace(os.sep, "/")


def _region(lines: Lines, span: Span) -> tuple[int, int, int, int]:
    """The start's line and column, then the end's, counted from 1."""
    (line, column), (end_line, end_column) = lines.position(span.start), lines.position(span.end)
    return line + 1, column + 1, end_line + 1, end_column + 1


def _write_github(reports: Sequence[Report], environment: Environment, checked: int) -> None:
    def escaped(text: str, also: str = "") -> str:
        # `##[` starts a workflow command of the older kind anywhere in a line.
        text = re.sub(f"[%\r\n{also}]", lambda match: f"%{ord(match[0]):02X}", text)
        return visible(text).replace("##[", "## [")

    for report, lines, problem in _located(reports):
        level = problem.severity if problem.severity in ("error", "warning") else "notice"
        line, column, end_line, end_column = _region(lines, problem.span)
        where = f"file={escaped(_from_here(report.path), ':,')},line={line},endLine={end_line}"
        if line == end_line:
            where += f",col={column},endColumn={end_column}"
        print(f"::{level} {where},title={problem.code}::{escaped(problem.message)}")


def _write_sarif(reports: Sequence[Report], environment: Environment, checked: int) -> None:
    from urllib.parse import quote

    results = []
    for report, lines, problem in _located(reports):
        path = _from_here(report.path)
        uri = Path(path).as_uri() if os.path.isabs(path) else quote(path, errors="surrogateescape")
        corners = ("startLine", "startColumn", "endLine", "endColumn")
        region = dict(zip(corners, _region(lines, problem.span), strict=True))
        results.append(
            {
                "ruleId": problem.code,
                "level": problem.severity if problem.severity in ("error", "warning") else "note",
                # In SARIF, brackets can make a link.
                "message": {"text": visible(problem.message).replace("](", "] (")},
                "locations": [
                    {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}
                ],
            }
        )
    rules = [{"id": code} for code in CODES]
    tool = {"driver": {"name": "slash-lsp", "version": __version__, "rules": rules}}
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    run = {"tool": tool, "columnKind": "utf16CodeUnits", "results": results}
    write_json({"$schema": schema, "version": "2.1.0", "runs": [run]})


WRITERS: dict[str, Callable[[Sequence[Report], Environment, int], None]] = {
    "text": _write_text,
    "json": _write_json,
    "github": _write_github,
    "sarif": _write_sarif,
}
