"""The server's folders, projects and open documents, and which belongs to which."""

import asyncio
import os
import time
from collections.abc import Mapping
from typing import Any, NamedTuple

from lsprotocol import types
from pygls.exceptions import JsonRpcInternalError
from pygls.lsp.server import LanguageServer

from slash_lsp.analysis.documents import Document, agent_of, other_project, project_of
from slash_lsp.catalog.files import SourceFile, file_key
from slash_lsp.catalog.scan import is_within
from slash_lsp.hosts import DEFAULT_HOST
from slash_lsp.project.snapshot import Snapshot
from slash_lsp.server.buffers import Buffer
from slash_lsp.server.cancellable import CancellableWork
from slash_lsp.server.client import Client
from slash_lsp.server.configuration import Configuration
from slash_lsp.server.host_offer import offer_host
from slash_lsp.server.indexer import Indexer
from slash_lsp.server.publisher import Board, BufferPublisher, FolderPublisher
from slash_lsp.server.uris import split_uri, to_path, to_uri

LIST_CHANGED = "slash/listChanged"
# How long a request waits for a scan before it answers from what there is.
_PATIENCE_SECONDS = 0.75
_CONFIGURATION_SECONDS = 2


class View(NamedTuple):
    """An open document, with the snapshot that it is read against."""

    snapshot: Snapshot
    buffer: Buffer
    document: Document


class State:
    def __init__(self, server: LanguageServer, flags: Mapping[str, Any]) -> None:
        self.client = Client(server)
        self.configuration = Configuration(self.client, flags)
        self.scripts = CancellableWork()
        self.folders: list[str] = []
        self.buffers: dict[str, Buffer] = {}
        self._moved_to: str | None = None
        self._home = os.path.expanduser("~")
        self._start = os.getcwd()
        self._is_configured = False
        self._configuring: asyncio.Task[None] | None = None
        self._board = Board(self.client)
        self._unsaved: dict[str, SourceFile] = {}
        self._projects: dict[tuple[str, str], Indexer] = {}
        self._publishers: dict[Indexer, FolderPublisher] = {}
        self._announced: dict[Indexer, Snapshot] = {}
        self._buffer_publisher = BufferPublisher(self.client, self.buffers, self._project_of_buffer)

    @property
    def projects(self) -> list[Indexer]:
        return list(self._projects.values())

    async def snapshot_for(self, uri: str | None) -> Snapshot:
        """Waits for pending settings and scans, however long they take."""
        await self.configured()
        if not (snapshot := await self.project_for(uri).current()):
            raise JsonRpcInternalError("The project could not be indexed. See the server's log.")
        return snapshot

    def project_for(self, uri: str | None) -> Indexer:
        if uri is None:
            return self._project(self._roots()[0], DEFAULT_HOST)
        if buffer := self.buffers.get(uri):
            return self._project_of_buffer(buffer)
        path = to_path(uri)
        return self._project(self._root_for(path), _default_host(path or split_uri(uri)[1]))

    def uri_of(self, path: str) -> str:
        """The editor's own spelling, if the file is open."""
        key = file_key(path)
        return next((b.uri for b in self.buffers.values() if b.key == key), None) or to_uri(path)

    async def view(self, uri: str) -> View | None:
        """None if the document is not open, or the first scan is still under way."""
        buffer = self.buffers.get(uri)
        deadline = time.monotonic() + _PATIENCE_SECONDS
        await self.configured(_PATIENCE_SECONDS)
        patience = max(0.0, deadline - time.monotonic())
        snapshot = buffer and await self._project_of_buffer(buffer).current(patience)
        return View(snapshot, buffer, buffer.document(snapshot)) if buffer and snapshot else None

    def reconfigure(self) -> None:
        """Ask the editor for its settings, and bring the projects in line with the folders."""
        self._configuring = self.client.spawn(self._pull_and_apply())

    async def configured(self, patience: float | None = None) -> None:
        """A request that follows a change of settings must see it."""
        if not self._configuring:  # The client has skipped `initialized`.
            self.reconfigure()
        if self._configuring and not self._configuring.done():
            await asyncio.wait([self._configuring], timeout=patience)

    async def _pull_and_apply(self) -> None:
        if self.client.supports("workspace.configuration"):
            pull = self.client.spawn(self.configuration.pull(self.folders))
            await asyncio.wait([pull], timeout=_CONFIGURATION_SECONDS)
            if not pull.done():
                pull.add_done_callback(lambda _: self._apply_configuration())
        self._apply_configuration()

    def move(self, cwd: str) -> None:
        self._moved_to = cwd
        self._apply_configuration()
        self.project_for(None).rescan(drop_cache=True)
        self.client.server.protocol.notify(LIST_CHANGED, {"cwd": cwd})

    def open(self, item: types.TextDocumentItem) -> None:
        buffer = Buffer.opened(item, self.client.encoding)
        self.update(buffer, is_draft=not (buffer.key and os.path.exists(buffer.key)))

    def update(self, buffer: Buffer, *, is_draft: bool) -> None:
        previous = self.buffers.get(buffer.uri)
        self.buffers[buffer.uri] = buffer
        if previous and previous.key != buffer.key:
            self._release(previous.key)
        if buffer.key:
            held = self._unsaved.get(buffer.key)
            self._unsaved[buffer.key] = SourceFile.unsaved(
                buffer.key, buffer.lines.text, is_draft=is_draft
            )
            for publisher in self._publishers.values():
                publisher.opened(buffer.key, buffer.uri)
            for project in self.projects:
                project.file_changed(buffer.key, may_be_new=not (held and held.is_draft))
        self._buffer_publisher.refresh(buffer.uri)

    def close_document(self, uri: str) -> None:
        if buffer := self.buffers.pop(uri, None):
            self._buffer_publisher.closed(uri)
            self._release(buffer.key)
            self._drop_unused_projects()

    def _release(self, key: str | None) -> None:
        """The disk counts again, unless another buffer shows the same file."""
        if twin := next(
            (other for other in self.buffers.values() if key and other.key == key), None
        ):
            self.update(twin, is_draft=True)
        elif key:
            del self._unsaved[key]
            for project in self.projects:
                project.file_changed(key)

    def close(self) -> None:
        self.scripts.close()
        for project in self.projects:
            project.close()
        for project in self.projects:
            project.watcher.join()

    def _roots(self) -> list[str]:
        """The first serves all that lies in no folder. `slash.move` replaces it."""
        first, *others = self.folders or [self._start]
        return [self._moved_to or first, *others]

    def _root_for(self, path: str | None) -> str:
        roots = self._roots()
        if path is None:
            return roots[0]
        holders = (
            root for root in roots if is_within(os.path.normcase(path), os.path.normcase(root))
        )
        root = max(holders, key=len, default=roots[0])
        known = self._projects.get((root, DEFAULT_HOST))
        is_read = bool(known and known.snapshot and known.snapshot.reads(path))
        return root if is_read else other_project(project_of(path), root, self._home) or root

    def _project_of_buffer(self, buffer: Buffer) -> Indexer:
        nearest = self._project(self._root_for(buffer.path), _default_host(buffer.name))
        # The target of a link belongs to the folder that links to it.
        candidates = (nearest, *self._publishers)
        return next(
            (p for p in candidates if p.snapshot and p.snapshot.catalog.in_file(buffer.key)),
            nearest,
        )

    def _project(self, cwd: str, default_host: str) -> Indexer:
        if (cwd, default_host) not in self._projects:
            project = Indexer(cwd, default_host, self.client, self._unsaved, self._project_changed)
            self._projects[cwd, default_host] = project
            if self._is_configured:
                project.configure(self.configuration.overrides(cwd))
        return self._projects[cwd, default_host]

    def _apply_configuration(self) -> None:
        self._is_configured = True
        for root in self._roots():
            project = self._project(root, DEFAULT_HOST)
            if project not in self._publishers:
                self._publishers[project] = FolderPublisher(
                    self.client, self._board, project, self._unsaved
                )
                self._publishers[project].refresh(None)
        self._drop_unused_projects()
        for (cwd, _), project in self._projects.items():
            project.configure(self.configuration.overrides(cwd))
        for uri in self.buffers:
            self._buffer_publisher.refresh(uri)

    def _drop_unused_projects(self) -> None:
        of_folders = {self._project(root, DEFAULT_HOST) for root in self._roots()}
        in_use = of_folders | set(map(self._project_of_buffer, self.buffers.values()))
        for key, project in list(self._projects.items()):
            if project not in of_folders and project in self._publishers:
                self._publishers.pop(project).close()
            if project not in in_use and not project.waiters:
                self._announced.pop(project, None)
                self._projects.pop(key).close()

    def _project_changed(self, project: Indexer, keys: set[str] | None) -> None:
        for uri in self.buffers:
            self._buffer_publisher.refresh(uri)
        if publisher := self._publishers.get(project):
            publisher.refresh(keys)
        snapshot, before = project.snapshot, self._announced.get(project)
        assert snapshot
        self._announced[project] = snapshot
        if not before or not snapshot.lists_same_as(before, keys):
            self.client.server.protocol.notify(LIST_CHANGED, {"cwd": project.environment.cwd})
            if self.buffers:
                self.client.refresh_annotations()
        is_in_agent = any(agent_of(buffer.name) for buffer in self.buffers.values())
        if not before and project in self._publishers and not is_in_agent:
            self.client.spawn(offer_host(self.client, snapshot))
        if keys is None:
            for warning in snapshot.catalog.warnings:
                self.client.log_once(warning)


def _default_host(name: str) -> str:
    """An agent's own prompt file selects it, unless it is a command that is named like one."""
    return (None if project_of(name) else agent_of(name)) or DEFAULT_HOST
