"""The server's folders, projects and open documents, and which belongs to which."""

import asyncio
import os
from collections.abc import Mapping
from typing import Any, NamedTuple

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from slash_lsp.catalog.files import SourceFile
from slash_lsp.catalog.scan import is_within
from slash_lsp.features.documents import Document, agent_of, project_of
from slash_lsp.hosts import DEFAULT_HOST
from slash_lsp.server.buffers import Buffer
from slash_lsp.server.cancellable import CancellableWork
from slash_lsp.server.client import Client
from slash_lsp.server.configuration import Configuration
from slash_lsp.server.project import Project
from slash_lsp.server.publisher import BufferPublisher, ProjectPublisher
from slash_lsp.server.uris import split_uri, to_path
from slash_lsp.snapshot import Snapshot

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
        self._unsaved: dict[str, SourceFile] = {}
        self._projects: dict[tuple[str, str], Project] = {}
        self._publishers: dict[Project, ProjectPublisher] = {}
        self._announced: dict[Project, Snapshot] = {}
        self._buffer_publisher = BufferPublisher(self.client, self.buffers, self._project_of_buffer)

    @property
    def projects(self) -> list[Project]:
        return list(self._projects.values())

    def project_for(self, uri: str | None) -> Project:
        if uri is None:
            return self._project(self._roots()[0], DEFAULT_HOST)
        if buffer := self.buffers.get(uri):
            return self._project_of_buffer(buffer)
        path = to_path(uri)
        return self._project(
            self._root_for(path), agent_of(path or split_uri(uri)[1]) or DEFAULT_HOST
        )

    async def view(self, uri: str) -> View | None:
        """None if the document is not open, or the first scan is still under way."""
        buffer = self.buffers.get(uri)
        snapshot = buffer and await self._project_of_buffer(buffer).current(_PATIENCE_SECONDS)
        return View(snapshot, buffer, buffer.document(snapshot)) if buffer and snapshot else None

    async def reconfigure(self) -> None:
        """Ask the editor for its settings, and bring the projects in line with the folders."""
        if self.client.supports("workspace.configuration"):
            pull = self.client.spawn(self.configuration.pull(self.folders))
            await asyncio.wait([pull], timeout=_CONFIGURATION_SECONDS)
            if not pull.done():
                pull.add_done_callback(lambda _: self._apply_configuration())
        self._apply_configuration()

    def move(self, cwd: str) -> Project:
        self._moved_to = cwd
        self._apply_configuration()
        project = self.project_for(None)
        project.rescan(drop_cache=True)
        self.client.server.protocol.notify(LIST_CHANGED, {"cwd": cwd})
        return project

    def open(self, item: types.TextDocumentItem) -> None:
        buffer = Buffer.opened(item, self.client.encoding)
        if buffer.key:
            for publisher in self._publishers.values():
                publisher.opened(buffer.key, buffer.uri)
        self.update(buffer, is_new=True)

    def update(self, buffer: Buffer, *, is_new: bool = False) -> None:
        self.buffers[buffer.uri] = buffer
        if buffer.key:
            self._unsaved[buffer.key] = SourceFile.unsaved(buffer.key, buffer.lines.text)
            for project in self.projects:
                project.file_changed(buffer.key, may_be_new=is_new)
        self._buffer_publisher.refresh(buffer.uri)

    def close_document(self, uri: str) -> None:
        if not (buffer := self.buffers.pop(uri, None)):
            return
        self._buffer_publisher.closed(uri)
        if buffer.key and all(other.key != buffer.key for other in self.buffers.values()):
            del self._unsaved[buffer.key]
            for project in self.projects:
                project.file_changed(buffer.key)
        self._drop_unused_projects()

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
        # A command folder that the workspace does not read belongs to an agent started beside it.
        owner = project_of(path)
        known = self._projects.get((root, DEFAULT_HOST))
        if not owner or os.path.normcase(owner) in map(os.path.normcase, (root, self._home)):
            return root
        return root if known and known.snapshot and known.snapshot.reads(path) else owner

    def _project_of_buffer(self, buffer: Buffer) -> Project:
        host = None if project_of(buffer.name) else agent_of(buffer.name)
        return self._project(self._root_for(buffer.path), host or DEFAULT_HOST)

    def _project(self, cwd: str, default_host: str) -> Project:
        if (cwd, default_host) not in self._projects:
            project = Project(cwd, default_host, self.client, self._unsaved, self._project_changed)
            self._projects[cwd, default_host] = project
            if self._is_configured:
                project.configure(self.configuration.overrides(cwd))
        return self._projects[cwd, default_host]

    def _apply_configuration(self) -> None:
        self._is_configured = True
        for root in self._roots():
            project = self._project(root, DEFAULT_HOST)
            if project not in self._publishers:
                self._publishers[project] = ProjectPublisher(self.client, project, self._unsaved)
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
            if project not in in_use:
                self._announced.pop(project, None)
                self._projects.pop(key).close()

    def _project_changed(self, project: Project, keys: set[str] | None) -> None:
        for uri in self.buffers:
            self._buffer_publisher.refresh(uri)
        if publisher := self._publishers.get(project):
            publisher.refresh(keys)
        snapshot, before = project.snapshot, self._announced.get(project)
        assert snapshot
        self._announced[project] = snapshot
        if not before or not snapshot.lists_same_as(before, keys):
            self.client.server.protocol.notify(LIST_CHANGED, {"cwd": project.place.cwd})
        if keys is None:
            for warning in snapshot.catalog.warnings:
                self.client.log_once(warning)
