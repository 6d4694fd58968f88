"""The server's folders, projects and open documents, and which belongs to which."""

import asyncio
import contextlib
import os
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from lsprotocol import types
from pygls.exceptions import JsonRpcInternalError
from pygls.lsp.server import LanguageServer

from slash_lsp.catalog.files import SourceFile, file_key
from slash_lsp.index.documents import Document
from slash_lsp.index.mentions import views_at
from slash_lsp.project.hosts_for import hosts_for
from slash_lsp.project.ownership import Owner, find_owner
from slash_lsp.project.project import Project
from slash_lsp.project.view import HostView
from slash_lsp.server.buffers import Buffer
from slash_lsp.server.cancellable import CancellableWork
from slash_lsp.server.client import Client
from slash_lsp.server.configuration import Configuration
from slash_lsp.server.indexer import Indexer
from slash_lsp.server.publisher import Publisher
from slash_lsp.server.uris import split_uri, to_path, to_uri

LIST_CHANGED = "slash/listChanged"
FILES_CHANGED = "slash/filesChanged"
# How long a request waits for a scan before it answers from the latest project.
_SCAN_WAIT_SECONDS = 0.75
_CONFIGURATION_SECONDS = 2


class OpenDocument(NamedTuple):
    """An open document, with the project and hosts that it is read against."""

    project: Project
    views: Sequence[HostView]
    view: HostView
    """The one that has the command at the cursor, or that gets the message."""
    buffer: Buffer
    document: Document


class _Move(NamedTuple):
    """The effect of `slash.move`: a directory that stands in for a folder."""

    folder: str | None
    directory: str


class State:
    def __init__(self, server: LanguageServer, flags: Mapping[str, Any]) -> None:
        self.client = Client(server)
        self.configuration = Configuration(self.client, flags)
        self.scripts = CancellableWork()
        self.folders: list[str] = []
        self.buffers: dict[str, Buffer] = {}
        self._move: _Move | None = None
        self._assigned: dict[str | None, str] = {}
        """The folder of each document that is no file; under None, that of all the others."""
        self._home = os.path.expanduser("~")
        self._start = os.getcwd()
        self._is_configured = False
        self._configuring: asyncio.Task[None] | None = None
        self._unsaved: dict[str, SourceFile] = {}
        self._indexers: dict[str, Indexer] = {}
        self._publisher = Publisher(self.client, self.buffers, self._unsaved, self.indexer_for)

    @property
    def indexers(self) -> list[Indexer]:
        return list(self._indexers.values())

    async def project_for(self, uri: str | None) -> Project:
        """Return the project that owns a document, once pending settings and scans are in."""
        await self.configured()
        if uri not in self.buffers:
            self._note_file(to_path(uri or ""))
        if not (project := await self._current_project(uri)):
            raise JsonRpcInternalError("The project could not be indexed. See the server's log.")
        return project

    async def views_for(self, uri: str | None) -> Sequence[HostView]:
        project, buffer = await self.project_for(uri), self.buffers.get(uri or "")
        return buffer.views(project) if buffer else hosts_for(project, *self._name_and_key(uri))

    def indexer_for(self, uri: str | None) -> Indexer:
        indexer = self._indexer(self._owner(uri).directory)
        indexer.invite_hosts_of(self._name_and_key(uri)[0])
        return indexer

    def set_folders(self, folders: list[str]) -> None:
        self.folders = folders
        if self._move and self._move.folder not in (None, *folders):
            self._move = None

    def assign_folder(self, uri: str | None, folder: str) -> None:
        self._assigned[uri] = folder
        self._publisher.recheck(buffer.uri for buffer in self.buffers.values() if not buffer.key)
        self.client.refresh_annotations()

    def uri_of(self, path: str) -> str:
        """Return a path's URI, as the editor spells it if the file is open."""
        key = file_key(path)
        return next((b.uri for b in self.buffers.values() if b.key == key), None) or to_uri(path)

    async def document(
        self, uri: str, position: types.Position | None = None
    ) -> OpenDocument | None:
        """Return an open document; None if it is not open, or the first scan is still under way."""
        if not (buffer := self.buffers.get(uri)):
            return None
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(_SCAN_WAIT_SECONDS):
                await self.configured()
                await self._current_project(uri)
        if not (project := self._owner(uri).project):
            return None
        views = buffer.views(project)
        document = buffer.document(views[0])
        view = views_at(views, document, buffer.offset(position) if position else None)[0]
        return OpenDocument(project, views, view, buffer, document)

    def reconfigure(self) -> None:
        """Ask the editor for its settings, and bring the projects in line with the folders."""
        self._configuring = self.client.spawn(self._pull_and_apply())

    async def configured(self) -> None:
        """Wait for pending settings, so that a request sees a change that preceded it."""
        if not self._configuring:  # The client has skipped `initialized`.
            self.reconfigure()
        if self._configuring and not self._configuring.done():
            await asyncio.wait([self._configuring])

    async def _pull_and_apply(self) -> None:
        if self.client.supports("workspace.configuration"):
            pull = self.client.spawn(self.configuration.pull(self.folders))
            await asyncio.wait([pull], timeout=_CONFIGURATION_SECONDS)
            if not pull.done():
                pull.add_done_callback(lambda _: self._apply_configuration())
        self._apply_configuration()

    def move(self, cwd: str) -> None:
        replaced = self._move.folder if self._move else next(iter(self.folders), None)
        self._move = _Move(replaced, cwd)
        self._assigned.pop(None, None)
        self._apply_configuration()
        self.indexer_for(None).rescan(drop_cache=True)
        self.client.server.protocol.notify(LIST_CHANGED, {"cwd": cwd})

    def open(self, item: types.TextDocumentItem) -> None:
        buffer = Buffer.opened(item, self.client.encoding)
        self._note_file(buffer.path)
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
            self._publisher.recheck_files([buffer.key])
            for indexer in self.indexers:
                indexer.file_changed(buffer.key, may_be_new=not (held and held.is_draft))
        self._publisher.recheck([buffer.uri])

    def close_document(self, uri: str) -> None:
        if buffer := self.buffers.pop(uri, None):
            self._publisher.recheck([uri])
            self._assigned.pop(uri, None)
            self._release(buffer.key)
            self._drop_unused_indexers()

    def _release(self, key: str | None) -> None:
        """Go back to a file's content on disk, unless another buffer shows the same file."""
        if twin := next(
            (other for other in self.buffers.values() if key and other.key == key), None
        ):
            self.update(twin, is_draft=True)
        elif key:
            del self._unsaved[key]
            self._publisher.recheck_files([key])
            for indexer in self.indexers:
                indexer.file_changed(key)
                indexer.forget_closed_files()

    def close(self) -> None:
        self.scripts.close()
        for indexer in self.indexers:
            indexer.close()
        self._publisher.close()

    def refresh(self, *, drop_cache: bool) -> None:
        """Scan every project again, and search the folders for packages again."""
        for indexer in self.indexers:
            indexer.rescan(drop_cache=drop_cache)
        for indexer in self._publisher.folders:
            indexer.search_packages()

    def _note_file(self, path: str | None) -> None:
        for indexer in self._publisher.folders if path else ():
            indexer.note_file(path or "")

    def _roots(self) -> list[str]:
        """Return the workspace folders.

        The first owns documents outside them all, and `slash.move` replaces it.
        """
        if not self._move:
            return self.folders or [self._start]
        kept = (folder for folder in self.folders if folder != self._move.folder)
        return [self._move.directory, *kept]

    def _name_and_key(self, uri: str | None) -> tuple[str, str | None]:
        if buffer := self.buffers.get(uri or ""):
            return buffer.name, buffer.key
        path = to_path(uri or "")
        return (path, file_key(path)) if path else (split_uri(uri or "")[1], None)

    def _owner(self, uri: str | None) -> Owner:
        (name, key), roots = self._name_and_key(uri), self._roots()
        if not key and (folder := self._assigned.get(uri, self._assigned.get(None))) in roots:
            roots = sorted(roots, key=lambda root: root != folder)
        return find_owner(name, key, roots, self._home, self._project_at)

    async def _current_project(self, uri: str | None) -> Project | None:
        """Wait for the owner's scan. That can show that another project owns the document."""
        awaited = set()
        while (indexer := self.indexer_for(uri)) not in awaited and not indexer.is_current:
            awaited.add(indexer)
            await indexer.current()
        return self._owner(uri).project

    def _project_at(self, directory: str) -> Project | None:
        indexer = self._indexers.get(directory)
        return indexer.project if indexer else None

    def _indexer(self, cwd: str) -> Indexer:
        if cwd not in self._indexers:
            self._indexers[cwd] = indexer = Indexer(
                cwd, self.client, self._unsaved, self._project_changed, self._publisher.recheck
            )
            if self._is_configured:
                indexer.configure(self.configuration.overrides(cwd))
        return self._indexers[cwd]

    def _apply_configuration(self) -> None:
        self._is_configured = True
        for root in self._roots():
            indexer = self._indexer(root)
            if indexer not in self._publisher.folders:
                self._publisher.add_folder(indexer)
                indexer.search_packages()
                for buffer in self.buffers.values():
                    self._note_file(buffer.path)
        self._drop_unused_indexers()
        for cwd, indexer in self._indexers.items():
            indexer.configure(self.configuration.overrides(cwd))
        self._publisher.recheck(self.buffers)

    def _drop_unused_indexers(self) -> None:
        of_folders = {self._indexer(root) for root in self._roots()}
        in_use = of_folders | set(map(self.indexer_for, self.buffers))
        for key, indexer in list(self._indexers.items()):
            if indexer not in of_folders and indexer in self._publisher.folders:
                self._publisher.remove_folder(indexer)
            if indexer not in in_use and not indexer.waiters:
                self._indexers.pop(key).close()

    def _project_changed(
        self, indexer: Indexer, before: Project | None, keys: set[str] | None
    ) -> None:
        self._publisher.project_changed(indexer, keys)
        project = indexer.project
        assert project
        if not before or not project.lists_same_as(before, keys):
            self.client.server.protocol.notify(LIST_CHANGED, {"cwd": indexer.environment.cwd})
            if self.buffers:
                self.client.refresh_annotations()
        elif keys is None or keys - self._unsaved.keys():  # The editor knows of its own edits.
            self.client.server.protocol.notify(FILES_CHANGED, {"cwd": indexer.environment.cwd})
        if keys is None:
            for view in project.all_views:
                for warning in view.catalog.warnings:
                    self.client.log_once(warning)
                for failure in view.failures:
                    self.client.warn_once(failure)
