"""Spreading work over the cores. A fork shares the project; a fresh worker would rebuild it."""

import os
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from functools import partial
from typing import TypeVar

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")
_ITEMS_PER_WORKER = 75
_MOST_WORKERS = 8
_RUN = 16


def map_forked(function: Callable[[_Item], _Result], items: Sequence[_Item]) -> list[_Result]:
    """Apply a function to each item, in workers if there are many. It must change nothing."""

    def work(start: int) -> list[_Result]:
        return [function(item) for run in runs[start::count] for item in run]

    # A fork is safe only on Linux, and without threads.
    is_alone = threading.active_count() == 1
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" and is_alone else 1
    count = max(1, min(cores, _MOST_WORKERS, len(items) // _ITEMS_PER_WORKER))
    # Neighbours ask about the same folders, and lie in the same pages of memory.
    runs = [items[at : at + _RUN] for at in range(0, len(items), _RUN)]
    with ExitStack() as stack:
        started = [_start(stack, partial(work, start)) for start in range(1, count)]
        shares = [*map(iter, (work(0), *(finish() for finish in started)))]
    return [next(shares[at // _RUN % count]) for at in range(len(items))]


def _start(stack: ExitStack, work: Callable[[], _Result]) -> Callable[[], _Result]:
    """Start work in a fork, and return what waits for it.

    If the fork fails in any way the work is done here, so that an error surfaces as usual.
    """
    import multiprocessing
    import pickle

    def send() -> None:
        receiver.close()
        with suppress(BaseException), sender:
            pickle.dump(work(), sender)

    def finish() -> _Result:
        with suppress(EOFError, OSError, pickle.UnpicklingError):
            result: _Result = pickle.load(receiver)
            return result
        return work()

    receiver, sender = map(open, os.pipe(), ("rb", "wb"))
    stack.enter_context(receiver)
    with sender, suppress(OSError):
        worker = multiprocessing.get_context("fork").Process(target=send)
        worker.start()
        stack.callback(worker.join)
        stack.callback(worker.kill)
    return finish
