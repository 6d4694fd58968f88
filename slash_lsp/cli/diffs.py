"""Printing a change instead of making it."""

import os
import sys

from slash_lsp.base.text import visible
from slash_lsp.catalog.scan import is_within
from slash_lsp.cli.terminal import complain
from slash_lsp.edits.patches import patch
from slash_lsp.edits.reach import repository_of


def print_diff(
    cwd: str, key: str, before: bytes | None, after: bytes, *, is_executable: bool = False
) -> None:
    """Print a diff that `git apply` takes. What people read has no control characters."""
    root = repository_of(cwd) or cwd
    is_inside = is_within(key, root)
    name = os.path.relpath(key, root) if is_inside else key.lstrip(os.sep)
    diff = patch(name, before, after, is_executable=is_executable)
    readable = visible(diff.decode("utf-8", "replace").replace("\r\n", "\n"))
    if not is_inside:
        complain(f"git cannot patch {key} from {root}, so its diff is only shown here:", "note")
        sys.stderr.write(readable)
        return
    if not is_within(key, cwd):
        complain(f"run `git apply` in {root}: in this folder it passes over {name}.", "note")
    sys.stdout.buffer.write(readable.encode() if sys.stdout.isatty() else diff)
