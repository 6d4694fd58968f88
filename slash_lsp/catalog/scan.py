"""One pass over the disk, which records every path it looks at for the watcher."""

import contextlib
import copy
import os
import stat
import sys
import time
from collections.abc import Collection, Iterable, Iterator, Mapping
from operator import methodcaller
from typing import NamedTuple

from slash_lsp.base import limits
from slash_lsp.base.globs import is_too_large
from slash_lsp.base.problems import Problem
from slash_lsp.base.text import Span
from slash_lsp.catalog.entries import Origin
from slash_lsp.catalog.files import (
    CLOCK_TICK_NS,
    SourceFile,
    as_stored,
    broken_link,
    file_key,
    read_file,
)

Signature = tuple[int, ...] | None
"""A path's state on disk: None if it does not exist, and empty for a broken link."""
_LONGEST_CHAIN = 40
_LARGE_GLOB = (
    f"A glob that applies here has over {limits.GLOB_LENGTH:,} characters or "
    f"{limits.GLOB_ALTERNATIVES} alternatives, so slash-lsp cannot tell what it matches. Split it."
)
_SEPARATORS = os.sep + (os.altsep or "")
_AS_BYTES = methodcaller("encode", sys.getfilesystemencoding(), sys.getfilesystemencodeerrors())


class Environment(NamedTuple):
    """Where an agent is started."""

    cwd: str
    home: str
    variables: Mapping[str, str]
    excluded_home: str | None = None
    """A home directory to leave out, so that every machine sees the same commands."""
    is_for_report: bool = False
    """Whether the output may reach a log, so that fewer of a project's links are read."""

    def without_home(self) -> "Environment":
        return self._replace(home=os.devnull, variables={}, excluded_home=self.home)

    def shorten(self, path: str) -> str:
        """Return a path for display: relative to the project, or starting with `~`."""
        for directory, prefix in ((self.cwd, ""), (self.home, "~/")):
            if path.startswith(start := as_prefix(directory)):
                return prefix + path[len(start) :].replace(os.sep, "/")
        return path


class Child(NamedTuple):
    name: str
    key: str
    is_directory: bool
    is_plain_file: bool = False
    """Whether it is a regular file on disk, and not a link."""
    is_link: bool = False


def signature(path: str) -> Signature:
    """Return a value that changes when a file does, or a directory is made, replaced or removed."""
    failure: Signature = None
    try:
        status = os.lstat(path)
        if stat.S_ISLNK(status.st_mode):
            failure = ()
            status = os.stat(path)
    except (OSError, ValueError):
        return failure
    if stat.S_ISDIR(status.st_mode):
        return (status.st_ino, status.st_mode)
    return (status.st_ino, status.st_mtime_ns, status.st_ctime_ns, status.st_size)


class ListingStamp(NamedTuple):
    inode: int
    mode: int
    modified: int
    is_recent: bool
    """Whether the clock has yet to tick, so that another change could leave the time as it is."""


def listing_stamp(directory: str) -> ListingStamp | None:
    """Return a value that changes when a name is added to a directory, or removed."""
    try:
        status = os.stat(directory)
    except (OSError, ValueError):
        return None
    is_recent = abs(time.time_ns() - status.st_mtime_ns) < CLOCK_TICK_NS
    return ListingStamp(status.st_ino, status.st_mode, status.st_mtime_ns, is_recent)


def _is_link(path: str) -> bool:
    """Whether a path is a link or, on Windows, a junction."""
    try:
        status = os.lstat(path)
    except (OSError, ValueError):
        return False
    return stat.S_ISLNK(status.st_mode) or bool(getattr(status, "st_reparse_tag", 0))


def lineage(directory: str) -> Iterator[str]:
    """Yield a directory and each one above it."""
    yield directory
    while (parent := os.path.dirname(directory)) != directory:
        yield (directory := parent)


def is_within(path: str, directory: str) -> bool:
    return path == directory or path.startswith(as_prefix(directory))


def as_prefix(directory: str) -> str:
    """Return what the paths in a directory start with. `os.path.join` takes ten times as long."""
    return directory if directory[-1:] in _SEPARATORS else directory + os.sep


class Scan:
    """The files that discovery has read, the paths that it looked at, and its problems."""

    def __init__(
        self,
        environment: Environment,
        known: Mapping[str, SourceFile],
        unsaved: Mapping[str, SourceFile],
        *,
        changed: Collection[str] | None = None,
    ) -> None:
        """Start a scan. If `changed` is given, the known files outside it are trusted."""
        self.cwd, self.home = environment.cwd, environment.home
        self.variables, self.excluded_home = environment.variables, environment.excluded_home
        self.is_for_report = environment.is_for_report
        self.is_for_package = False
        self._known = known
        self._changed = changed
        self._unsaved = {key: f for key, f in unsaved.items() if f.is_draft or os.path.exists(key)}
        self._unsaved_children: dict[str, dict[str, Child]] = {}
        for key in self._unsaved:
            for path in lineage(key):
                parent, name = os.path.split(path)
                child = Child(name, path, is_directory=path != key)
                self._unsaved_children.setdefault(parent, {})[name] = child
        self._listings: dict[str, list[Child]] = {}
        self._keys: dict[str, str] = {}
        self.files: dict[str, SourceFile] = {}
        self.config_files: set[str] = set()
        """Keys of the settings, registries and ignore files that were looked for."""
        self.listed: dict[str, ListingStamp | None] = {}
        self.probes: dict[str, Signature] = {}
        self.routes: dict[str, Signature] = {}
        """The folders and further links that links lead through."""
        self.origins: list[Origin] = []
        self.problems: dict[str, list[Problem]] = {}
        self.warnings: list[str] = []
        self.packages: set[str] = set()
        """The directories of the plugins and extensions that were read as published."""

    @property
    def environment(self) -> Environment:
        return Environment(
            self.cwd, self.home, self.variables, self.excluded_home, self.is_for_report
        )

    def directory_from(self, variable: str, default: str) -> str:
        """Return the directory that an environment variable names, or else the default."""
        return self.absolute(self.variables.get(variable) or default)

    def absolute(self, path: str) -> str:
        return os.path.normpath(os.path.join(self.cwd, path))

    def configured_path(self, setting: str) -> str:
        is_in_home = setting == "~" or setting.startswith("~/")
        return self.absolute(self.home + setting[1:] if is_in_home else setting)

    def key(self, path: str) -> str:
        """Return `file_key(path)`, resolving each folder on the way only once in a scan."""
        if path not in self._keys:
            parent, name = os.path.split(path)
            is_odd = name in ("", ".", "..") or path.count(os.sep) > limits.NESTING
            if not os.path.isabs(path) or is_odd or _is_link(path):
                self._keys[path] = file_key(path)
            else:
                self._keys[path] = as_stored(self.key(parent), name)
        return self._keys[path]

    def exists(self, path: str) -> bool:
        if path not in self.probes:
            self.probes[path] = signature(path)
        return bool(self.probes[path]) or path in self._unsaved or path in self._unsaved_children

    def root_of(self, directory: str) -> str:
        """Return the root of a directory's repository, or the directory if it is in none."""
        return self.repository_root(directory) or directory

    def repository_root(self, directory: str) -> str | None:
        roots = (above for above in lineage(directory) if self.exists(os.path.join(above, ".git")))
        return next(roots, None)

    def upwards(self, last: str | None) -> Iterator[str]:
        """Yield the working directory and those above it, up to and including `last`."""
        for directory in lineage(self.cwd):
            if directory != self.cwd and self.is_excluded(directory):
                return
            yield directory
            if directory == last:
                return

    def is_excluded(self, directory: str) -> bool:
        return self.excluded_home is not None and is_within(self.excluded_home, directory)

    def children(self, directory: str) -> list[Child]:
        """List a directory in byte order, including files that exist only in the editor."""
        if directory not in self._listings:
            self._listings[directory] = self._list(directory)
        return self._listings[directory]

    def leave_unwatched(self, directory: str) -> None:
        key = self.key(directory)
        for listed in [listed for listed in self.listed if is_within(listed, key)]:
            del self.listed[listed]

    def _list(self, directory: str) -> list[Child]:
        key = self.key(directory)
        found = dict(self._unsaved_children.get(key, {}))
        prefix, stamp = as_prefix(key), listing_stamp(key)
        try:
            with os.scandir(directory) as entries:
                for entry in entries:
                    name = entry.name
                    if entry.is_symlink():
                        found[name] = self._link(entry.path, name)
                    else:
                        is_file = entry.is_file()
                        found[name] = Child(
                            name, prefix + name, not is_file and entry.is_dir(), is_file
                        )
            self.listed.setdefault(key, stamp)
        except (FileNotFoundError, NotADirectoryError, ValueError):
            self.report_if_broken(directory)
        except OSError as error:
            message = f"Cannot list the folder: {error.strerror}. Check its permissions and links."
            self.report(directory, Problem("not-loaded", Span(0, 0), message))
        return [found[name] for name in sorted(found, key=_AS_BYTES)]

    def _link(self, path: str, name: str) -> Child:
        is_directory = os.path.isdir(path)
        if is_directory:
            self._note_route(path)
        elif not os.path.exists(path):
            self.exists(path)
        else:
            with contextlib.suppress(OSError):  # It has just changed, which the watcher will see.
                self._follow(path)
        return Child(name, file_key(path), is_directory, is_link=True)

    def _note_route(self, path: str) -> None:
        if path not in self.routes:
            self.routes[path] = signature(path)

    def _follow(self, link: str) -> None:
        for _ in range(_LONGEST_CHAIN):
            link = os.path.join(os.path.dirname(link), os.readlink(link))
            self._note_route(os.path.dirname(link))
            if not os.path.islink(link):
                return
            self._note_route(link)

    def report_if_broken(self, path: str) -> None:
        if (link := broken_link(path)) and (fault := link.fault):
            self.report(path, fault.as_problem())

    def load_child(self, child: Child) -> SourceFile | None:
        """Load a listed file as `load` does, without touching the disk if the listing is enough."""
        key = child.key
        known = self._known.get(key)
        is_unchanged = self._changed is not None and key not in self._changed
        is_on_disk = child.is_plain_file and key not in self._unsaved
        if known and known.is_watchable and is_unchanged and is_on_disk:
            return self.files.setdefault(known.key, known)
        return self.load(key)

    def load(self, key: str) -> SourceFile | None:
        """Load a command file. Discovery may use its text only through its facts."""
        file = self.files.get(key) or self._unsaved.get(key) or read_file(key, self._known.get(key))
        if file:
            self.files[key] = file
        return file

    def read(self, path: str) -> SourceFile | None:
        """Read a file that configures discovery. Any change to it causes a new scan."""
        self.exists(path)
        self.config_files.add(key := self.key(path))
        return self.load(key) or broken_link(path)

    def has_byte_order_mark(self, file: SourceFile) -> bool:
        """Whether the file on disk has a byte order mark, which an editor's buffer never shows."""
        on_disk = file if file.data is not None else read_file(file.key)
        return bool(on_disk and on_disk.has_byte_order_mark)

    def for_another_host(self, cwd: str | None = None) -> "Scan":
        """Return a scan that shares this one's files and footprint, but not its findings."""
        other = copy.copy(self)
        other.origins, other.problems, other.warnings, other._listings = [], {}, [], {}
        other.packages, other.cwd = set(), cwd or self.cwd
        return other

    def for_a_package(self) -> "Scan":
        """As `for_another_host`, without this user's home, which the package's users lack."""
        other = self.for_another_host()
        other.home, other.variables, other.is_for_package = os.devnull, {}, True
        other.excluded_home = self.excluded_home or self.home
        return other

    def report(self, path: str, problem: Problem) -> None:
        """Report a problem with a folder, or in a file that `read` returned."""
        found = self.problems.setdefault(path, [])
        if len(found) < limits.PROBLEMS_PER_FILE and problem not in found:
            found.append(problem)
            self.warnings.append(f"{path}: {problem.message}")

    def report_limit(self, path: str, message: str) -> None:
        self.report(path, Problem("limit", Span(0, 0), message))

    def report_large_globs(self, path: str, globs: Iterable[str]) -> None:
        """Report globs past the limits, at the file that holds them or that they may switch off."""
        if any(map(is_too_large, globs)):
            self.report_limit(path, _LARGE_GLOB)

    def report_failure(self, path: str, error: Exception) -> None:
        """Report a bug in discovery as an error, so that missing commands never look like none."""
        self.config_files.add(file_key(path))
        message = (
            f"Internal error while finding commands here: {error!r}. "
            "Commands may be missing or misranked. Please report this."
        )
        self.report(path, Problem("discovery-failed", Span(0, 0), message))

    @contextlib.contextmanager
    def isolated(self, path: str) -> Iterator[None]:
        """Report an exception in the block as a failure at the path, and carry on after it."""
        try:
            yield
        except Exception as error:
            self.report_failure(path, error)
