"""The output formats of `check`."""

import os
from collections import Counter
from itertools import pairwise

from slash_lsp.base.codes import CODES, PACKAGE_CODES
from slash_lsp.base.lines import Lines
from slash_lsp.base.problems import Problem
from slash_lsp.base.text import Span, visible
from slash_lsp.catalog.files import file_key
from slash_lsp.catalog.scan import is_within
from slash_lsp.cli.folding import once_across_files
from slash_lsp.cli.summary import Run, summary
from slash_lsp.cli.targets import CheckedFile
from slash_lsp.cli.terminal import Piece, columns, write_json, write_lines
from slash_lsp.project.settings import SETTINGS_FILE

_STYLES = {"error": "bold red", "warning": "bold yellow", "information": "cyan", "hint": "dim"}
_CONTEXT = 70


def write_text(run: Run) -> None:
    output: list[list[Piece]] = []
    shorten = run.project.environment.shorten
    for report, lines, problem in run._replace(reports=once_across_files(run.reports)).located():
        severity = str(problem.severity)
        line, column = lines.position(problem.span.start)
        location = f"{shorten(report.target.path)}:{line + 1}:{column + 1}: "
        label = (f"{severity} [{problem.code}] ", _STYLES[severity])
        output.append([(location, "bold"), label, problem.message])
        if lines.text and _may_quote(report.target, problem):
            output += _excerpt(lines, problem.span, _STYLES[severity])
        output.append([])
    write_lines([*output, [summary(run)]])


def _may_quote(target: CheckedFile, problem: Problem) -> bool:
    """Whether a file's lines may be shown. An agent's settings hold tokens, on any line."""
    project, key = target.project, target.key
    if key not in project.config_files:
        return True
    name = os.path.basename(target.path)
    is_public = name == SETTINGS_FILE or problem.code in PACKAGE_CODES
    is_own = os.path.basename(key) == name and is_within(key, file_key(project.root))
    return is_public and is_own and not is_within(project.environment.home, project.root)


def _excerpt(lines: Lines, span: Span, style: str) -> list[list[Piece]]:
    """The offending line, and carets under the offence."""
    number = lines.number(span.start)
    line = lines.span(number)
    start = min(span.start, line.end)
    end = min(span.end, line.end, start + _CONTEXT)
    cuts = (max(line.start, start - _CONTEXT), start, end, min(line.end, end + _CONTEXT))
    before, marked, after = [
        visible(lines.text[a:b]).replace("\t", "    ") for a, b in pairwise(cuts)
    ]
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


def write_findings(run: Run) -> None:
    diagnostics = [
        {
            "path": report.target.path,
            "range": lines.range_as_json(problem.span),
            "severity": problem.severity,
            "code": problem.code,
            "message": problem.message,
            "host": problem.host,
        }
        for report, lines, problem in run.located()
    ]
    write_json({"diagnostics": diagnostics, "checked": run.checked})


def write_statistics(run: Run) -> None:
    counts = Counter(problem.code for report in run.reports for problem in report.problems)
    rows = sorted(counts.items(), key=lambda row: (-row[1], row[0]))
    if run.format == "json":
        write_json({"statistics": [{"code": code, "count": count} for code, count in rows]})
        return
    cells = [[(str(n), "bold"), (code, "yellow"), (CODES[code].summary, "")] for code, n in rows]
    write_lines([*columns(cells), [summary(run)]])
