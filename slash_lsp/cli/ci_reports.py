"""The output formats of `check` that CI services read."""

import contextlib
import os
import re
from collections import Counter
from hashlib import sha256
from pathlib import Path
from urllib.parse import quote

from slash_lsp.base.codes import CODES, Code
from slash_lsp.base.lines import Lines
from slash_lsp.base.text import Span, visible
from slash_lsp.base.version import __version__
from slash_lsp.catalog.scan import is_within
from slash_lsp.cli.summary import Run
from slash_lsp.cli.terminal import write_json
from slash_lsp.diagnostics.manual import help_text, help_uri
from slash_lsp.edits.reach import repository_of
from slash_lsp.project.baseline import BaselineKey, identify

_SARIF_LEVELS = {"error": "error", "warning": "warning"}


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


def write_github(run: Run) -> None:
    def escaped(text: str, also: str = "") -> str:
        # `##[` starts a workflow command of the older kind anywhere in a line.
        text = re.sub(f"[%\r\n{also}]", lambda match: f"%{ord(match[0]):02X}", text)
        return visible(text).replace("##[", "## [")

    root = _checkout_root(run)
    for report, lines, problem in run.located():
        level = problem.severity if problem.severity in ("error", "warning") else "notice"
        line, column, end_line, end_column = _region(lines, problem.span)
        path = escaped(_in_checkout(root, report.target.path), ":,")
        where = f"file={path},line={line},endLine={end_line}"
        if line == end_line:
            where += f",col={column},endColumn={end_column}"
        print(f"::{level} {where},title={problem.code}::{escaped(problem.message)}")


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
                "partialFingerprints": {"slashLsp/v1": digest},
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
        "helpUri": help_uri(code),
        "defaultConfiguration": {"level": _SARIF_LEVELS.get(code.severity, "note")},
    }


def _sarif_text(text: str) -> str:
    """Escape a message, in which braces make a placeholder and brackets can make a link."""
    return text.replace("{", "{{").replace("}", "}}").replace("](", "] (")
