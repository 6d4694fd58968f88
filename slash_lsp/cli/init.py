"""`slash-lsp init`."""

import os
from argparse import Namespace

from slash_lsp.cli.context import working_directory
from slash_lsp.cli.terminal import complain, write_lines
from slash_lsp.hosts import DEFAULT_HOST
from slash_lsp.project.detect import hosts_in_use, write_settings
from slash_lsp.project.settings import SETTINGS_FILE
from slash_lsp.project.snapshot import current_environment


def run(options: Namespace) -> int:
    cwd = working_directory(options)
    path = os.path.join(cwd, SETTINGS_FILE)
    if os.path.lexists(path):
        complain(f"{path} already exists, and was left as it is. Edit it, or remove it first.")
        return 1
    found = [host.name for host in hosts_in_use(current_environment(cwd))]
    host = options.host or next(iter(found), DEFAULT_HOST)
    others = [name for name in found if name != host]
    write_settings(path, host, others)
    basis = f"found signs of {', '.join(found)}" if found else "found no agent's folder"
    also = f", also checking {', '.join(others)}" if others else ""
    write_lines([[f"Wrote {SETTINGS_FILE} with the host {host}{also} ({basis})."]])
    return 0
