"""Runs the real server with the toy host, and with one of the backends below.

`python -m tests.server.launcher BACKEND ROOT`. A backend and its test signal through files in ROOT.
"""

import asyncio
import os
import sys
import threading
import time
from pathlib import Path

import watchfiles

from slash_lsp import hosts
from slash_lsp.server import indexer
from slash_lsp.server.app import serve


def wait_for(path):
    for _ in range(2000):
        if path.exists():
            return
        time.sleep(0.01)


def before(name, action):
    """Run an action before each call of one of the indexer's functions."""
    real = getattr(indexer, name)

    def call(*arguments, **options):
        action()
        return real(*arguments, **options)

    setattr(indexer, name, call)


def plain(root):
    pass


def without_watches(root):
    def watch(*_, **__):
        raise OSError("OS file watch limit reached")

    watchfiles.watch = watch


def without_events(root):
    """As on a network drive, the watch starts but hears nothing."""
    watch = watchfiles.watch
    watchfiles.watch = lambda *paths, **options: (set() for _ in watch(*paths, **options))


def slow_scans(root):
    before("scan_project", lambda: time.sleep(0.3))


def gated_scans(root):
    before("scan_project", lambda: wait_for(root / "gate"))


def gated_walk(root):
    before("find_package_files", lambda: wait_for(root / "gate"))


def failing_scans(root):
    def fail():
        if (root / "fail").exists():
            raise MemoryError

    before("scan_project", fail)


def logging_stats(root):
    """Logs the files that scans examine."""
    stat, scan_project, thread = os.stat, indexer.scan_project, threading.local()

    def logged(path, **options):
        if getattr(thread, "is_scanning", False):
            with (root / "examined").open("a") as log:
                print(path, file=log)
        return stat(path, **options)

    def scan(*arguments, **options):
        thread.is_scanning = True
        project = scan_project(*arguments, **options)
        thread.is_scanning = False
        return project

    os.stat, indexer.scan_project = logged, scan


def slow_listings(root):
    """Listing a folder named `slow` waits for the gate."""

    def hold(event, arguments):
        if event == "os.scandir" and str(arguments[0]).endswith("slow"):
            (root / "listing").touch()
            wait_for(root / "gate")

    sys.addaudithook(hold)


def scan_held_until_filled(root):
    """The scan that finds an empty b.md ends only when the watcher has handled its filling."""
    scan_project, real_watch = indexer.scan_project, watchfiles.watch

    def scan(*arguments, **options):
        project = scan_project(*arguments, **options)
        if project.views[0].catalog.named("b"):
            (root / "found").touch()
            wait_for(root / "heard")
        return project

    def watch(*paths, **options):
        for batch in real_watch(*paths, **options):
            is_filled = any(path.endswith("b.md") and os.path.getsize(path) for _, path in batch)
            yield batch
            (root / ("heard" if is_filled else "live")).touch()

    indexer.scan_project, watchfiles.watch = scan, watch


def lingering_exit(root):
    """The loop still runs for a moment after its threads are gone. This draws that moment out."""
    shut_down = asyncio.BaseEventLoop.shutdown_default_executor

    async def lingering(*arguments):
        await shut_down(*arguments)
        (root / "project/.xcsh/commands/a.md").write_text("Changed")
        await asyncio.sleep(1)

    asyncio.BaseEventLoop.shutdown_default_executor = lingering


if __name__ == "__main__":
    hosts.REGISTRY["loud"] = "tests.toy_host:HOST"
    globals()[sys.argv[1]](Path(sys.argv[2]))
    sys.exit(serve({}))
