"""The files that go with a skill."""

import os
import stat
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple, TypeVar

from slash_lsp.base.problems import InputError, quoted
from slash_lsp.catalog.files import file_key
from slash_lsp.catalog.ignore import ignoring_line
from slash_lsp.catalog.scan import Child, Environment, Scan, is_within, lineage
from slash_lsp.catalog.walk import SKILL_FILE
from slash_lsp.project.disk import Disk

_Answer = TypeVar("_Answer")
_MOST_BYTES = 64 * 2**20
_NOT_THE_AUTHORS = (".git", ".DS_Store", "__pycache__", "node_modules")


class Bundle(NamedTuple):
    files: dict[str, bytes]
    """By path from the skill's folder, with `/`."""
    executable: set[str]
    left_out: dict[str, str]
    """For each path that is not copied, why."""


def read_bundle(scan: Scan, skill: str) -> Bundle:
    """Read what lies beside a SKILL.md. Raises InputError if that fails."""
    bundle, folder, size = Bundle({}, set(), {}), os.path.dirname(skill), 0
    try:
        for path, cause in _walk(scan, folder, folder):
            name = os.path.relpath(path, folder).replace(os.sep, "/")
            if cause:
                bundle.left_out[name] = cause
            elif (size := size + (status := os.stat(path)).st_size) > _MOST_BYTES:
                raise InputError("limit", "Its folder holds over 64 MiB. Copy it by hand.")
            elif path != skill:
                with open(path, "rb") as file:
                    bundle.files[name] = file.read()
                bundle.executable.update([name] * bool(status.st_mode & stat.S_IXUSR))
    except OSError as error:
        name = quoted(os.path.basename(error.filename or ""))
        raise InputError("not-loaded", f"{name} cannot be read: {error.strerror}.") from None
    return bundle


def _walk(scan: Scan, top: str, folder: str) -> Iterator[tuple[str, str | None]]:
    """Yield each file, with the cause if it must not be copied."""
    root = scan.repository_root(top) or top
    # Where the whole skill is ignored, that says nothing of one file.
    start = top if ignoring_line(scan, root, os.path.join(top, SKILL_FILE)) else root
    for child in sorted(os.scandir(folder), key=lambda child: child.name):
        path = child.path
        if child.name in _NOT_THE_AUTHORS:
            continue
        probe = os.path.join(path, "") if child.is_dir(follow_symlinks=False) else path
        is_ignored = start == root and ignoring_line(scan, root, probe)
        if is_ignored or child.name == ".env" or child.name.startswith(".env.local"):
            yield path, "it is ignored or private, and its copy might be committed"
        elif child.is_symlink() and not (
            child.is_file() and is_within(file_key(path), file_key(top))
        ):
            yield path, "it is a link out of the skill"
        elif child.is_dir():
            if os.path.exists(os.path.join(path, SKILL_FILE)):
                yield path, "it is a skill of its own"
            elif not os.path.exists(os.path.join(path, "pyvenv.cfg")):
                yield from _walk(scan, top, path)
        elif child.is_file():
            yield path, None


class CopiedDisk(Disk):
    """The disk as if the skills' folders had been copied, so that their links can be checked."""

    def __init__(self, environment: Environment, sources: Mapping[str, str]) -> None:
        super().__init__(environment)
        self._sources = sources
        self._beside: dict[str, dict[str, Child]] = {}
        for copy in sources:
            parent, name = os.path.split(copy)
            self._beside.setdefault(parent, {})[name] = Child(name, copy, is_directory=True)

    def _real(self, path: str) -> str:
        copy = next((folder for folder in lineage(path) if folder in self._sources), None)
        return self._sources[copy] + path[len(copy) :] if copy else path

    def ask(self, question: Callable[[str], _Answer], path: str) -> _Answer:
        return question(self._real(path))

    def children(self, directory: str) -> list[Child]:
        copies = self._beside.get(directory, {})
        found = super().children(self._real(directory))
        return [*copies.values(), *(child for child in found if child.name not in copies)]
