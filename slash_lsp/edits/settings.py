"""Writing `.slash-lsp.toml`."""

import json
import os
import re
from collections.abc import Sequence

from slash_lsp.base.text import insertion
from slash_lsp.catalog.files import decode
from slash_lsp.edits.writing import create_file, replace_content, splice


def create_settings(
    path: str, host: str | None, also_check: Sequence[str] = (), command_dirs: Sequence[str] = ()
) -> None:
    """Create the file. Raises OSError, also if anything is there."""
    text = f"host = {json.dumps(host)}\n" if host else "# With no `host`, it is inferred.\n"
    if also_check:
        text += f"alsoCheck = {json.dumps(also_check)}\n"
    if command_dirs:
        text += f"commandDirs = {json.dumps(command_dirs, ensure_ascii=False)}\n"
    create_file(path, text.encode("utf-8", "replace"))


def write_settings(path: str, host: str) -> None:
    """Create the file, or put the host at the top of one that names none. Raises OSError."""
    if not os.path.lexists(path):
        create_settings(path, host)
        return
    with open(path, "rb") as existing:
        before = existing.read()
    if re.search(r"(?m)^[ \t]*host\b", decode(before)[0]):
        raise OSError(0, "it names a host already")
    replace_content(path, before, splice(before, [insertion(0, f"host = {json.dumps(host)}\n")]))
