"""The files that go with a skill."""

import os
import re
import stat
from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple, TypeVar

from slash_lsp.base.problems import InputError, quoted
from slash_lsp.catalog.ignore import IgnoreRules, ignoring_line
from slash_lsp.catalog.scan import Child, Environment, Scan, is_within, lineage
from slash_lsp.catalog.walk import SKILL_FILE
from slash_lsp.hosts import all_hosts
from slash_lsp.project.disk import Disk

_Answer = TypeVar("_Answer")
_MOST_BYTES = 64 * 2**20
_NOT_THE_AUTHORS = (".git", ".DS_Store", "__pycache__", "node_modules")
_SECRETS = re.compile(
    r"(?i)(?!.*\.(example|sample|template)$)(\.env.*|.*\.env|\.(netrc|npmrc|pypirc|ssh|aws))"
)
_PRIVATE = "it is ignored or private, and its copy might be committed"


class Bundle(NamedTuple):
    files: dict[str, bytes]
    """By path from the skill's folder, with `/`."""
    executable: set[str]
    left_out: dict[str, str]
    """For each path that is not copied, why."""


def read_bundle(scan: Scan, skill: str) -> Bundle:
    """Read what lies beside a SKILL.md. Raises InputError if that fails."""
    bundle, folder, size = Bundle({}, set(), {}), os.path.realpath(os.path.dirname(skill)), 0
    try:
        for path, cause in _walk(scan, folder, folder):
            name = os.path.relpath(path, folder).replace(os.sep, "/")
            if cause:
                bundle.left_out[name] = cause
            elif (size := size + (status := os.stat(path)).st_size) > _MOST_BYTES:
                raise InputError("limit", "Its folder holds over 64 MiB. Copy it by hand.")
            else:
                with open(path, "rb") as file:
                    bundle.files[name] = file.read()
                bundle.executable.update([name] * bool(status.st_mode & stat.S_IXUSR))
    except OSError as error:
        name = quoted(os.path.basename(error.filename or ""))
        raise InputError("not-loaded", f"{name} cannot be read: {error.strerror}.") from None
    return bundle


def bundled_names(scan: Scan, skill: str) -> list[str]:
    """Return the files of a skill that would be copied, from its folder. Raises OSError."""
    folder = os.path.realpath(os.path.dirname(skill))
    found = _walk(scan, folder, folder) if os.path.isdir(folder) else ()
    return [os.path.relpath(path, folder) for path, cause in found if not cause]


def _walk(scan: Scan, top: str, folder: str) -> Iterator[tuple[str, str | None]]:
    """Yield each file, with the cause if it must not be copied. `top` is a real path."""
    # A skill at a project's root lies beside the agents' folders, which hold its own copies.
    signs = {sign.partition("/")[0] for host in all_hosts() for sign in host.patterns.signs}
    agents = {sign for sign in signs if sign.startswith(".") and folder == top}
    for child in sorted(os.scandir(folder), key=lambda child: child.name):
        path, real = child.path, os.path.realpath(child.path)
        if child.name in (*_NOT_THE_AUTHORS, *agents) or path == os.path.join(top, SKILL_FILE):
            continue
        if os.path.exists(os.path.join(path, "pyvenv.cfg")):
            continue
        if real != path and not (child.is_file() and is_within(real, top)):
            yield path, "it is a link to a folder, or out of the skill"
        elif _is_private(scan, top, path) or (real != path and _is_private(scan, top, real)):
            yield path, _PRIVATE
        elif re.fullmatch(r"\.\w+-plugin", child.name):
            yield path, "it could make the copy a plugin, with hooks and servers"
        elif os.path.exists(os.path.join(path, SKILL_FILE)):
            yield path, "it is a skill of its own"
        elif child.is_dir():
            inside = list(_walk(scan, top, path))
            is_private = {cause for _, cause in inside} == {_PRIVATE}
            yield from [(path, _PRIVATE)] if is_private else inside
        elif child.is_file():
            yield path, None


def _is_private(scan: Scan, top: str, path: str) -> bool:
    steps = [step for step in lineage(path) if is_within(os.path.dirname(step), top)]
    if any(_SECRETS.fullmatch(name) or name == ".git" for name in map(os.path.basename, steps)):
        return True
    root = scan.root_of(top)
    if not ignoring_line(scan, root, os.path.join(top, SKILL_FILE)):
        return bool(ignoring_line(scan, root, path))
    # The line that ignores the whole skill says nothing of one file. The others do.
    verdicts = (
        IgnoreRules.sparing(scan, os.path.dirname(step)).verdict(
            os.path.basename(step), is_directory=os.path.isdir(step)
        )
        for step in steps
    )
    return any(verdict and verdict.is_ignored for verdict in verdicts)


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
