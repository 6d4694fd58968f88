"""From the flags that every subcommand shares to a snapshot."""

import os
from argparse import Namespace

from slash_lsp.cli.arguments import UsageError
from slash_lsp.snapshot import Snapshot, current_place, take_snapshot


def open_snapshot(options: Namespace, cwd: str | None = None) -> Snapshot:
    if not os.path.isdir(options.cwd):
        raise UsageError(f"--cwd {options.cwd}: there is no such directory.")
    place = current_place(cwd or options.cwd)
    overrides = {"host": options.host} if options.host else {}
    overrides["trustScripts"] = options.trust
    return take_snapshot(place.without_home() if options.no_home else place, overrides)
