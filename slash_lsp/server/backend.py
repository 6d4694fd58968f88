"""What the server does to the disk, as one value that a test can replace."""

import os
import threading
from collections.abc import Callable, Iterator
from typing import NamedTuple

from slash_lsp.catalog.scan import Environment
from slash_lsp.project.packages import PackageFiles, find_package_files
from slash_lsp.project.snapshot import Snapshot, take_snapshot

Batch = set[tuple[bool, str]]
"""Whether each event is an edit in place, and its path."""
Watch = Callable[[frozenset[str], float, threading.Event], Iterator[Batch]]


def watch_directories(
    directories: frozenset[str], tick_seconds: float, stop: threading.Event
) -> Iterator[Batch]:
    """Yield the events in these directories, and an empty batch after each quiet tick."""
    import watchfiles

    for batch in watchfiles.watch(
        *directories,
        watch_filter=None,
        recursive=False,
        debounce=300,
        step=25,
        rust_timeout=int(tick_seconds * 1000),
        yield_on_timeout=True,
        stop_event=stop,
        raise_interrupt=False,
        ignore_permission_denied=False,
    ):
        is_edit = watchfiles.Change.modified
        yield {(change == is_edit, os.path.normcase(path)) for change, path in batch}


class Backend(NamedTuple):
    scan: Callable[..., Snapshot] = take_snapshot
    watch: Watch = watch_directories
    walk: Callable[[Environment, threading.Event], PackageFiles] = find_package_files
