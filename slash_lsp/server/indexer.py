"""One directory's snapshot, kept current off the event loop."""

from __future__ import annotations

import asyncio
import contextlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from slash_lsp.catalog.files import SourceFile, read_file
from slash_lsp.project.snapshot import Snapshot, current_environment
from slash_lsp.server.backend import Backend
from slash_lsp.server.client import Client
from slash_lsp.server.watcher import Changes, Watcher

# A cautious cut-off: a larger burst may have cost events, so every file is looked at.
_MOST_CHANGES_TO_TRUST = 20
_FIRST_RETRY_SECONDS = 0.5
_LONGEST_RETRY_SECONDS = 30


@dataclass
class _Pending:
    """What the next round of work has to take up."""

    keys: set[str] = field(default_factory=set)
    alters_listings: bool = False
    needs_scan: bool = False
    """Anything may have changed."""
    drops_cache: bool = False

    @property
    def is_empty(self) -> bool:
        return not self.needs_scan and not self.keys

    @property
    def is_exact(self) -> bool:
        """No file has changed but those in `keys`."""
        return not self.needs_scan and len(self.keys) <= _MOST_CHANGES_TO_TRUST


class Indexer:
    def __init__(
        self,
        cwd: str,
        default_host: str,
        client: Client,
        backend: Backend,
        unsaved: Mapping[str, SourceFile],
        on_change: Callable[[Indexer, set[str] | None], None],
    ) -> None:
        """`on_change` gets the files whose content changed, or None after a scan."""
        self.environment = current_environment(cwd)
        self.default_host = default_host
        self.snapshot: Snapshot | None = None
        self.waiters = 0
        self._client = client
        self._backend = backend
        self._retry_seconds = _FIRST_RETRY_SECONDS
        self._unsaved = unsaved
        self._on_change = on_change
        self._overrides: Mapping[str, Any] | None = None
        self._pending = _Pending()
        self._worker: asyncio.Task[None] | None = None
        self._is_settled = False
        self._rounds = 0
        self._round_ended = asyncio.Event()
        self._loop = asyncio.get_running_loop()
        self.watcher = Watcher(
            backend.watch, self._from_watcher, self._watching_failed, lambda: self._worker is None
        )

    def configure(self, overrides: Mapping[str, Any]) -> None:
        """Nothing is scanned before the first call, so the wrong host is never shown."""
        if overrides != self._overrides:
            self._overrides = overrides
            self.rescan()

    def rescan(self, *, drop_cache: bool = False) -> None:
        self._pending.needs_scan = True
        self._pending.drops_cache |= drop_cache
        self._wake()

    def file_changed(self, key: str, *, may_be_new: bool = False) -> None:
        """Take up a file's content from its buffer, if it has one, or else from the disk."""
        snapshot = self.snapshot
        if not snapshot or self._worker:
            self._pending.keys.add(key)
            self._pending.needs_scan |= may_be_new and (
                not snapshot or self._could_hold(snapshot, key)
            )
        elif key not in snapshot.files and key not in snapshot.steering:
            if may_be_new and self._could_hold(snapshot, key):
                self.rescan()
        elif key in self._unsaved and (edited := snapshot.with_file(self._unsaved[key])):
            self._adopt(edited, {key})
        else:
            self._pending.keys.add(key)
            self._wake()

    @property
    def is_current(self) -> bool:
        return self._is_settled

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
        return key in snapshot.steering or any(view.could_hold(key) for view in snapshot.views)

    def _wake(self) -> None:
        if self._overrides is not None and not self._worker:
            self._is_settled = False
            self._worker = asyncio.create_task(self._work())

    async def _work(self) -> None:
        try:
            while self._overrides is not None and not self._pending.is_empty:
                pending, self._pending = self._pending, _Pending()
                if not await self._swap(pending):
                    await self._scan(pending)
                self._end_round()
        except Exception as error:
            self._client.report_bug(error)
            # What this round was to take up is lost, and before the first snapshot nothing watches.
            self._pending.needs_scan = True
            self._loop.call_later(self._retry_seconds, self._wake)
            self._retry_seconds = min(2 * self._retry_seconds, _LONGEST_RETRY_SECONDS)
        finally:
            self._worker = None
            self._is_settled = True
            self._end_round()

    async def _swap(self, pending: _Pending) -> bool:
        """Whether taking up the files' new content was enough."""
        if not pending.is_exact or pending.alters_listings or not self.snapshot:
            return False
        unsaved = dict(self._unsaved)
        if snapshot := await asyncio.to_thread(_swapped, self.snapshot, pending.keys, unsaved):
            self._adopt(snapshot, pending.keys)
        return snapshot is not None

    async def _scan(self, pending: _Pending) -> None:
        with self._client.progress_if_slow("Indexing slash commands"):
            snapshot = await asyncio.to_thread(
                self._backend.scan,
                self.environment,
                self._overrides or {},
                default_host=self.default_host,
                previous=None if pending.drops_cache else self.snapshot,
                changed=pending.keys if pending.is_exact else None,
                unsaved=dict(self._unsaved),
            )
        self._adopt(snapshot, None)

    def _adopt(self, snapshot: Snapshot, changed: set[str] | None) -> None:
        if self._overrides is not None:
            self.snapshot = snapshot
            self._retry_seconds = _FIRST_RETRY_SECONDS
            self.watcher.follow(snapshot)
            self._on_change(self, changed)

    def _from_watcher(self, changes: Changes | None) -> None:
        def apply() -> None:
            if changes:
                self._pending.keys |= changes.keys
                self._pending.alters_listings |= changes.alter_listings
            else:
                self._pending.needs_scan = True
            self._wake()

        self._on_loop(apply)

    def _watching_failed(self, message: str) -> None:
        self._on_loop(lambda: self._client.warn_once(message))

    def _on_loop(self, callback: Callable[[], None]) -> None:
        with contextlib.suppress(RuntimeError):  # The loop has closed.
            self._loop.call_soon_threadsafe(callback)


def _swapped(
    snapshot: Snapshot, keys: set[str], unsaved: Mapping[str, SourceFile]
) -> Snapshot | None:
    """The snapshot with these files read again; None if that is not enough."""
    for key in keys:
        known = snapshot.files.get(key)
        if known or key in snapshot.steering:
            file = unsaved.get(key) or read_file(key, known)
            if not file or not (changed := snapshot.with_file(file)):
                return None
            snapshot = changed
    return snapshot
