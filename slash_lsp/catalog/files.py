"""One file's content at one moment."""

from __future__ import annotations

import codecs
import os
import stat
import sys
import time
from collections.abc import Callable
from functools import lru_cache, reduce
from typing import Any, ClassVar, TypeVar

import webencodings

from slash_lsp.base import limits
from slash_lsp.base.problems import Fault, quoted
from slash_lsp.prompts.dialect import Dialect
from slash_lsp.prompts.prompt import Prompt

_Fact = TypeVar("_Fact")
BYTE_ORDER_MARKS = {
    "utf-8": codecs.BOM_UTF8,
    "utf-16le": codecs.BOM_UTF16_LE,
    "utf-16be": codecs.BOM_UTF16_BE,
}
# File times move in ticks, so a file read this soon after a write can change again unseen.
CLOCK_TICK_NS = 50_000_000
TOO_LARGE_FILE = Fault(
    "limit", "The file is larger than 2 MiB, the most that slash-lsp reads. Split or shorten it."
)
PROMPTS_KEPT = 16
"""How many parsed files a server keeps. Few, as each holds its text two or three times over."""
_MISSING = (FileNotFoundError, NotADirectoryError, ValueError)
_OPEN_FLAGS = os.O_RDONLY | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)


def file_key(path: str) -> str:
    """Return a file's key: its real path, spelled as on disk, whichever path or link is given."""
    if len(path) > limits.PATH_LENGTH:  # No file is there, and resolving it takes quadratic time.
        return path
    try:
        real = os.path.realpath(path)
    except ValueError:  # A setting may spell what no path can hold, such as NUL.
        return path
    return as_on_disk(real)


def place_key(path: str) -> str:
    """Return the key of what a move of this path would move: a link itself, not its target."""
    parent, name = os.path.split(path)
    return os.path.join(file_key(parent), name) if os.path.islink(path) else file_key(path)


def as_on_disk(path: str) -> str:
    """Return an absolute path in its letter case on disk, without following links."""
    if sys.platform == "linux":
        return path
    drive, rest = os.path.splitdrive(path)
    root = (drive.upper() if len(drive) == 2 else drive) + os.sep
    return reduce(as_stored, filter(None, rest.split(os.sep)), root)


def as_stored(directory: str, name: str) -> str:
    """Join a name to a directory in its letter case on disk, which macOS' `realpath` leaves."""
    path = os.path.join(directory, name)
    if sys.platform == "linux":
        return path
    try:
        names = _names_in(directory, os.stat(directory).st_mtime_ns)
    except (OSError, ValueError):
        return path
    stored = names.get(name) or names.get(name.casefold())
    return (
        os.path.join(directory, stored)
        if stored and (stored == name or os.path.lexists(path))
        else path
    )


def is_taken(target: str, moved: str) -> bool:
    """Whether a file cannot move to a path. Its own name in another letter case is free."""
    is_respelled = target != moved and as_stored(*os.path.split(target)) == moved
    return os.path.lexists(target) and not is_respelled


@lru_cache(maxsize=256)
def _names_in(directory: str, modified: int) -> dict[str, str]:
    names = os.listdir(directory)
    return {name.casefold(): name for name in names} | {name: name for name in names}


def decode(data: bytes) -> tuple[str, str]:
    """Return the decoded text, and the name of its encoding."""
    text, encoding = webencodings.decode(data, webencodings.UTF8)
    return text, encoding.name


class SourceFile:
    """A file's content, with the values derived from it.

    Files are compared by identity: an unchanged file keeps its object, and so its caches.
    """

    __slots__ = ("_cache", "_content", "_facts", "fault", "is_draft", "key", "stamp")
    keeps_prompts: ClassVar[bool] = False
    """Whether no file is parsed twice, which suits a run that soon ends."""

    def __init__(self, key: str, content: bytes | str = b"", fault: Fault | None = None) -> None:
        self.key = key
        # Kept as bytes: one emoji would make the whole text take four bytes a character.
        self._content = content
        self.fault = fault
        """Why it has no content."""
        self.is_draft = False
        """Whether it is an edited buffer, which counts even if no file exists on disk."""
        self.stamp: bytes | None = None
        self._cache: dict[object, Any] = {}
        self._facts: dict[tuple[Callable[[Any], Any], Dialect | None], Any] = {}

    @classmethod
    def unsaved(cls, key: str, text: str, *, is_draft: bool = True) -> SourceFile:
        too_large = is_too_large(text)
        file = cls(key, fault=TOO_LARGE_FILE) if too_large else cls(key, text)
        file.is_draft = is_draft
        return file

    @property
    def is_watchable(self) -> bool:
        """Whether the watcher sees every change: it has a settled timestamp and one hard link."""
        return self.stamp is not None and self.stamp.startswith(b"1 ")

    @property
    def text(self) -> str:
        return self._content if isinstance(self._content, str) else _decoded(self)

    @property
    def data(self) -> bytes | None:
        """The bytes on disk; None for an editor's buffer."""
        return self._content if isinstance(self._content, bytes) else None

    @property
    def has_byte_order_mark(self) -> bool:
        return (self.data or b"").startswith(tuple(BYTE_ORDER_MARKS.values()))

    def prompt(self, dialect: Dialect) -> Prompt:
        if SourceFile.keeps_prompts or (Prompt, dialect) in self._cache:
            return self.derived((Prompt, dialect), lambda: _parsed.__wrapped__(self, dialect))
        return _parsed(self, dialect)

    def fact(self, derive: Callable[[str], _Fact]) -> _Fact:
        """Return and cache a value in the text that discovery depends on."""
        fact: _Fact = self._fact(derive, None)
        return fact

    def prompt_fact(self, dialect: Dialect, derive: Callable[[Prompt], _Fact]) -> _Fact:
        """As `fact`, for a value in the parsed file, such as a `name` key."""
        fact: _Fact = self._fact(derive, dialect)
        return fact

    def _fact(self, derive: Callable[[Any], Any], dialect: Dialect | None) -> Any:
        key = (derive, dialect)
        if key not in self._facts:
            self._facts[key] = derive(self._as_read(dialect) if dialect else self.text)
        return self._facts[key]

    def _as_read(self, dialect: Dialect) -> Prompt:
        return dialect.read(self.text) if self.fault else self.prompt(dialect)

    def derived(self, key: object, derive: Callable[[], _Fact]) -> _Fact:
        """Cache a small value that depends only on this content."""
        if key not in self._cache:
            self._cache[_interned(key)] = derive()
        value: _Fact = self._cache[key]
        return value

    def has_same_facts(self, other: SourceFile) -> bool:
        """Whether discovery would come out the same with `other` in this file's place."""
        if self.fault or other.fault or other.has_byte_order_mark > self.has_byte_order_mark:
            return False
        return all(other._fact(*key) == fact for key, fact in list(self._facts.items()))


@lru_cache(maxsize=64)
def _interned(key: object) -> object:
    """Return one object for equal keys, of which each file would otherwise hold its own."""
    return key


@lru_cache(maxsize=4)  # Several rules ask for one file's, and for its skill's.
def _decoded(file: SourceFile) -> str:
    return decode(file.data or b"")[0]


@lru_cache(maxsize=PROMPTS_KEPT)
def _parsed(file: SourceFile, dialect: Dialect) -> Prompt:
    prompt = dialect.read(file.text)
    return prompt._replace(problems=(), refusal=file.fault) if file.fault else prompt


def is_too_large(text: str) -> bool:
    return len(text.encode("utf-8", "surrogatepass")) > limits.INPUT_BYTES


def read_file(key: str, known: SourceFile | None = None) -> SourceFile | None:
    """Read a file, or return None if it does not exist. Returns `known` if it is unchanged."""
    try:
        status = os.stat(key)
        # As bytes, since a tuple of numbers would take three times the memory.
        marks = (status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino)
        stamp = b"%x %x %x %x %x" % (status.st_nlink, *marks)
        if known and known.stamp == stamp:
            return known
        file = SourceFile(key, *_read(key, status))
    except _MISSING:
        return None
    except OSError as error:
        message = f"Cannot read the file: {error.strerror}. Check its permissions and links."
        return SourceFile(key, fault=Fault("not-loaded", message))
    if known and not known.fault and not file.fault and known.data == file.data:
        file = known
    file.stamp = stamp if time.time_ns() - status.st_ctime_ns > CLOCK_TICK_NS else None
    return file


class BrokenLink(SourceFile):
    """A stand-in for the missing target of a symbolic link."""

    __slots__ = ()


def broken_link(path: str) -> BrokenLink | None:
    """Return a stand-in that holds the fault, if the path is a broken symbolic link."""
    try:
        target = os.readlink(path)
    except (OSError, ValueError):
        return None
    message = f"Broken symbolic link to {quoted(target, 120)}. Fix or remove it."
    fault = Fault("not-loaded", message)
    return None if os.path.exists(path) else BrokenLink(file_key(path), fault=fault)


def _read(key: str, status: os.stat_result) -> tuple[bytes, Fault | None]:
    if not stat.S_ISREG(status.st_mode):
        return b"", Fault("limit", "Not a regular file, so it is not read. Replace it with one.")
    if status.st_size > limits.INPUT_BYTES:
        return b"", TOO_LARGE_FILE
    # Not blocking, in case a pipe has taken the file's place since it was examined.
    descriptor = os.open(key, _OPEN_FLAGS)
    try:
        return os.read(descriptor, status.st_size), None
    finally:
        os.close(descriptor)
