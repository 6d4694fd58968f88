"""Runs the real server with the toy host, and with one of the backends below.

`python -m tests.server.launcher BACKEND ROOT`. A backend and its test signal through files in ROOT.
"""

import asyncio
import os
import sys
import time
from pathlib import Path

from slash_lsp import hosts
from slash_lsp.project.packages import find_package_files
from slash_lsp.project.project import scan_project
from slash_lsp.server.app import serve
from slash_lsp.server.backend import Backend, watch_directories


def wait_for(path):
    for _ in range(2000):
        if path.exists():
            return
        time.sleep(0.01)


def plain(root):
    return Backend()


def without_watches(root):
    def watch(*_):
        raise OSError("OS file watch limit reached")

    return Backend(watch=watch)


def slow_scans(root):
    def scan(*arguments, **options):
        time.sleep(0.3)
        return scan_project(*arguments, **options)

    return Backend(scan)


def gated_scans(root):
    def scan(*arguments, **options):
        wait_for(root / "gate")
        return scan_project(*arguments, **options)

    return Backend(scan)


def gated_walk(root):
    def walk(*arguments):
        wait_for(root / "gate")
        return find_package_files(*arguments)

    return Backend(walk=walk)


def failing_scans(root):
    def scan(*arguments, **options):
        if (root / "fail").exists():
            raise MemoryError
        return scan_project(*arguments, **options)

    return Backend(scan)


def logging_stats(root):
    stat = os.stat

    def logged(path, **options):
        with (root / "examined").open("a") as log:
            print(path, file=log)
        return stat(path, **options)

    os.stat = logged
    return Backend()


def slow_listings(root):
    """Listing a folder named `slow` waits for the gate."""

    def hold(event, arguments):
        if event == "os.scandir" and str(arguments[0]).endswith("slow"):
            (root / "listing").touch()
            wait_for(root / "gate")

    sys.addaudithook(hold)
    return Backend()


def scan_held_until_filled(root):
    """The scan that finds an empty b.md ends only when the watcher has handled its filling."""

    def scan(*arguments, **options):
        snapshot = scan_project(*arguments, **options)
        if snapshot.views[0].catalog.named("b"):
            (root / "found").touch()
            wait_for(root / "heard")
        return snapshot

    def watch(*arguments):
        for batch in watch_directories(*arguments):
            is_filled = any(path.endswith("b.md") and os.path.getsize(path) for _, path in batch)
            yield batch
            (root / ("heard" if is_filled else "live")).touch()

    return Backend(scan, watch)


def lingering_exit(root):
    """The loop still runs for a moment after its threads are gone. This draws that moment out."""
    shut_down = asyncio.BaseEventLoop.shutdown_default_executor

    async def lingering(*arguments):
        await shut_down(*arguments)
        (root / "project/.xcsh/commands/a.md").write_text("Changed")
        await asyncio.sleep(1)

    asyncio.BaseEventLoop.shutdown_default_executor = lingering
    return Backend()


if __name__ == "__main__":
    hosts.REGISTRY["loud"] = "tests.toy_host:HOST"
    sys.exit(serve({}, globals()[sys.argv[1]](Path(sys.argv[2]))))
