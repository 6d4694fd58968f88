"""Notices changes on disk. Neovim and Helix on Linux report none themselves.

Polling finds every change. Events from the folders that a scan listed only make that quicker.
"""

import asyncio
import contextlib
import os
import threading
import time
from collections.abc import Callable, Container
from typing import NamedTuple, TypeVar

from slash_lsp.catalog.files import SourceFile, read_file
from slash_lsp.catalog.scan import Signature, listing_stamp, signature
from slash_lsp.project.project import Project

_Result = TypeVar("_Result")
_POLL_SECONDS = 0.4
_TICK_MS, _DEBOUNCE_MS = 250, 300


class Pace(NamedTuple):
    """A long list is polled less often, to keep to a share of a core, up to a longest wait."""

    share: float
    longest_seconds: float


PROMPT = Pace(0.004, 5)
WALK = Pace(0.003, 20)
"""For a whole tree, which may be huge. Opening a file in it need not wait for this."""
BACKSTOP = Pace(0.001, 60)
"""For what events tell of too."""


class Event(NamedTuple):
    path: str
    is_edit: bool
    """Whether the path was written to, and not added or removed."""


async def poll(look: Callable[[], _Result], pace: Callable[[], Pace] = lambda: PROMPT) -> _Result:
    """Call `look` in a thread again and again, until it finds something, and return that."""

    def timed() -> tuple[_Result, float]:
        start = time.thread_time()
        return look(), time.thread_time() - start

    cost = 0.0
    while True:
        share, longest = pace()
        await asyncio.sleep(max(_POLL_SECONDS, min(cost / share, longest)))
        result, cost = await asyncio.to_thread(timed)
        if result:
            return result


def watched_directories(project: Project) -> dict[str, int | None]:
    """Return the directories to watch, each with the inode that it had when it was listed."""
    # A linked command file changes where it really is.
    targets = {key.rpartition(os.sep)[0] for key in project.files.keys() - project.config_files}
    listed = {path: stamp and stamp.inode for path, stamp in project.footprint.directories.items()}
    readable = (path for path in targets - listed.keys() if os.access(path, os.R_OK))
    return dict.fromkeys(readable) | listed


def unwatched_paths(project: Project) -> dict[str, Signature]:
    """Return the paths that a scan probed outside those directories, each with its state."""
    footprint = project.footprint
    probes = {
        path if state is not None else _first_missing(path): state
        for path, state in footprint.probes.items()
        if os.path.dirname(path) not in footprint.directories or os.path.islink(path)
    }
    return {**footprint.routes, **probes}


def _first_missing(path: str) -> str:
    """Return the outermost missing folder above a missing path. One look there serves many."""
    while (parent := os.path.dirname(path)) != path and not os.path.lexists(parent):
        path = parent
    return path


def has_changed(paths: dict[str, Signature]) -> bool:
    return any(signature(path) != state for path, state in paths.items())


def missed_events(project: Project, unsaved: Container[str]) -> set[Event]:
    """Compare a project's files and listings with the disk.

    No event tells of an edit through another hard link, or of any change on a network drive.
    """
    files, listings = project.files.items(), project.footprint.directories.items()
    return {
        *(
            Event(key, is_edit=True)
            for key, file in files
            if key not in unsaved and _is_stale(file)
        ),
        *(Event(path, is_edit=True) for path, stamp in listings if listing_stamp(path) != stamp),
    }


def _is_stale(file: SourceFile) -> bool:
    now = read_file(file.key, file)
    return now is not file and not (now and now.fault and now.fault == file.fault)


class Watcher:
    """Reports the events in some directories, each watched on its own and never recursively."""

    def __init__(
        self,
        on_events: Callable[[set[Event]], None],
        missed: Callable[[], set[Event]],
        on_failure: Callable[[str], None],
    ) -> None:
        """`missed` returns what changed before a watch began. It runs in the watcher's thread."""
        self._on_events, self._missed, self._on_failure = on_events, missed, on_failure
        self._directories: dict[str, int | None] = {}
        self.is_trusted = False
        """Whether a watch has begun, and none has failed."""
        self._loop = asyncio.get_running_loop()
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._run, name="watcher", daemon=True)
        self._thread.start()

    def follow(self, directories: dict[str, int | None]) -> None:
        if directories != self._directories:
            self._directories = directories

    def close(self) -> None:
        self._stop.set()
        self._thread.join(timeout=2)

    def _run(self) -> None:
        while not self._directories and not self._stop.wait(0.1):
            pass
        # The wait also lets the first requests go ahead of importing watchfiles.
        while not self._stop.wait(0.1):
            try:
                if directories := self._directories:
                    self._watch(directories)
            except FileNotFoundError:
                self._report(self._on_events, self._missed())
            except (OSError, RuntimeError, ValueError) as error:
                # An event for a name that is not UTF-8 ends a watch, but a new one will work.
                if "Unable to decode path" not in str(error):
                    self.is_trusted = False
                    self._report(self._on_failure, _failure_message(error))
                    return

    def _watch(self, directories: dict[str, int | None]) -> None:
        """Report events, until the directories are others or one of them is replaced."""
        import watchfiles

        batches = watchfiles.watch(
            *directories,
            watch_filter=None,
            debounce=_DEBOUNCE_MS,
            stop_event=self._stop,
            rust_timeout=_TICK_MS,
            yield_on_timeout=True,
            force_polling=False,
            recursive=False,
        )
        for count, batch in enumerate(batches):
            events = {Event(path, kind == watchfiles.Change.modified) for kind, path in batch}
            # The first batch shows that the watch is live, so a comparison now misses nothing.
            self.is_trusted = True
            if found := events if count else events | self._missed():
                self._report(self._on_events, found)
            if directories is not self._directories or any(e.path in directories for e in events):
                return

    def _report(self, callback: Callable[[_Result], None], value: _Result) -> None:
        with contextlib.suppress(RuntimeError):  # The loop has closed.
            self._loop.call_soon_threadsafe(callback, value)


def _failure_message(error: Exception) -> str:
    cause = str(error).partition(". about [")[0]  # What follows is watchfiles' own debugging.
    message = f"slash-lsp cannot watch the command folders ({cause}), so it polls them."
    if "limit" in cause or "Too many" in cause:
        message += (
            " On Linux, raising fs.inotify.max_user_watches and max_user_instances fixes this."
        )
    return message
