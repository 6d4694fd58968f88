"""Spreading work over the cores. A fork shares the snapshot; a fresh worker would rebuild it."""

import marshal
import os
import sys
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")
_ITEMS_PER_WORKER = 200
_MOST_WORKERS = 8
_BATCHES = 60


def map_forked(
    function: Callable[[Sequence[_Item]], list[_Result]], items: Sequence[_Item]
) -> list[_Result]:
    """Apply a function to batches of the items, and join its results in order.

    `function` must change nothing, and return built-in types alone.
    """
    workers = min(_cores(), _MOST_WORKERS, len(items) // _ITEMS_PER_WORKER)
    if workers < 2:
        return function(items)
    # Each worker takes a batch's number from this pipe when it is free, so that all end together.
    numbers, filling = os.pipe()
    os.write(filling, bytes(range(_BATCHES)))
    os.close(filling)

    def batch(number: int) -> list[_Result]:
        start, end = (len(items) * bound // _BATCHES for bound in (number, number + 1))
        return function(items[start:end])

    def work() -> dict[int, list[_Result]]:
        return {byte[0]: batch(byte[0]) for byte in iter(lambda: os.read(numbers, 1), b"")}

    children = [_start(work) for _ in range(workers - 1)]
    done = work()
    os.close(numbers)
    for child in filter(None, children):
        done |= _collect(*child)
    # Whatever stopped a child will happen again here, where it can be reported.
    return [result for n in range(_BATCHES) for result in done.get(n) or batch(n)]


def _cores() -> int:
    """Return how many cores may be used. A fork is safe only on Linux, and without threads."""
    threading = sys.modules.get("threading")
    if threading and threading.active_count() > 1:
        return 1
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else 1


def _start(work: Callable[[], Any]) -> tuple[int, int] | None:
    try:
        reading, writing = os.pipe()
        process = os.fork()
    except OSError:
        return None
    if process:
        os.close(writing)
        return process, reading
    status = 1
    try:
        os.close(reading)
        with open(writing, "wb") as output:
            output.write(marshal.dumps(work()))
        status = 0
    finally:
        os._exit(status)


def _collect(process: int, pipe: int) -> Any:
    with open(pipe, "rb") as stream:
        data = stream.read()
    return {} if os.waitpid(process, 0)[1] else marshal.loads(data)
