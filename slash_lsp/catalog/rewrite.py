"""Changing a file on disk while keeping every byte that an edit does not touch."""

import contextlib
import os
import shutil
import tempfile
from bisect import bisect_right
from collections.abc import Iterable

from slash_lsp.base.text import Edit
from slash_lsp.catalog.files import BYTE_ORDER_MARKS, decode


def splice(data: bytes, edits: Iterable[Edit]) -> bytes:
    """Apply edits to the decoded text, in place in the bytes, so that invalid ones survive."""
    encoding = decode(data)[1]
    position = len(BYTE_ORDER_MARKS[encoding]) if data.startswith(BYTE_ORDER_MARKS[encoding]) else 0
    pieces, offset = [data[:position]], 0
    for (start, end), text in sorted(edits):
        kept = _advance(data, position, start - offset, encoding)
        pieces += (data[position:kept], text.encode(encoding))
        position, offset = _advance(data, kept, end - start, encoding), end
    return b"".join((*pieces, data[position:]))


def _advance(data: bytes, position: int, characters: int, encoding: str) -> int:
    """Return the furthest byte offset that is at most `characters` after `position`."""
    ends = range(position, min(len(data), position + 4 * characters) + 1)
    fitting = bisect_right(
        ends, characters, key=lambda end: len(data[position:end].decode(encoding, "replace"))
    )
    return ends[fitting - 1]


def replace_content(path: str, before: bytes, after: bytes) -> None:
    """Replace a file's content atomically, following links.

    Raises OSError on failure, or if the file no longer holds `before`.
    """
    real = os.path.realpath(path)
    with open(real, "r+b") as file:
        if file.read(len(before) + 1) != before:
            raise OSError(0, "it changed while it was being checked")
        status = os.fstat(file.fileno())
        if status.st_nlink > 1:
            # A rename would separate it from its other hard links, so it is written in place.
            file.seek(0)
            file.write(after)
            file.truncate()
            return
    descriptor, temporary = tempfile.mkstemp(dir=os.path.dirname(real), prefix=".slash-lsp-")
    try:
        with open(descriptor, "wb") as file:
            file.write(after)
            file.flush()
            os.fsync(descriptor)
        if hasattr(os, "chown"):
            with contextlib.suppress(PermissionError):
                os.chown(temporary, status.st_uid, status.st_gid)
        shutil.copystat(real, temporary)
        os.utime(temporary)
        os.replace(temporary, real)
    except BaseException:
        os.unlink(temporary)
        raise
