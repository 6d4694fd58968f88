"""One directory's snapshot, kept current off the event loop."""

from __future__ import annotations

import asyncio
import contextlib
from collections.abc import Callable, Mapping
from typing import Any

from slash_lsp.catalog.files import SourceFile, read_file
from slash_lsp.catalog.scan import is_within
from slash_lsp.server.client import Client
from slash_lsp.server.watcher import Changes, Watcher
from slash_lsp.snapshot import Snapshot, current_place, take_snapshot

# Past this many changes at once, the system may have dropped events, so every file is looked at.
_MOST_CHANGES_TO_TRUST = 20


class Project:
    def __init__(
        self,
        cwd: str,
        default_host: str,
        client: Client,
        unsaved: Mapping[str, SourceFile],
        on_change: Callable[[Project, set[str] | None], None],
    ) -> None:
        """`on_change` gets the files whose content changed, or None after a scan."""
        self.place = current_place(cwd)
        self.default_host = default_host
        self.snapshot: Snapshot | None = None
        self.waiters = 0
        self._client = client
        self._unsaved = unsaved
        self._on_change = on_change
        self._overrides: Mapping[str, Any] | None = None
        self._needs_scan = False
        self._needs_listing = False
        self._drops_cache = False
        self._changed: set[str] = set()
        self._worker: asyncio.Task[None] | None = None
        self._is_settled = False
        self._rounds = 0
        self._round_ended = asyncio.Event()
        self._loop = asyncio.get_running_loop()
        self.watcher = Watcher(
            self._from_watcher, self._watching_failed, lambda: self._worker is None
        )

    def configure(self, overrides: Mapping[str, Any]) -> None:
        """Nothing is scanned before the first call, so the wrong host is never shown."""
        if overrides != self._overrides:
            self._overrides = overrides
            self.rescan()

    def rescan(self, *, drop_cache: bool = False) -> None:
        self._needs_scan = True
        self._drops_cache |= drop_cache
        self._wake()

    def file_changed(self, key: str, *, may_be_new: bool = False) -> None:
        """Take up a file's content from its buffer, if it has one, or else from the disk."""
        snapshot = self.snapshot
        if not snapshot or self._worker:
            self._changed.add(key)
            self._needs_scan |= may_be_new and (not snapshot or self._could_hold(snapshot, key))
        elif key not in snapshot.catalog.files and key not in snapshot.catalog.steering:
            if may_be_new and self._could_hold(snapshot, key):
                self.rescan()
        elif key in self._unsaved and (edited := snapshot.with_file(self._unsaved[key])):
            self._adopt(edited, {key})
        else:
            self._changed.add(key)
            self._wake()

    async def current(self, patience: float | None = None) -> Snapshot | None:
        """The snapshot once pending changes are in, or the one at hand when patience ends."""
        if not self._is_settled:
            self.waiters += 1
            try:
                with contextlib.suppress(TimeoutError):
                    await asyncio.wait_for(self._caught_up(), patience)
            finally:
                self.waiters -= 1
        return self.snapshot

    async def _caught_up(self) -> None:
        """The round under way may predate the caller's change; the one after it cannot.

        Waiting for a quiet moment instead would never end under a stream of changes.
        """
        last = self._rounds + 2
        while not self._is_settled and self._rounds < last:
            await self._round_ended.wait()

    def _end_round(self) -> None:
        self._rounds += 1
        self._round_ended.set()
        self._round_ended = asyncio.Event()

    def close(self) -> None:
        self.watcher.stop()
        self._overrides = None
        self._is_settled = True
        self._end_round()

    def _could_hold(self, snapshot: Snapshot, key: str) -> bool:
        return key in snapshot.catalog.steering or any(
            is_within(key, directory) for directory in snapshot.command_directories()
        )

    def _wake(self) -> None:
        if self._overrides is not None and not self._worker:
            self._is_settled = False
            self._worker = asyncio.create_task(self._work())

    async def _work(self) -> None:
        try:
            while self._overrides is not None and (self._needs_scan or self._changed):
                changed, self._changed = self._changed, set()
                is_exact = not self._needs_scan and len(changed) <= _MOST_CHANGES_TO_TRUST
                needs_listing, self._needs_listing = self._needs_listing, False
                if is_exact and not needs_listing and self.snapshot:
                    swap = asyncio.to_thread(_swapped, self.snapshot, changed, dict(self._unsaved))
                    if snapshot := await swap:
                        self._adopt(snapshot, changed)
                        self._end_round()
                        continue
                await self._scan(self._overrides or {}, changed if is_exact else None)
                self._end_round()
        except Exception as error:
            self._client.report_bug(error)
        finally:
            self._worker = None
            self._is_settled = True
            self._end_round()

    async def _scan(self, overrides: Mapping[str, Any], changed: set[str] | None) -> None:
        previous = None if self._drops_cache else self.snapshot
        changed = None if self._needs_scan else changed
        self._needs_scan = self._drops_cache = False
        with self._client.progress_if_slow("Indexing slash commands"):
            snapshot = await asyncio.to_thread(
                take_snapshot,
                self.place,
                overrides,
                default_host=self.default_host,
                previous=previous,
                changed=changed,
                unsaved=dict(self._unsaved),
            )
        self._adopt(snapshot, None)

    def _adopt(self, snapshot: Snapshot, changed: set[str] | None) -> None:
        if self._overrides is not None:
            self.snapshot = snapshot
            self.watcher.follow(snapshot)
            self._on_change(self, changed)

    def _from_watcher(self, changes: Changes | None) -> None:
        def apply() -> None:
            if changes:
                self._changed |= changes.keys
                self._needs_listing |= changes.alter_listings
            else:
                self._needs_scan = True
            self._wake()

        self._on_loop(apply)

    def _watching_failed(self, cause: str) -> None:
        message = (
            f"slash-lsp cannot watch the command folders ({cause}), so it polls them every second. "
            "On Linux, raising fs.inotify.max_user_watches and max_user_instances mends this."
        )
        self._on_loop(lambda: self._client.warn_once(message))

    def _on_loop(self, callback: Callable[[], None]) -> None:
        with contextlib.suppress(RuntimeError):  # The loop has closed.
            self._loop.call_soon_threadsafe(callback)


def _swapped(
    snapshot: Snapshot, keys: set[str], unsaved: Mapping[str, SourceFile]
) -> Snapshot | None:
    """The snapshot with these files read again; None if that is not enough."""
    for key in keys:
        known = snapshot.catalog.files.get(key)
        if known or key in snapshot.catalog.steering:
            file = unsaved.get(key) or read_file(key, known)
            if not file or not (changed := snapshot.with_file(file)):
                return None
            snapshot = changed
    return snapshot
