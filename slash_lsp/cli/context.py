"""From the flags that every subcommand shares to a snapshot."""

import os
from argparse import Namespace

from slash_lsp.cli.arguments import UsageError
from slash_lsp.cli.terminal import complain
from slash_lsp.project.detect import advice, likelier_host
from slash_lsp.project.snapshot import Snapshot, current_environment, take_snapshot


def working_directory(options: Namespace) -> str:
    if not os.path.isdir(options.cwd):
        raise UsageError(f"--cwd {options.cwd}: there is no such directory.")
    return os.path.abspath(str(options.cwd))


def open_snapshot(options: Namespace, *, defers_reading: bool = False) -> Snapshot:
    """For the working directory, with a word on the host if the default seems wrong."""
    snapshot = snapshot_of(options, working_directory(options), defers_reading=defers_reading)
    if not snapshot.settings.host and (host := likelier_host(snapshot.environment, snapshot.host)):
        path = snapshot.settings.path
        remedy = (
            f"Set `host` in {snapshot.environment.shorten(path)}"
            if path
            else "Run `slash-lsp init`"
        )
        complain(f"{advice(host, snapshot.host)} {remedy}, or pass --host {host.name}.", "note")
    return snapshot


def snapshot_of(options: Namespace, cwd: str, *, defers_reading: bool = False) -> Snapshot:
    environment = current_environment(cwd)
    overrides = {"trustScripts": options.trust} | ({"host": options.host} if options.host else {})
    environment = environment.without_home() if options.no_home else environment
    return take_snapshot(environment, overrides, defers_reading=defers_reading)
