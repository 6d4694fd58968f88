"""`slash-lsp serve`."""

import gc
import sys
from argparse import Namespace

from slash_lsp.cli.terminal import complain


def run(options: Namespace) -> int:
    if sys.stdin.isatty():
        complain("waiting for an editor on stdin. Try `slash-lsp --help`; Ctrl-D quits.", "note")
    from slash_lsp.server import serve

    # What start-up made lives for ever, so the collector need never look at it.
    gc.freeze()
    gc.enable()
    return serve({"host": options.host} if options.host else {})
