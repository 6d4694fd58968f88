"""Spreading work over the cores. A fork shares the project; a fresh worker would rebuild it."""

import os
import pickle
import signal
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from typing import Any, BinaryIO, TypeVar, cast

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")
_ITEMS_PER_WORKER = 100
_MOST_WORKERS = 8


def map_forked(function: Callable[[_Item], _Result], items: Sequence[_Item]) -> list[_Result]:
    """Apply a function to each item, in workers if there are many. It must change nothing.

    This process takes a share too, and that of any worker that fails, so errors surface here.
    """
    # A fork is safe only on Linux, and without threads.
    is_alone = threading.active_count() == 1
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" and is_alone else 1
    count = max(1, min(cores, _MOST_WORKERS, len(items) // _ITEMS_PER_WORKER))
    shares = [items[start::count] for start in range(count)]
    with ExitStack() as stack:
        pipes = [None, *(_fork(stack, function, share) for share in shares[1:])]
        results = [
            _received(pipe) or list(map(function, share))
            for pipe, share in zip(pipes, shares, strict=True)
        ]
    return [results[at % count][at // count] for at in range(len(items))]


def _fork(
    stack: ExitStack, function: Callable[[_Item], object], share: Sequence[_Item]
) -> BinaryIO | None:
    """Start a worker, and return the pipe that brings its results; None if a limit forbids it."""
    with suppress(OSError):
        reading, writing = os.pipe()
        pipe = stack.enter_context(open(reading, "rb"))  # noqa: SIM115
        with open(writing, "wb") as out:
            if worker := os.fork():
                stack.callback(_stop, worker)
                return pipe
            try:
                pipe.close()
                pickle.dump(list(map(function, share)), out)
                out.flush()
            finally:
                os._exit(0)
    return None


def _received(pipe: BinaryIO | None) -> list[Any] | None:
    with suppress(EOFError, pickle.UnpicklingError):
        return cast("list[Any]", pickle.load(pipe)) if pipe else None
    return None


def _stop(worker: int) -> None:
    with suppress(OSError):
        os.kill(worker, signal.SIGKILL)
        os.waitpid(worker, 0)
