"""Writing generated files, without replacing what a person has changed."""

import contextlib
import os
from collections.abc import Sequence
from typing import NamedTuple

from slash_lsp.catalog.files import file_key
from slash_lsp.catalog.scan import lineage
from slash_lsp.edits.reach import Reach
from slash_lsp.edits.writing import create_file, remove_file, replace_content, require_replaceable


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
        if not reach.allows(key := file_key(copy.path)):
            raise OSError(0, "it lies outside the project, or a link leads it there", copy.path)
        if ".git" in key.casefold().split(os.sep):
            raise OSError(0, "it lies in `.git`, or a link leads it there", copy.path)
        if is_current(copy):
            continue
        found, folders = _read(copy.path), lineage(os.path.dirname(copy.path))
        links = (each for each in folders if os.path.islink(each))
        # What a link leads to may be another agent's source, or any other file of the project.
        if found is not None and any(reach.allows(file_key(os.path.dirname(x))) for x in links):
            raise OSError(0, "it differs, and nothing is replaced through a link", copy.path)
        stale.append(Outdated(copy, found))
    return stale


def is_current(copy: Copy) -> bool:
    found = _read(copy.path)
    return found is not None and _as_committed(found) == _as_committed(copy.content)


def write_copies(stale: Sequence[Outdated]) -> None:
    """Write all of them, or raise OSError and take back what was written."""
    for copy, found in stale:
        if found is not None:
            require_replaceable(copy.path)
    with contextlib.ExitStack() as undo:
        for copy, found in stale:
            if found is not None:
                replace_content(copy.path, found, copy.content)
                undo.callback(replace_content, copy.path, copy.content, found)
            elif _create(copy):
                undo.callback(remove_file, copy.path)
        undo.pop_all()


def _create(copy: Copy) -> bool:
    """Return False if another run has just written the same."""
    try:
        os.makedirs(os.path.dirname(copy.path), exist_ok=True)
        create_file(copy.path, copy.content, is_executable=copy.is_executable)
    except FileExistsError:
        if is_current(copy):
            return False
        raise
    return True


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
