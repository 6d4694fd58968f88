"""`slash-lsp check`."""

import os
from argparse import Namespace
from collections.abc import Callable
from functools import partial

from slash_lsp.base.codes import CODES
from slash_lsp.base.problems import Problem
from slash_lsp.catalog.files import SourceFile, file_key
from slash_lsp.cli import reports
from slash_lsp.cli.arguments import UsageError
from slash_lsp.cli.parallel import map_forked
from slash_lsp.cli.projects import open_project, project_at, working_directory
from slash_lsp.cli.summary import Report, Run, counted, nothing_found
from slash_lsp.cli.targets import CheckedFile, expanded, find_targets, located
from slash_lsp.cli.terminal import complain
from slash_lsp.diagnostics.engine import diagnose, diagnose_file, diagnose_foreign
from slash_lsp.index.budgets import overflowing_files
from slash_lsp.index.documents import Document
from slash_lsp.project.disk import Disk


def run(options: Namespace) -> int:
    _flags_as_settings(options)
    options.paths = [path for given in options.paths for path in expanded(given)]
    project = open_project(options)
    if options.baseline and project.baseline is None:
        raise UsageError(f"{options.baseline} is missing, or no baseline. Use --write-baseline.")
    # What most runs do not need is imported late, since starting takes much of their time.
    if options.write_baseline or project.baseline:
        from slash_lsp.cli import baselines
    if options.write_baseline:
        replaced = baselines.replaced_baseline(options.write_baseline, project)
    targets, has_failed = find_targets(options, project), False
    if options.fix or options.diff:
        from slash_lsp.cli.fixing import apply_fixes

        fixes = apply_fixes(options, project, targets)
        has_failed = fixes.has_failed
        if options.diff:
            complain(f"{counted(fixes.changed, 'file')} would be changed.", "note")
            return int(has_failed or fixes.changed > 0)
        if fixes.changed:
            project = project_at(options, project.environment.cwd)
            targets = find_targets(options, project)
    overflowing_files(project)  # Once, before each worker would read every header for it.
    SourceFile.keeps_prompts = False  # This is each file's last use.
    checked = zip(targets, map_forked(partial(_problems, {}), targets), strict=True)
    found = [Report(target, target.text, problems) for target, problems in checked if problems]
    for view in (view for view in project.views if not view.is_guest):
        for warning in view.catalog.warnings:
            if not warning.startswith(tuple(f"{path}: " for path in view.catalog.problems)):
                complain(warning, "warning")
    problems = [problem for report in found for problem in report.problems]
    has_failed |= any(problem.code == "discovery-failed" for problem in problems)
    if options.write_baseline and not has_failed:
        return baselines.write_baseline(options.write_baseline, replaced, found)
    root = file_key(project.environment.cwd)
    paths = () if all(file_key(path) == root for path in options.paths) else options.paths
    run = Run(found, project, targets, options.format, () if options.hook else paths)
    _writer(options)(run)
    if project.baseline:
        baselines.report_stale(project, targets, is_whole=not run.paths)
    if not run.checked:
        if options.format != "text":
            complain(nothing_found(run), "note")
        has_failed |= options.strict and not (paths or run.manifests)
    failing = ("error", "warning") if options.strict else ("error",)
    return int(has_failed or any(problem.severity in failing for problem in problems))


def _writer(options: Namespace) -> Callable[[Run], None]:
    if options.statistics:
        return reports.write_statistics
    if options.format in ("text", "json"):
        return reports.write_text if options.format == "text" else reports.write_findings
    from slash_lsp.cli import ci_reports

    return ci_reports.write_github if options.format == "github" else ci_reports.write_sarif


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


def _problems(disks: dict[str, Disk], target: CheckedFile) -> list[Problem]:
    """`disks` keeps one for each project, as its files ask about the same folders."""
    project, key, views, file = target.project, target.key, target.views, target.unscanned
    if target.reader:
        return diagnose_foreign(project, key, target.text, target.reader)
    if not file:
        if (cwd := project.environment.cwd) not in disks:
            disks[cwd] = Disk(project.environment)
        return diagnose_file(project, key, disks[cwd])
    if file.fault:
        return [file.fault.as_problem()._replace(severity="error", host=views[0].host.name)]
    return diagnose(project, Document(file.text, key, is_chat=True), views)
