"""The files that git tracks, read from its index.

Running git could start a program that the folder's configuration names, and fails in a checkout
that another user owns, as in many CI jobs.
"""

import glob
import os
from bisect import bisect_left
from contextlib import suppress
from functools import cached_property

from slash_lsp.base import limits
from slash_lsp.catalog.git import private_directory
from slash_lsp.catalog.scan import Scan, as_prefix

_STATUS_BYTES = 40
_HASH_BYTES = (20, 32)
_IS_EXTENDED, _NAME_LENGTH = 0x4000, 0xFFF


class TrackedFiles:
    def __init__(self, scan: Scan, repository: str) -> None:
        self._scan = scan
        self._prefix = as_prefix(repository)

    def includes(self, path: str) -> bool:
        """Whether a path in the repository is a tracked file, or a folder that holds one."""
        name = os.fsencode(path.removeprefix(self._prefix).replace(os.sep, "/")) + b"/"
        at = bisect_left(self._names, name)
        return at < len(self._names) and self._names[at].startswith(name)

    @cached_property
    def _names(self) -> list[bytes]:
        """Each tracked path with a slash after it, sorted."""
        directory = private_directory(self._scan, self._prefix)
        names: list[bytes] = []
        self._scan.exists(os.path.join(directory, "index"))  # So that the server sees it change.
        # A split index keeps most of its entries in `sharedindex.<hash>`.
        for pattern in ("index", "sharedindex.*"):
            for path in filter(os.path.isfile, glob.glob(f"{glob.escape(directory)}/{pattern}")):
                with suppress(OSError), open(path, "rb") as file:
                    data = file.read()
                    names += next(filter(None, (_entries(data, n) for n in _HASH_BYTES)), ())
        return sorted(names)


def _entries(data: bytes, hash_bytes: int) -> list[bytes]:
    """Return the names in an index; none if it is broken, or has hashes of another size."""
    is_compressed = int.from_bytes(data[4:8]) == 4
    names, name, start = [], b"", 12
    for _ in range(int.from_bytes(data[8:12])):
        at = start + _STATUS_BYTES + hash_bytes
        flags = int.from_bytes(data[at : at + 2])
        at += 4 if flags & _IS_EXTENDED else 2
        kept = 0
        if is_compressed:
            dropped, at = _varint(data, at)
            kept = max(0, len(name) - dropped)
        end = data.find(b"\0", at)
        name = name[:kept] + data[at:end]
        is_sound = min(len(name), _NAME_LENGTH) == flags & _NAME_LENGTH
        if end < 0 or not is_sound or len(name) > limits.PATH_LENGTH:
            return []
        names.append(name + b"/")
        start = end + 1 if is_compressed else end + 8 - (end - start) % 8
    return names


def _varint(data: bytes, at: int) -> tuple[int, int]:
    """Return a number below 16,512 in git's encoding, and where it ends."""
    first = int.from_bytes(data[at : at + 1])
    if first < 128:
        return first, at + 1
    return (first - 127) * 128 + int.from_bytes(data[at + 1 : at + 2]), at + 2
