"""`slash-lsp check`."""

import os
from argparse import Namespace
from collections.abc import Callable, Sequence

from slash_lsp.base.codes import CODES, Severity
from slash_lsp.base.problems import Problem
from slash_lsp.base.text import Span, line_around
from slash_lsp.catalog.entries import PROMPTS_KEPT
from slash_lsp.catalog.files import file_key
from slash_lsp.cli import reports
from slash_lsp.cli.arguments import UsageError
from slash_lsp.cli.context import open_project, project_at, working_directory
from slash_lsp.cli.parallel import map_forked
from slash_lsp.cli.summary import Report, Run, counted, nothing_found
from slash_lsp.cli.targets import Target, find_targets, located
from slash_lsp.cli.terminal import complain
from slash_lsp.diagnostics.engine import diagnose, diagnose_file, diagnose_foreign, prepare
from slash_lsp.index.documents import Document

# What a report shows of a file's text and of its problems, in types that can cross from a worker.
_Findings = tuple[str, list[tuple[str, int, int, str, Severity | None, str | None]]]


def run(options: Namespace) -> int:
    _flags_as_settings(options)
    options.paths = [path for given in options.paths for path in _expanded(given)]
    # The files that discovery has no need of are then read by the workers, on every core.
    project = open_project(options, is_one_off=True)
    if options.baseline and project.baseline is None:
        raise UsageError(f"{options.baseline} is missing, or no baseline. Use --write-baseline.")
    if options.write_baseline:
        from slash_lsp.cli.baselines import replaced_baseline, write_baseline

        replaced = replaced_baseline(options.write_baseline, project)
    targets, has_failed = find_targets(options, project), False
    if options.fix or options.diff:
        from slash_lsp.cli.fixing import fix_files

        fixes = fix_files(options, project, targets)
        has_failed = fixes.has_failed
        if options.diff:
            complain(f"{counted(fixes.changed, 'file')} would be changed.", "note")
            return int(has_failed or fixes.changed > 0)
        if fixes.changed:
            project = project_at(options, project.environment.cwd)
            targets = find_targets(options, project)
    found = [
        _report(target, findings)
        for target, findings in zip(targets, map_forked(_check, targets), strict=True)
        if findings
    ]
    for view in (view for view in project.views if not view.is_guest):
        for warning in view.catalog.warnings:
            if not warning.startswith(tuple(f"{path}: " for path in view.catalog.problems)):
                complain(warning, "warning")
    problems = [problem for report in found for problem in report.problems]
    has_failed |= any(problem.code == "discovery-failed" for problem in problems)
    if options.write_baseline and not has_failed:
        return write_baseline(options.write_baseline, replaced, found)
    root = file_key(project.environment.cwd)
    paths = () if all(file_key(path) == root for path in options.paths) else options.paths
    run = Run(found, project, targets, options.format, () if options.hook else paths)
    _writer(options)(run)
    if not run.checked:
        if options.format != "text":
            complain(nothing_found(run), "note")
        has_failed |= options.strict and not (paths or run.manifests)
    failing = ("error", "warning") if options.strict else ("error",)
    return int(has_failed or any(problem.severity in failing for problem in problems))


def _expanded(given: str) -> list[str]:
    """Expand a pattern such as `*.md`, which the shells of Windows leave to the program."""
    if os.path.lexists(given):
        return [given]
    import glob

    return sorted(glob.glob(given, recursive=True)) or [given]


def _flags_as_settings(options: Namespace) -> None:
    """Turn the flags that choose findings into the settings that the engine applies."""
    if options.statistics and options.format not in ("text", "json"):
        raise UsageError("--statistics prints text or JSON.")
    unselected = [code for code in CODES if code not in (options.select or CODES)]
    options.severity = dict.fromkeys((*unselected, *(options.ignored_codes or ())), "off")
    cwd = working_directory(options)
    options.command_dirs = options.command_dirs and [
        located(path, cwd) for path in options.command_dirs
    ]
    if options.write_baseline:
        options.baseline = ""  # The new one holds what the old one accepts, too.
    elif options.baseline:
        options.baseline = os.path.abspath(options.baseline)


def _writer(options: Namespace) -> Callable[[Run], None]:
    if options.statistics:
        return reports.write_statistics
    if options.format in ("text", "json"):
        return reports.write_text if options.format == "text" else reports.write_findings
    from slash_lsp.cli import ci_reports

    return ci_reports.write_github if options.format == "github" else ci_reports.write_sarif


def _problems(target: Target) -> list[Problem]:
    project, key, _, views, file, reader = target
    if reader:
        return diagnose_foreign(project, key, target.text, reader)
    if not file:
        return diagnose_file(project, key)
    if file.fault:
        return [file.fault.as_problem()._replace(severity="error", host=views[0].host.name)]
    return diagnose(project, Document(file.text, key, is_chat=True), views)


def _check(targets: Sequence[Target]) -> list[_Findings | None]:
    found: list[_Findings | None] = []
    for start in range(0, len(targets), PROMPTS_KEPT):
        few = targets[start : start + PROMPTS_KEPT]
        prepare([entry for t in few for view in t.views for entry in view.catalog.in_file(t.key)])
        found += map(_findings, few)
    return found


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
    return Report(target, text, problems)
