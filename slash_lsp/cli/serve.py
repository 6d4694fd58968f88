"""`slash-lsp serve`."""

import gc
import sys
from argparse import Namespace

from slash_lsp.cli.terminal import complain, write_json
from slash_lsp.project.queries import describe_hosts


def run(options: Namespace) -> int:
    if options.describe:
        write_json(describe_hosts())
        return 0
    if sys.stdin.isatty():
        complain("waiting for an editor on stdin. Try `slash-lsp --help`; Ctrl-D quits.", "note")
    from slash_lsp.server.app import serve

    # What start-up made lives for ever, so the collector need never look at it.
    gc.freeze()
    # A full collection stops everything for 0.1 s at 10,000 commands, and scans leave no cycles.
    gc.set_threshold(2000, 10, 200)
    gc.enable()
    return serve({"host": options.host} if options.host else {})
