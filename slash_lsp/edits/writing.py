"""The one way to write a file: whole or not at all, and never over another's change."""

import contextlib
import os
import re
import shutil
import signal
import stat
import sys
import time
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator
from functools import cache

from slash_lsp.base.text import Edit
from slash_lsp.catalog.files import BYTE_ORDER_MARKS, decode

# Hidden, and with an ending that no host loads, in case a killed writer leaves one.
_TEMPORARY = ".slash-lsp-{}.tmp"
_ABANDONED_AFTER_SECONDS = 600
_BUSY_SECONDS = 3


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


def create_file(path: str, content: bytes, *, is_executable: bool = False) -> None:
    """Create a file in one step. Raises OSError, also if anything is there, even a broken link."""
    with _staged(path, content, 0o777 if is_executable else 0o666) as temporary:
        if sys.platform == "win32":  # There a rename never replaces.
            _once_closed(lambda: os.rename(temporary, path))
            return
        try:
            os.link(temporary, path)  # Unlike a rename, this never replaces.
        except OSError:  # Some file systems have no hard links. If the name is taken, this fails.
            if os.path.lexists(path):
                raise FileExistsError(0, "it already exists") from None
            open(path, "xb").close()
            os.replace(temporary, path)


def replace_content(path: str, before: bytes, after: bytes) -> None:
    """Replace a file's content in one step, keeping its owner and permissions.

    Raises OSError as `require_replaceable` does, and if the file holds neither content.
    """
    _clear_abandoned(os.path.dirname(path))
    require_replaceable(path)

    def compare_and_replace() -> None:
        # Compared last of all, since an editor takes no lock.
        with open(path, "rb") as file:
            found = file.read()
        if found == after:
            return
        if found != before or not os.path.samestat(locked, os.lstat(path)):
            raise OSError(0, "it changed while it was being checked")
        os.replace(temporary, path)

    with _locked(path) as locked, _staged(path, after, None) as temporary:
        _once_closed(compare_and_replace)


def remove_file(path: str) -> None:
    _once_closed(lambda: os.unlink(path))


def _once_closed(change: Callable[[], None]) -> None:
    """Make a change, waiting briefly on Windows, which refuses it while anyone reads the file.

    The reader may be a virus scanner, an editor, or the server's own scan.
    """
    deadline = time.monotonic() + _BUSY_SECONDS
    while sys.platform == "win32" and time.monotonic() < deadline:
        with contextlib.suppress(PermissionError):
            return change()
        time.sleep(0.01)
    return change()


def require_replaceable(path: str) -> None:
    """Raise OSError unless the path is a regular file's only name. A link is not followed."""
    status = os.lstat(path)
    if stat.S_ISLNK(status.st_mode):
        raise OSError(0, "it is a symbolic link")
    if not stat.S_ISREG(status.st_mode):
        raise OSError(0, "it is not a regular file")
    # A rename would part it from its other names, and a write in place can be cut short.
    if status.st_nlink > 1:
        raise OSError(0, "it has several hard links, so it cannot be replaced in one step")


@contextlib.contextmanager
def _staged(path: str, content: bytes, mode: int | None) -> Iterator[str]:
    """Hold the content in a temporary file beside `path`, flushed to the disk.

    With no `mode` it gets the owner and permissions of the file that it will replace.
    """
    temporary = os.path.join(os.path.dirname(path), _TEMPORARY.format(os.urandom(8).hex()))
    first_mode = mode or 0o600
    with _uninterrupted():
        try:
            with open(
                temporary, "xb", opener=lambda name, how: os.open(name, how, first_mode)
            ) as file:
                if not mode:
                    _copy_ownership(path, temporary)
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            yield temporary
        finally:
            with contextlib.suppress(FileNotFoundError):
                remove_file(temporary)


def _copy_ownership(source: str, target: str) -> None:
    if hasattr(os, "chown"):
        status = os.stat(source)
        with contextlib.suppress(PermissionError):
            os.chown(target, -1, status.st_gid)
            os.chown(target, status.st_uid, -1)
    shutil.copystat(source, target)


@cache
def _clear_abandoned(folder: str) -> None:
    """Remove the temporary files that killed writers left in a folder."""
    pattern = "[0-9a-f]{16}".join(map(re.escape, _TEMPORARY.split("{}")))
    with contextlib.suppress(OSError):
        for name in filter(re.compile(pattern).fullmatch, os.listdir(folder or os.curdir)):
            path = os.path.join(folder, name)
            if time.time() - os.lstat(path).st_mtime > _ABANDONED_AFTER_SECONDS:
                os.unlink(path)


@contextlib.contextmanager
def _locked(path: str) -> Iterator[os.stat_result]:
    """Keep other writers off a file, and yield its status. A killed process frees its lock."""
    if sys.platform == "win32":
        import msvcrt
        import tempfile

        # Windows cannot replace a file that is open, so the lock is on another.
        with open(os.path.join(tempfile.gettempdir(), "slash-lsp.lock"), "ab") as lock:
            msvcrt.locking(lock.fileno(), msvcrt.LK_LOCK, 1)
            try:
                open(path, "r+b").close()  # A read-only file stays as it is.
                yield os.lstat(path)
            finally:
                msvcrt.locking(lock.fileno(), msvcrt.LK_UNLCK, 1)
    else:
        import fcntl

        with open(path, "r+b", buffering=0) as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            yield os.fstat(file.fileno())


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
