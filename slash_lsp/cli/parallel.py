"""Spreading work over the cores. A fork shares the project; a fresh worker would rebuild it."""

import os
import signal
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, TypeVar

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")
_ITEMS_PER_WORKER = 1000
_MOST_WORKERS = 8
_inherited: list[Any] = []
"""In a worker, the function and the items. They come with the fork, and are never pickled."""


def map_forked(function: Callable[[_Item], _Result], items: Sequence[_Item]) -> list[_Result]:
    """Apply a function to each item, in workers if there are many. It must change nothing."""
    # A fork is safe only on Linux, and without threads.
    is_alone = threading.active_count() == 1
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" and is_alone else 1
    if (workers := min(cores, _MOST_WORKERS, len(items) // _ITEMS_PER_WORKER)) > 1:
        from concurrent.futures import ProcessPoolExecutor
        from multiprocessing import get_context

        work = (function, items)
        # A sandbox may have no semaphores.
        with (
            suppress(OSError, NotImplementedError),
            ProcessPoolExecutor(workers, get_context("fork"), _inherit, (work,)) as pool,
        ):
            return list(pool.map(_apply, range(len(items)), chunksize=25))
    return list(map(function, items))


def _inherit(work: Sequence[Any]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent alone answers Ctrl-C.
    _inherited.extend(work)


def _apply(position: int) -> Any:
    function, items = _inherited
    return function(items[position])
