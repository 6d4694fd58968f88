"""The output formats of `check`."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from slash_lsp.catalog.files import SourceFile
from slash_lsp.catalog.scan import Place
from slash_lsp.cli.terminal import Piece, write_json, write_lines
from slash_lsp.syntax.lines import Lines
from slash_lsp.syntax.problems import Problem
from slash_lsp.syntax.text import Span, visible

_STYLES = {"error": "bold red", "warning": "bold yellow", "information": "cyan", "hint": "dim"}
_CONTEXT = 70


class Report(NamedTuple):
    """One file's problems."""

    path: str
    file: SourceFile
    host: str
    problems: list[Problem]


def _located(reports: Sequence[Report]) -> Iterator[tuple[Report, Lines, Problem]]:
    for report in reports:
        lines = Lines(report.file.text)
        for problem in report.problems:
            yield report, lines, problem


def _write_text(reports: Sequence[Report], place: Place, checked: int) -> None:
    output: list[list[Piece]] = []
    counts: Counter[str] = Counter()
    for report, lines, problem in _located(reports):
        severity = str(problem.severity)
        counts[severity] += 1
        line, column = lines.position(problem.span.start)
        location = f"{place.shorten(report.path)}:{line + 1}:{column + 1}: "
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


def _write_json(reports: Sequence[Report], place: Place, checked: int) -> None:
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
            "host": report.host,
        }
        for report, lines, problem in _located(reports)
    ]
    write_json({"diagnostics": diagnostics})


WRITERS: dict[str, Callable[[Sequence[Report], Place, int], None]] = {
    "text": _write_text,
    "json": _write_json,
}
