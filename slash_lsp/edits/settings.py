"""Writing `.slash-lsp.toml`."""

import contextlib
import json
import os
import re
from collections.abc import Iterator, Sequence

from slash_lsp.base.problems import InputError
from slash_lsp.base.text import Edit, Span, insertion
from slash_lsp.catalog.files import decode
from slash_lsp.catalog.scan import is_within
from slash_lsp.edits.writing import create_file, replace_content, splice
from slash_lsp.formats.toml import parse_toml

_HOST_LINE = (
    r"""(?m)^[ \t]*(?P<key>host|"host"|'host')[ \t]*=[ \t]*"""
    r"""(?P<value>(?P<quote>"{3}|'{3}|"|')(?s:.*?)(?P=quote)|[^#\r\n]*[^#\s])"""
    r"[ \t]*(?P<end>\r?\n)?"
)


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


def store_host(path: str, host: str | None, open_text: str | None = None) -> None:
    """Set the file's `host`, or remove it for None, and keep every other byte.

    `open_text` is the file's text in an editor. Raises OSError, with the reason for a refusal.
    """
    if not os.path.lexists(path):
        if open_text:
            raise OSError(0, "it has unsaved text")
        if host:
            create_settings(path, host)
        return
    target = os.path.realpath(path)
    if not is_within(target, os.path.realpath(os.path.dirname(path))):
        raise OSError(0, "it is a link out of the project")
    if not os.path.isfile(target):
        raise OSError(0, "it is not a regular file")
    with open(target, "rb") as file:
        before = file.read()
    text = decode(before)[0]
    if open_text is not None and open_text.splitlines() != text.splitlines():
        raise OSError(0, "it has unsaved text")
    try:
        table = parse_toml(text)
    except InputError as error:
        raise OSError(0, f"it is not valid TOML: {error.message}") from None
    if table.get("host") == host:
        return
    wanted = {key: value for key, value in (table | {"host": host}).items() if value is not None}
    # A line that looks like the key may lie in a table or a string. Only parsing tells.
    for edit in _host_edits(text, host):
        after = splice(before, [edit])
        with contextlib.suppress(InputError):
            if parse_toml(decode(after)[0]) == wanted:
                replace_content(target, before, after)
                return
    raise OSError(0, "its `host` is written in a form that must be changed by hand")


def _host_edits(text: str, host: str | None) -> Iterator[Edit]:
    """Yield each edit that may set or remove the top-level `host`."""
    for line in re.finditer(_HOST_LINE, text):
        if host:
            yield Edit(Span(*line.span("value")), json.dumps(host))
        else:
            yield Edit(Span(line.start() if line["end"] else line.start("key"), line.end()), "")
    if host:
        yield insertion(0, f"host = {json.dumps(host)}" + ("\r\n" if "\r\n" in text else "\n"))
