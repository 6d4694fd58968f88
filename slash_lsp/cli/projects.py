"""From the flags that every subcommand shares to a project."""

import os
from argparse import Namespace
from collections.abc import Iterable

from slash_lsp.base.problems import quoted
from slash_lsp.catalog.files import SourceFile, as_on_disk
from slash_lsp.catalog.walk import SKILL_FILE
from slash_lsp.cli.arguments import UsageError
from slash_lsp.cli.terminal import complain
from slash_lsp.project.catalogs import Plan
from slash_lsp.project.detect import guests_for
from slash_lsp.project.packages import PackageFiles, files_around, find_package_files
from slash_lsp.project.project import Project, current_environment, scan_project
from slash_lsp.project.settings import SETTINGS
from slash_lsp.project.view import HostView


def working_directory(options: Namespace) -> str:
    if not os.path.isdir(options.cwd):
        raise UsageError(f"--cwd {options.cwd}: there is no such directory.")
    return as_on_disk(os.path.abspath(str(options.cwd)))


def open_project(options: Namespace) -> Project:
    """Scan the working directory, and say so if `--installed` finds nothing to install."""
    project = project_at(options, working_directory(options))
    entries = (entry for view in project.views_in_use for entry in view.catalog.definitions)
    if project.plan.is_installed and not any(entry.origin.is_published for entry in entries):
        agents = " or ".join(view.host.agent for view in project.views_in_use)
        complain(f"this project has no package with commands for {agents}.", "note")
    return project


def project_at(options: Namespace, cwd: str) -> Project:
    SourceFile.keeps_prompts = True
    is_for_report = options.module != "expand" and not getattr(options, "json", False)
    environment = current_environment(cwd)._replace(is_for_report=is_for_report)
    if options.no_home:
        environment = environment.without_home()
    flags = {key: getattr(options, setting.field, None) for key, setting in SETTINGS.items()}
    overrides = {
        key: value for key, value in flags.items() if value is not None and value is not False
    }
    base, is_installed = working_directory(options), getattr(options, "installed", False)
    needs_packages = is_installed or options.module in ("check", "convert", "doctor")
    given = getattr(options, "paths", ())
    paths = [os.path.abspath(path) for path in given]
    # A commit hook passes every changed file, which is not the user's choice.
    named = (
        ()
        if getattr(options, "hook", False)
        else (*paths, *(os.path.normpath(os.path.join(base, path)) for path in given))
    )
    packages = find_package_files(environment, named=named) if needs_packages else PackageFiles()
    guests = {name for path in paths for name in guests_for(environment, path)}
    plan = Plan(overrides, base, packages, is_installed, guests=guests)
    return scan_project(environment, plan)


def report_failures(views: Iterable[HostView]) -> list[str]:
    """Print and return the internal errors that left some commands unfound."""
    failures = [failure for view in views for failure in view.failures]
    for failure in failures:
        complain(failure)
    return failures


def note_package(project: Project, typed: str | None = None) -> None:
    """At a package's root, point to `--installed`: for a `typed` name, only if it has that."""
    environment = project.environment
    here = files_around(environment.cwd, os.path.join(environment.cwd, SKILL_FILE))
    if project.plan.is_installed or not here.manifests:
        return
    if typed:
        plan = project.plan._replace(packages=find_package_files(environment))
        spellings = (
            view.host.route.spelling(entry)
            for view in scan_project(environment, plan, previous=project).all_views
            for entry in view.catalog.entries
            if view.package and entry.callable_names and f":{entry.name}".endswith(f":{typed}")
        )
        if not (spelling := next(spellings, None)):
            return
        subject = f"{quoted(spelling)} is in this folder's package"
    else:
        subject = "this folder is a package"
    complain(f"{subject}. Pass --installed to see it as its users do.", "note")
