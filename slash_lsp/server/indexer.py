"""One directory's project, kept current off the event loop."""

from __future__ import annotations

import asyncio
import os
import threading
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial, reduce
from typing import Any, TypeVar

from slash_lsp.catalog.files import SourceFile, file_key, read_file
from slash_lsp.catalog.scan import Environment, Signature, is_within
from slash_lsp.index.file_index import FileIndex, index_files
from slash_lsp.project.catalogs import Plan
from slash_lsp.project.detect import guests_for
from slash_lsp.project.disk import Disk, have_changed
from slash_lsp.project.packages import PackageFiles, files_around, find_package_files
from slash_lsp.project.project import Project, current_environment, scan_project
from slash_lsp.server import watcher
from slash_lsp.server.client import Client
from slash_lsp.server.watcher import Event, Watcher, poll

# A cautious cut-off: a larger burst may have lost events, so every file is checked.
_MOST_CHANGES_TO_TRUST = 20
# The first scan and the first requests share one core with the walk, so they go ahead.
_WALK_DELAY_SECONDS = 0.2
_WALK_REST = 5
_FIRST_RETRY_SECONDS, _LONGEST_RETRY_SECONDS = 0.5, 30
_Found = TypeVar("_Found")


@dataclass
class _Pending:
    """The changes that the next round of work must apply."""

    events: set[Event] = field(default_factory=set)
    needs_scan: bool = False
    """Whether anything may have changed."""
    drops_cache: bool = False


class Indexer:
    def __init__(
        self,
        cwd: str,
        client: Client,
        unsaved: Mapping[str, SourceFile],
        on_change: Callable[[Indexer, Project | None, set[str] | None], None],
        on_current: Callable[[], None],
    ) -> None:
        """`on_change` gets the earlier project, and the changed files or None after a scan."""
        self.environment = current_environment(cwd)
        self.project: Project | None = None
        self.is_current = False
        self.waiters = 0
        self._client, self._unsaved = client, unsaved
        self._on_change, self._on_current = on_change, on_current
        self._overrides: Mapping[str, Any] | None = None
        self._guests: frozenset[str] = frozenset()
        self._invited: set[str] = set()
        self._walked = self._packages = PackageFiles()
        self._noted: dict[str, PackageFiles] = {}
        self._pending = _Pending()
        self._retry_seconds = _FIRST_RETRY_SECONDS
        self._round_ended = asyncio.Event()
        self._is_closed = False
        self._unwatched: dict[str, Signature] = {}
        self._watcher = Watcher(self._add_events, self._missed_events, client.warn_once)
        self._pollers = (client.spawn(self._poll_paths()), client.spawn(self._poll_files()))
        self._worker: asyncio.Task[None] | None = None
        self._walker: asyncio.Task[None] | None = None
        self._lister: asyncio.Task[None] | None = None
        self._files = FileIndex({})
        self._has_listed = asyncio.Event()

    def configure(self, overrides: Mapping[str, Any]) -> None:
        """Set the editor's settings. Nothing is scanned before, so no wrong host is shown."""
        if overrides != self._overrides:
            self._overrides = overrides
            self.rescan()

    def rescan(self, *, drop_cache: bool = False) -> None:
        self._pending.needs_scan = True
        self._pending.drops_cache |= drop_cache
        self._wake()

    def search_packages(self) -> None:
        """Walk the folder, now and whenever that may find something else. No request waits."""
        if self._walker:
            self._walker.cancel()
        self._walker = self._client.spawn(self._walk())

    async def files(self) -> FileIndex:
        """Return the project's files. They are listed when first asked for, then kept current."""
        if not self._is_closed and (not self._lister or self._lister.done()):
            self._lister = self._client.spawn(self._list_files())
        await self._has_listed.wait()
        return self._files

    def note_file(self, path: str) -> None:
        """Take up the packages that a file lies in, which the walk may not have seen."""
        if self._walker and not is_within(self.environment.home, self.environment.cwd):
            self._noted[path] = files_around(self.environment.cwd, path)
            self._update_packages()

    def forget_closed_files(self) -> None:
        """Keep only those packages that the walk found, or that an open file lies in."""
        held = (path for path in self._noted if file_key(path) in self._unsaved)
        self._noted = {path: files_around(self.environment.cwd, path) for path in held}
        self._update_packages()

    def invite_hosts_of(self, path: str) -> None:
        """Scan for the hosts that a document needs, even if the project does not use them."""
        if path not in self._invited:
            self._invited.add(path)
            self._guests |= guests_for(self.environment, path)
            self._scan_for_guests()

    def _scan_for_guests(self) -> None:
        project = self.project
        if project and not project.settings.host and not all(map(project.view_named, self._guests)):
            self.rescan()

    def file_changed(self, key: str, *, may_be_new: bool = False) -> None:
        """Reload a file from its buffer, if it has one, or else from the disk."""
        project = self.project
        is_known = project and (key in project.files or key in project.config_files)
        if may_be_new and not is_known and (not project or _could_hold(project, key)):
            self.rescan()
        elif self._worker or is_known:
            file = None if self._worker else self._unsaved.get(key)
            if project and file and (edited := project.with_file(file)):
                self._adopt(edited, {key})
            else:
                self._add_events({Event(key, is_edit=True)})

    async def current(self) -> None:
        """Wait for this round of work, which may predate the caller's change, and for the next.

        Waiting until idle instead would never end under a stream of changes.
        """
        self.waiters += 1
        try:
            for _ in range(2):
                if not self.is_current:
                    await self._round_ended.wait()
        finally:
            self.waiters -= 1

    def close(self) -> None:
        self._is_closed = True
        for task in filter(None, (self._worker, self._walker, self._lister, *self._pollers)):
            task.cancel()
        self._has_listed.set()
        self._watcher.close()
        self.is_current = True
        self._round_ended.set()

    def _update_packages(self) -> None:
        packages = reduce(PackageFiles.merged, self._noted.values(), self._walked)
        if packages != self._packages:
            self._packages = packages
            self.rescan()

    async def _walk(self) -> None:
        def adopt(found: PackageFiles) -> None:
            self._walked = found
            self.forget_closed_files()

        await asyncio.sleep(_WALK_DELAY_SECONDS)
        await self._keep_walking(find_package_files, adopt)

    async def _list_files(self) -> None:
        def adopt(found: FileIndex) -> None:
            self._files = found
            self._has_listed.set()

        try:
            await self._keep_walking(index_files, adopt)
        finally:
            self._has_listed.set()

    async def _keep_walking(
        self,
        walk: Callable[[Environment, Disk, Callable[[], bool]], _Found],
        adopt: Callable[[_Found], None],
    ) -> None:
        stop = threading.Event()
        try:
            while True:
                disk, start = Disk(self.environment), time.monotonic()
                adopt(await asyncio.to_thread(walk, self.environment, disk, stop.is_set))
                # A build keeps changing folders, and must not keep the server walking.
                await asyncio.sleep(_WALK_REST * (time.monotonic() - start))
                await poll(partial(have_changed, disk.dependencies), lambda: watcher.WALK)
        finally:
            stop.set()

    async def _poll_paths(self) -> None:
        while await poll(lambda: self.is_current and watcher.has_changed(self._unwatched)):
            self.rescan()

    async def _poll_files(self) -> None:
        has_missed = False

        def pace() -> watcher.Pace:
            # A network drive takes a watch, and then sends no events.
            return (
                watcher.BACKSTOP if self._watcher.is_trusted and not has_missed else watcher.PROMPT
            )

        while events := await poll(
            lambda: self._missed_events() if self.is_current else set(), pace
        ):
            has_missed = True
            self._add_events(events)

    def _missed_events(self) -> set[Event]:
        return watcher.missed_events(self.project, self._unsaved) if self.project else set()

    def _add_events(self, events: set[Event]) -> None:
        if events:
            self._pending.events |= events
            self._wake()

    def _wake(self) -> None:
        if self._overrides is not None and not self._worker and not self._is_closed:
            self.is_current = False
            self._worker = asyncio.create_task(self._work())

    async def _work(self) -> None:
        try:
            while (pending := self._pending).needs_scan or pending.events:
                self._pending = _Pending()
                await self._apply(pending)
                self._round_ended.set()
                self._round_ended.clear()
        except Exception as error:
            self._client.report_bug(error)
            self._pending.needs_scan = True  # This round's changes are lost.
            asyncio.get_running_loop().call_later(self._retry_seconds, self._wake)
            self._retry_seconds = min(2 * self._retry_seconds, _LONGEST_RETRY_SECONDS)
        self._worker, self.is_current = None, True
        self._round_ended.set()
        self._round_ended.clear()
        self._on_current()

    async def _apply(self, pending: _Pending) -> None:
        """Swap in the changed files if that is enough, or else scan."""
        project, unsaved = self.project, dict(self._unsaved)
        keys = (
            None if pending.needs_scan or not project else _changed_paths(project, pending.events)
        )
        if keys == set():
            return
        if project and keys and (new := await asyncio.to_thread(_swapped, project, keys, unsaved)):
            self._adopt(new, keys)
            return
        overrides = self._overrides or {}
        has_host = project.settings.host if project else overrides.get("host")
        plan = Plan(overrides, packages=self._packages, guests=() if has_host else self._guests)
        previous = None if pending.drops_cache else project

        def scan() -> Project:
            found = scan_project(
                self.environment, plan, previous=previous, changed=keys, unsaved=unsaved
            )
            self._unwatched = watcher.unwatched_paths(found)
            self._watcher.follow(watcher.watched_directories(found))
            return found

        with self._client.progress_if_slow("Indexing slash commands"):
            self._adopt(await asyncio.to_thread(scan), None)
        self._retry_seconds = _FIRST_RETRY_SECONDS

    def _adopt(self, project: Project, changed: set[str] | None) -> None:
        earlier, self.project = self.project, project
        self._scan_for_guests()
        self._on_change(self, earlier, changed)


def _could_hold(project: Project, key: str) -> bool:
    return any(view.could_hold(key) for view in project.all_views)


def _changed_paths(project: Project, events: set[Event]) -> set[str] | None:
    """Return the paths among the events that matter; None if anything may have changed."""
    listed, paths = project.footprint.directories, set()
    for path, is_edit in events:
        is_in_listed = os.path.dirname(path) in listed
        if not is_edit if path in listed else is_in_listed and os.path.isdir(path):
            return None  # What lies below a folder that comes or goes gives no events.
        is_read = path in project.files or path in project.config_files or path in listed
        if is_read or (is_in_listed and not is_edit):
            paths.add(path)
    return paths if len(paths) <= _MOST_CHANGES_TO_TRUST else None


def _swapped(project: Project, keys: set[str], unsaved: Mapping[str, SourceFile]) -> Project | None:
    """Return the project with these files read again; None if a scan is needed instead."""
    for key in keys:
        known, file = project.files.get(key), unsaved.get(key)
        if not (file and file.is_draft) and (os.path.islink(key) or not os.path.isfile(key)):
            return None
        file = known and (file or read_file(key, known))
        if not file or not (changed := project.with_file(file)):
            return None
        project = changed
    return project
