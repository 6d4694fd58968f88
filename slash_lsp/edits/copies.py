"""Writing generated files, without replacing what a person has changed."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from slash_lsp.catalog.files import file_key
from slash_lsp.edits.reach import Reach
from slash_lsp.edits.writing import create_file, replace_content, require_replaceable


class Copy(NamedTuple):
    path: str
    content: bytes
    is_executable: bool = False


class Outdated(NamedTuple):
    copy: Copy
    found: bytes | None
    """What is there; None if nothing is."""


def outdated(copies: Sequence[Copy], reach: Reach) -> list[Outdated]:
    """Return the copies that are missing or different. Raises OSError if one cannot be written."""
    stale = []
    for copy in copies:
        if not reach.allows(file_key(copy.path)):
            raise OSError(0, "it lies outside the project, or a link leads it there", copy.path)
        if not is_current(copy):
            stale.append(Outdated(copy, _read(copy.path)))
    return stale


def is_current(copy: Copy) -> bool:
    found = _read(copy.path)
    return found is not None and _as_committed(found) == _as_committed(copy.content)


def write_copies(stale: Sequence[Outdated]) -> None:
    """Raises OSError, and before anything is written if a file cannot be replaced."""
    for copy, found in stale:
        if found is not None:
            require_replaceable(copy.path)
    for copy, found in stale:
        if found is None:
            os.makedirs(os.path.dirname(copy.path), exist_ok=True)
            create_file(copy.path, copy.content, is_executable=copy.is_executable)
        else:
            replace_content(copy.path, found, copy.content)


def _read(path: str) -> bytes | None:
    if not os.path.lexists(path):
        return None
    if not os.path.isfile(path):
        raise OSError(0, "it is not a regular file", path)
    with open(path, "rb") as file:
        return file.read()


def _as_committed(content: bytes) -> bytes:
    """Git may give a text file other line ends when it checks it out."""
    return content if b"\0" in content else content.replace(b"\r\n", b"\n")
