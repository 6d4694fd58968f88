"""`slash-lsp new`."""

import os
from argparse import Namespace

from slash_lsp.base.problems import InputError
from slash_lsp.cli.arguments import UsageError
from slash_lsp.cli.projects import open_project
from slash_lsp.cli.terminal import complain, write_lines
from slash_lsp.edits.creating import UndecidedHostError, create


def run(options: Namespace) -> int:
    project = open_project(options)
    try:
        path, typed, host = create(project, options.kind, options.name)
    except UndecidedHostError as error:
        names = ", ".join(host.name for host in error.hosts)
        raise UsageError(f"{error} Pass --host with one of {names}.") from None
    except InputError as error:
        complain(error.message)
        return 1
    shown = os.path.relpath(path, project.environment.cwd).replace(os.sep, "/")
    write_lines([[f"Created {shown}. Edit it, then type {typed} in {host.agent}."]])
    return 0
