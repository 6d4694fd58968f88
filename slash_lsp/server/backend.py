"""What the server does to the disk, as one value that a test can replace."""

import os
import sys
import threading
from collections.abc import Callable, Iterator
from typing import NamedTuple

from slash_lsp.catalog.scan import Environment, Signature, signature
from slash_lsp.project.packages import PackageFiles, find_package_files
from slash_lsp.project.project import Project, scan_project

Batch = set[tuple[bool, str]]
"""Whether each event is an edit in place, and its path."""
Watch = Callable[[frozenset[str], float, threading.Event], Iterator[Batch]]

# A change shows after two steps, but waking for each is most of the cost of idling.
_STEP_MS, _IDLE_STEP_MS = 25, 100
_TICKS_UNTIL_IDLE = 25
_DEBOUNCE_MS = 300


def watch_directories(
    directories: frozenset[str], tick_seconds: float, stop: threading.Event
) -> Iterator[Batch]:
    """Yield the events in these directories, and an empty batch after each quiet tick."""
    if _lacks_events():
        yield from _poll_directories(directories, tick_seconds, stop)
        return
    # watchfiles' documented backend, since `watchfiles.watch` cannot change its step.
    from watchfiles import Change
    from watchfiles._rust_notify import RustNotify

    with RustNotify(
        list(directories),
        debug=False,
        force_polling=False,
        poll_delay_ms=0,
        recursive=False,
        ignore_permission_denied=False,
    ) as notifier:
        quiet_ticks = 0
        while True:
            step = _STEP_MS if quiet_ticks < _TICKS_UNTIL_IDLE else _IDLE_STEP_MS
            events = notifier.watch(_DEBOUNCE_MS, step, int(tick_seconds * 1000), stop)
            if events in ("stop", "signal"):
                return
            found = () if isinstance(events, str) else events
            quiet_ticks = 0 if found else quiet_ticks + 1
            yield {(change == Change.modified, path) for change, path in found}


def _lacks_events() -> bool:
    """Whether watchfiles would poll, as under WSL2. It then sees file times in whole seconds."""
    if setting := os.environ.get("WATCHFILES_FORCE_POLLING"):
        return setting.lower() not in ("false", "disable", "disabled")
    return sys.platform == "linux" and "microsoft-standard" in os.uname().release.lower()


def _poll_directories(
    directories: frozenset[str], tick_seconds: float, stop: threading.Event
) -> Iterator[Batch]:
    def look() -> dict[str, Signature]:
        paths = (os.path.join(each, name) for each in directories for name in os.listdir(each))
        return {path: signature(path) for path in paths}

    known = look()
    while not stop.wait(tick_seconds):
        before, known = known, look()
        changed = {path for path, _ in before.items() ^ known.items()}
        yield {(path in before and path in known, path) for path in changed}


class Backend(NamedTuple):
    scan: Callable[..., Project] = scan_project
    watch: Watch = watch_directories
    walk: Callable[[Environment, threading.Event], PackageFiles] = find_package_files
