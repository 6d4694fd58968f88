"""Slow work that may run a script, and is cancelled when its request or the server ends."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

_Result = TypeVar("_Result")


class CancellableWork:
    def __init__(self) -> None:
        # Threads of its own, so that hanging scripts cannot hold up scans and hovers.
        self._threads = ThreadPoolExecutor(max_workers=32)
        self._running: set[threading.Event] = set()

    async def run(self, work: Callable[[threading.Event], _Result]) -> _Result:
        cancelled = threading.Event()
        self._running.add(cancelled)
        try:
            return await asyncio.get_running_loop().run_in_executor(self._threads, work, cancelled)
        finally:
            cancelled.set()
            self._running.discard(cancelled)

    def close(self) -> None:
        for cancelled in self._running:
            cancelled.set()
        self._threads.shutdown(cancel_futures=True)
