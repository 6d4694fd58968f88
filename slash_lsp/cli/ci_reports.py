"""The output formats of `check` that CI services read."""

import contextlib
import os
import re
from collections import Counter
from collections.abc import Sequence
from hashlib import sha256
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from slash_lsp.base.codes import CODES, SEVERITIES, Code
from slash_lsp.base.lines import Lines
from slash_lsp.base.problems import Problem
from slash_lsp.base.text import Span, visible
from slash_lsp.base.version import __version__
from slash_lsp.catalog.scan import is_within
from slash_lsp.cli.summary import Run, summary
from slash_lsp.cli.terminal import write_json
from slash_lsp.diagnostics.manual import help_text
from slash_lsp.edits.reach import repository_of
from slash_lsp.features import markup
from slash_lsp.project.baseline import BaselineKey, identify

_SARIF_LEVELS = {"error": "error", "warning": "warning"}
_GITHUB_LEVELS, _GITHUB_SHOWS = ("error", "warning"), 10
# GitHub drops a summary of over 1 MiB.
_MOST_SUMMARY_BYTES = 900_000


def _checkout_root(run: Run) -> str:
    """Return what CI matches paths against: the repository's root, else where it runs us."""
    cwd = os.path.realpath(run.project.environment.cwd)
    with contextlib.suppress(FileNotFoundError):  # The shell's directory has been deleted.
        return repository_of(cwd) or os.getcwd()
    return os.devnull


def _in_checkout(root: str, path: str) -> str:
    """Return a file's path from the root. For a link, that is its target, which holds the lines."""
    folder, name = os.path.split(path)
    target = os.path.realpath(path) if os.path.exists(path) else ""
    for spelling in (target, os.path.join(os.path.realpath(folder), name), path):
        if is_within(spelling, root):
            return os.path.relpath(spelling, root).replace(os.sep, "/")
    return path.replace(os.sep, "/")


def _region(lines: Lines, span: Span) -> tuple[int, int, int, int]:
    """The start's line and column, then the end's, counted from 1."""
    (line, column), (end_line, end_column) = lines.position(span.start), lines.position(span.end)
    return line + 1, column + 1, end_line + 1, end_column + 1


class _Annotation(NamedTuple):
    level: str
    path: str
    region: tuple[int, int, int, int]
    problem: Problem


def write_github(run: Run) -> None:
    """Print the worst first, since GitHub shows only a few. The rest go to the job's summary."""
    root = _checkout_root(run)
    found = [
        _Annotation(
            str(problem.severity) if problem.severity in _GITHUB_LEVELS else "notice",
            _in_checkout(root, report.target.path),
            _region(lines, problem.span),
            problem,
        )
        for report, lines, problem in run.located()
    ]
    found.sort(key=lambda each: SEVERITIES.index(each.problem.severity))
    shown, unshown = Counter[str](), []
    for each in found:
        print(_workflow_command(each))
        shown[each.level] += 1
        if shown[each.level] > _GITHUB_SHOWS:
            unshown.append(each)
    if unshown:
        print(f"{summary(run)} GitHub shows only the first {_GITHUB_SHOWS} of each level.")
        if path := os.environ.get("GITHUB_STEP_SUMMARY"):
            with open(path, "a", encoding="utf-8", errors="replace") as file:
                file.write(_job_summary(run, unshown))


def _workflow_command(annotation: _Annotation) -> str:
    def escaped(text: str, also: str = "") -> str:
        # `##[` starts a workflow command of the older kind anywhere in a line.
        text = re.sub(f"[%\r\n{also}]", lambda match: f"%{ord(match[0]):02X}", text)
        return visible(text).replace("##[", "## [")

    level, path, (line, column, end_line, end_column), problem = annotation
    where = f"file={escaped(path, ':,')},line={line},endLine={end_line}"
    if line == end_line:
        where += f",col={column},endColumn={end_column}"
    return f"::{level} {where},title={problem.code}::{escaped(problem.message)}"


def _job_summary(run: Run, unshown: Sequence[_Annotation]) -> str:
    rows = [
        f"- {markup.code(f'{path}:{region[0]}')} {level} `{problem.code}`: "
        f"{markup.message(problem.message)}\n"
        for level, path, region, problem in unshown
    ]
    sizes = accumulate(len(row.encode(errors="replace")) for row in rows)
    fitting = sum(size < _MOST_SUMMARY_BYTES for size in sizes)
    more = f"\nThe log has {len(rows) - fitting} more.\n" if rows[fitting:] else ""
    opening = f"### slash-lsp\n\n{markup.plain(summary(run))} These are not shown on the lines:"
    return f"{opening}\n\n{''.join(rows[:fitting])}{more}"


def write_sarif(run: Run) -> None:
    root, codes, results = _checkout_root(run), list(CODES), []
    seen = Counter[BaselineKey]()
    for report, lines, problem in run.located():
        path = _in_checkout(root, report.target.path)
        uri = Path(path).as_uri() if os.path.isabs(path) else quote(path, errors="surrogateescape")
        corners = ("startLine", "startColumn", "endLine", "endColumn")
        region = dict(zip(corners, _region(lines, problem.span), strict=True))
        finding = identify(path, report.text, problem)
        seen[finding] += 1
        digest = sha256(ascii((*finding, seen[finding])).encode()).hexdigest()[:32]
        results.append(
            {
                "ruleId": problem.code,
                "ruleIndex": codes.index(problem.code),
                "level": _SARIF_LEVELS.get(str(problem.severity), "note"),
                "message": {"text": _sarif_text(visible(problem.message))},
                "locations": [
                    {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}
                ],
                # GitHub reads no fingerprint of another name.
                "partialFingerprints": {"primaryLocationLineHash": digest},
            }
        )
    rules = list(map(_sarif_rule, CODES.values()))
    tool = {"driver": {"name": "slash-lsp", "version": __version__, "rules": rules}}
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    runs = [{"tool": tool, "columnKind": "utf16CodeUnits", "results": results}]
    write_json({"$schema": schema, "version": "2.1.0", "runs": runs})


def _sarif_rule(code: Code) -> dict[str, object]:
    explanation = _sarif_text(help_text(code))
    return {
        "id": code.name,
        "shortDescription": {"text": _sarif_text(code.summary)},
        "fullDescription": {"text": " ".join(explanation.partition("\n\n")[0].split())},
        "help": {"text": explanation, "markdown": explanation},
        "defaultConfiguration": {"level": _SARIF_LEVELS.get(code.severity, "note")},
    }


def _sarif_text(text: str) -> str:
    """Escape a message, in which braces make a placeholder and brackets can make a link."""
    return text.replace("{", "{{").replace("}", "}}").replace("](", "] (")
