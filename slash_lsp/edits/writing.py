"""Changing a file on disk while keeping every byte that an edit does not touch."""

import contextlib
import os
import shutil
import signal
import sys
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from io import FileIO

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
    """Replace a file's content, through any link, so that a failure leaves it as it was.

    Raises OSError, also if the file no longer holds `before`.
    """
    real = os.path.realpath(path)
    with _uninterrupted():
        with open(real, "r+b", buffering=0) as file:
            if file.read() != before:
                raise OSError(0, "it changed while it was being checked")
            # A rename would part a file from its other hard links.
            if os.fstat(file.fileno()).st_nlink > 1:
                _overwrite(file, before, after)
                return
        write_atomically(real, after)


def write_atomically(path: str, content: bytes) -> None:
    """Create or replace a file in one step, keeping its owner and permissions. Raises OSError."""
    folder, name = os.path.split(os.path.realpath(path))
    # The same name each time, so that the next run clears what a killed one left.
    temporary, path = os.path.join(folder, f".{name[:100]}.slash-lsp"), os.path.join(folder, name)
    with contextlib.suppress(FileNotFoundError):
        os.unlink(temporary)
    try:
        with open(temporary, "xb") as file:
            if os.path.exists(path):
                _copy_ownership(path, temporary)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        os.replace(temporary, path)
    finally:
        with contextlib.suppress(FileNotFoundError):
            os.unlink(temporary)


def _copy_ownership(source: str, target: str) -> None:
    if hasattr(os, "chown"):
        status = os.stat(source)
        with contextlib.suppress(PermissionError):
            os.chown(target, status.st_uid, status.st_gid)
    shutil.copystat(source, target)


def _overwrite(file: FileIO, before: bytes, after: bytes) -> None:
    """Write in place. The file grows first, so a full disk stops it before any loss."""
    try:
        _write_at(file, len(before), after[len(before) :])
        _write_at(file, 0, after)
        os.fsync(file.fileno())
        file.truncate(len(after))
    except OSError:
        file.truncate(len(before))
        _write_at(file, 0, before)
        raise


def _write_at(file: FileIO, position: int, data: bytes) -> None:
    file.seek(position)
    while data:
        data = data[file.write(data) :]


@contextlib.contextmanager
def _uninterrupted() -> Iterator[None]:
    """Hold back the signals that would end the process halfway through a write."""
    if sys.platform == "win32":
        yield
        return
    held = {signal.SIGINT, signal.SIGTERM, signal.SIGHUP}
    previous = signal.pthread_sigmask(signal.SIG_BLOCK, held)
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, previous)
