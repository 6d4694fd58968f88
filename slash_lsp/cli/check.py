"""`slash-lsp check`."""

from argparse import Namespace

from slash_lsp.analysis.documents import Document
from slash_lsp.base.codes import Severity
from slash_lsp.base.problems import Problem
from slash_lsp.base.text import Span, line_around
from slash_lsp.cli import reports
from slash_lsp.cli.context import open_snapshot, snapshot_of
from slash_lsp.cli.parallel import map_forked
from slash_lsp.cli.reports import Report
from slash_lsp.cli.targets import Target, find_targets
from slash_lsp.cli.terminal import complain
from slash_lsp.diagnostics.engine import diagnose, diagnose_file

# What a report shows of a file's text and of its problems, in types that can cross from a worker.
_Findings = tuple[str, list[tuple[str, int, int, str, Severity | None, str | None]]]


def run(options: Namespace) -> int:
    # The files that discovery has no need of are then read by the workers, on every core.
    snapshot = open_snapshot(options, defers_reading=True)
    targets = find_targets(options, snapshot)
    if options.fix:
        from slash_lsp.cli.fixing import fix_file

        if sum(fix_file(target.snapshot, target.key, target.path) for target in targets):
            snapshot = snapshot_of(options, snapshot.main.environment.cwd)
            targets = find_targets(options, snapshot)
    found = [
        _report(target, findings)
        for target, findings in zip(targets, map_forked(_findings, targets), strict=True)
        if findings
    ]
    for view in snapshot.views:
        for warning in view.catalog.warnings:
            if not warning.startswith(tuple(f"{path}: " for path in view.catalog.problems)):
                complain(warning, "warning")
    reports.WRITERS[options.format](found, snapshot.main.environment, len(targets))
    failing = ("error", "warning") if options.strict else ("error",)
    return int(any(problem.severity in failing for report in found for problem in report.problems))


def _problems(target: Target) -> list[Problem]:
    snapshot, key, _, chat = target
    if not chat:
        return diagnose_file(snapshot, key)
    if chat.fault:
        return [chat.fault.as_problem()._replace(severity="error", host=snapshot.main.host.name)]
    return diagnose(snapshot, Document(chat.text, key, is_chat=True))


def _findings(target: Target) -> _Findings | None:
    if not (problems := _problems(target)):
        return None
    text = target.text
    shown = text[: line_around(text, max(problem.span.end for problem in problems)).end + 1]
    return shown, [(p.code, *p.span, p.message, p.severity, p.host) for p in problems]


def _report(target: Target, findings: _Findings) -> Report:
    text, packed = findings
    problems = [
        Problem(code, Span(a, b), message, level, host=host)
        for code, a, b, message, level, host in packed
    ]
    return Report(target.path, text, problems)
