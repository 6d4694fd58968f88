"""One directory's snapshot, kept current off the event loop."""

from __future__ import annotations

import asyncio
import contextlib
import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from slash_lsp.catalog.files import SourceFile, read_file
from slash_lsp.catalog.scan import is_within
from slash_lsp.project.catalogs import Plan
from slash_lsp.project.detect import guests_for
from slash_lsp.project.packages import PackageFiles, files_around
from slash_lsp.project.project import Project, current_environment
from slash_lsp.server.backend import Backend
from slash_lsp.server.client import Client
from slash_lsp.server.watcher import Changes, Watcher

# A cautious cut-off: a larger burst may have lost events, so every file is checked.
_MOST_CHANGES_TO_TRUST = 20
# The first scan and the first requests share one core with the walk, so they go ahead.
_WALK_DELAY_SECONDS = 0.2
_FIRST_RETRY_SECONDS = 0.5
_LONGEST_RETRY_SECONDS = 30


@dataclass
class _Pending:
    """The changes that the next round of work must apply."""

    keys: set[str] = field(default_factory=set)
    alters_listings: bool = False
    needs_scan: bool = False
    """Whether anything may have changed."""
    drops_cache: bool = False

    @property
    def is_empty(self) -> bool:
        return not self.needs_scan and not self.keys

    @property
    def is_exact(self) -> bool:
        """Whether only the files in `keys` have changed."""
        return not self.needs_scan and len(self.keys) <= _MOST_CHANGES_TO_TRUST


class Indexer:
    def __init__(
        self,
        cwd: str,
        client: Client,
        backend: Backend,
        unsaved: Mapping[str, SourceFile],
        on_change: Callable[[Indexer, set[str] | None], None],
    ) -> None:
        """Create an indexer.

        `on_change` gets the files whose content changed, or None after a scan.
        """
        self.environment = current_environment(cwd)
        self.project: Project | None = None
        self.waiters = 0
        self._client = client
        self._backend = backend
        self._retry_seconds = _FIRST_RETRY_SECONDS
        self._packages = PackageFiles()
        self._guests: frozenset[str] = frozenset()
        self._invited: set[str] = set()
        self._walk_stop: threading.Event | None = None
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
        """Set the overrides.

        Nothing is scanned before the first call, so no wrong host is shown.
        """
        if overrides != self._overrides:
            self._overrides = overrides
            self.rescan()

    def rescan(self, *, drop_cache: bool = False) -> None:
        self._pending.needs_scan = True
        self._pending.drops_cache |= drop_cache
        self._wake()

    def search_packages(self) -> None:
        """Walk the folder for packages in the background. No request waits for that."""
        if self._walk_stop:
            self._walk_stop.set()
        self._walk_stop = stop = threading.Event()

        def walk() -> None:
            stop.wait(_WALK_DELAY_SECONDS)
            found = self._backend.walk(self.environment, stop)
            if not stop.is_set():
                self._on_loop(partial(self._add_packages, found))

        threading.Thread(target=walk, name="packages", daemon=True).start()

    def note_file(self, path: str) -> None:
        """Take up the packages that a file lies in, which the walk may not have seen."""
        if self._walk_stop and not is_within(self.environment.home, self.environment.cwd):
            self._add_packages(files_around(self.environment.cwd, path))

    def invite_hosts_of(self, path: str) -> None:
        """Scan for the hosts that a document needs, even if the project does not use them."""
        if path not in self._invited:
            self._invited.add(path)
            self._guests |= guests_for(self.environment, path)
            if self._lacks_guests():
                self.rescan()

    def _lacks_guests(self) -> bool:
        project = self.project
        if not project or project.settings.host:
            return False
        return not all(map(project.view_named, self._guests))

    def _add_packages(self, found: PackageFiles) -> None:
        if (packages := self._packages.merged(found)) != self._packages:
            self._packages = packages
            self.rescan()

    def file_changed(self, key: str, *, may_be_new: bool = False) -> None:
        """Reload a file from its buffer, if it has one, or else from the disk."""
        project = self.project
        if not project or self._worker:
            self._pending.keys.add(key)
            self._pending.needs_scan |= may_be_new and (
                not project or self._could_hold(project, key)
            )
        elif key not in project.files and key not in project.config_files:
            if may_be_new and self._could_hold(project, key):
                self.rescan()
        elif key in self._unsaved and (edited := project.with_file(self._unsaved[key])):
            self._adopt(edited, {key})
        else:
            self._pending.keys.add(key)
            self._wake()

    @property
    def is_current(self) -> bool:
        return self._is_settled

    async def current(self, timeout: float | None = None) -> Project | None:
        """Return the snapshot once pending changes are applied, or the latest after `timeout`."""
        if not self._is_settled:
            self.waiters += 1
            try:
                with contextlib.suppress(TimeoutError):
                    await asyncio.wait_for(self._caught_up(), timeout)
            finally:
                self.waiters -= 1
        return self.project

    async def _caught_up(self) -> None:
        """Wait for the current round, which may predate the caller's change, and for the next.

        Waiting until idle instead would never end under a stream of changes.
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
        if self._walk_stop:
            self._walk_stop.set()
        self._overrides = None
        self._is_settled = True
        self._end_round()

    def _could_hold(self, project: Project, key: str) -> bool:
        return key in project.config_files or any(
            view.could_hold(key) for view in project.all_views
        )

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
            # This round's changes are lost, and nothing watches before the first snapshot.
            self._pending.needs_scan = True
            self._loop.call_later(self._retry_seconds, self._wake)
            self._retry_seconds = min(2 * self._retry_seconds, _LONGEST_RETRY_SECONDS)
        finally:
            self._worker = None
            self._is_settled = True
            self._end_round()

    async def _swap(self, pending: _Pending) -> bool:
        """Swap in the files' new content. Return False if a scan is needed instead."""
        if not pending.is_exact or pending.alters_listings or not self.project:
            return False
        unsaved = dict(self._unsaved)
        if project := await asyncio.to_thread(_swapped, self.project, pending.keys, unsaved):
            self._adopt(project, pending.keys)
        return project is not None

    async def _scan(self, pending: _Pending) -> None:
        with self._client.progress_if_slow("Indexing slash commands"):
            project = await asyncio.to_thread(
                self._backend.scan,
                self.environment,
                Plan(self._overrides or {}, packages=self._packages, guests=self._guests),
                previous=None if pending.drops_cache else self.project,
                changed=pending.keys if pending.is_exact else None,
                unsaved=dict(self._unsaved),
            )
        self._adopt(project, None)

    def _adopt(self, project: Project, changed: set[str] | None) -> None:
        if self._overrides is not None:
            self.project = project
            self._retry_seconds = _FIRST_RETRY_SECONDS
            self._pending.needs_scan |= self._lacks_guests()
            self.watcher.follow(project)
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


def _swapped(project: Project, keys: set[str], unsaved: Mapping[str, SourceFile]) -> Project | None:
    """Return the snapshot with these files read again; None if a scan is needed instead."""
    for key in keys:
        known = project.files.get(key)
        if known or key in project.config_files:
            file = unsaved.get(key) or read_file(key, known)
            if not file or not (changed := project.with_file(file)):
                return None
            project = changed
    return project
