"""From the flags that every subcommand shares to a snapshot."""

import os
from argparse import Namespace
from collections.abc import Callable

from slash_lsp.catalog.files import as_on_disk
from slash_lsp.catalog.scan import Environment
from slash_lsp.cli.arguments import UsageError
from slash_lsp.cli.parallel import in_background
from slash_lsp.cli.terminal import complain
from slash_lsp.project.detect import advice, likelier_host
from slash_lsp.project.packages import PackageFiles, find_package_files
from slash_lsp.project.project import Project, current_environment, scan_project
from slash_lsp.project.settings import SETTINGS


def working_directory(options: Namespace) -> str:
    if not os.path.isdir(options.cwd):
        raise UsageError(f"--cwd {options.cwd}: there is no such directory.")
    return as_on_disk(os.path.abspath(str(options.cwd)))


def open_project(options: Namespace, *, is_one_off: bool = False) -> Project:
    """Scan the working directory, and say so if the default host seems wrong."""
    project = project_at(options, working_directory(options), is_one_off=is_one_off)
    environment, default, settings, *_ = project.main
    if project.plan.is_installed:
        if not any(entry.origin.is_published for entry in project.main.catalog.entries):
            complain(f"this project has no package with commands for {default.agent}.", "note")
    elif not settings.host and (host := likelier_host(environment, default)):
        path = settings.path
        remedy = f"Set `host` in {environment.shorten(path)}" if path else "Run `slash-lsp init`"
        complain(f"{advice(host, default)} {remedy}, or pass --host {host.name}.", "note")
    return project


def project_at(options: Namespace, cwd: str, *, is_one_off: bool = False) -> Project:
    is_for_report = options.module != "expand" and not getattr(options, "json", False)
    environment = current_environment(cwd)._replace(is_for_report=is_for_report)
    if options.no_home:
        environment = environment.without_home()
    flags = {key: getattr(options, setting.field, None) for key, setting in SETTINGS.items()}
    overrides = {
        key: value for key, value in flags.items() if value is not None and value is not False
    }
    base, is_installed = working_directory(options), getattr(options, "installed", False)
    needs_packages = is_installed or options.module in ("check", "doctor")
    return scan_project(
        environment,
        overrides,
        is_one_off=is_one_off,
        overrides_base=base,
        packages=_start_walk(environment) if needs_packages else None,
        is_installed=is_installed,
    )


def _start_walk(environment: Environment) -> Callable[[], PackageFiles]:
    """Search the project for packages while the hosts' own folders are scanned."""
    result = in_background(lambda: tuple(find_package_files(environment)))
    return lambda: PackageFiles._make(result())
