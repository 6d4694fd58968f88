"""`slash-lsp serve`."""

import sys
from argparse import Namespace

from slash_lsp.cli.terminal import complain


def run(options: Namespace) -> int:
    if sys.stdin.isatty():
        complain("waiting for an editor on stdin. Try `slash-lsp --help`; Ctrl-D quits.", "note")
    from slash_lsp.server import serve

    return serve({"host": options.host} if options.host else {})
