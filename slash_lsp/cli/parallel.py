"""Spreading work over the cores. A fork shares the snapshot; a fresh worker would rebuild it."""

import os
import pickle
import sys
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any, NoReturn, TypeVar

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")
_ITEMS_PER_WORKER = 200
_MOST_WORKERS = 8


def map_forked(function: Callable[[_Item], _Result], items: Sequence[_Item]) -> list[_Result]:
    """In order. Only on Linux, where forking is safe and quick; `function` must change nothing."""
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else 1
    workers = max(1, min(cores, _MOST_WORKERS, len(items) // _ITEMS_PER_WORKER))
    bounds = [len(items) * number // workers for number in range(workers + 1)]
    own, *shares = (items[start:end] for start, end in pairwise(bounds))
    children = [_start(function, share) for share in shares]
    results = list(map(function, own))
    for child, share in zip(children, shares, strict=True):
        # Whatever stopped a child will happen again here, where it can be reported.
        results += (child and _collect(*child)) or map(function, share)
    return results


def _start(function: Callable[[_Item], _Result], items: Sequence[_Item]) -> tuple[int, int] | None:
    try:
        reading, writing = os.pipe()
        process = os.fork()
    except OSError:
        return None
    if not process:
        os.close(reading)
        _work(function, items, writing)
    os.close(writing)
    return process, reading


def _work(function: Callable[[_Item], _Result], items: Sequence[_Item], pipe: int) -> NoReturn:
    status = 1
    try:
        with open(pipe, "wb") as output:
            pickle.dump(list(map(function, items)), output)
        status = 0
    finally:
        os._exit(status)


def _collect(process: int, pipe: int) -> Any:
    with open(pipe, "rb") as stream:
        data = stream.read()
    return None if os.waitpid(process, 0)[1] else pickle.loads(data)
