"""Publishing diagnostics. They are computed in a thread, and dropped if their inputs changed."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from lsprotocol import types

from slash_lsp.base.lines import Lines
from slash_lsp.base.problems import Problem
from slash_lsp.catalog.files import SourceFile
from slash_lsp.catalog.scan import is_within
from slash_lsp.index.documents import Document
from slash_lsp.project.project import Project
from slash_lsp.project.view import HostView
from slash_lsp.server.buffers import Buffer
from slash_lsp.server.client import Client
from slash_lsp.server.convert import to_diagnostic
from slash_lsp.server.indexer import Indexer
from slash_lsp.server.uris import to_uri

_FILES_PER_TURN = 100
_HEAD_START_SECONDS = 0.03


class _Shown(NamedTuple):
    uri: str
    file: SourceFile | None
    problems: list[Problem]


class BufferPublisher:
    """Publishes the diagnostics of open documents."""

    def __init__(
        self,
        client: Client,
        buffers: Mapping[str, Buffer],
        indexer_for: Callable[[str], Indexer],
    ) -> None:
        self._client = client
        self._buffers = buffers
        self._indexer_for = indexer_for
        self._running: set[str] = set()
        self._messages: set[str] = set()
        self._shown: dict[str, tuple[Buffer, list[Problem]]] = {}

    def refresh(self, uri: str) -> None:
        if uri not in self._running:
            self._running.add(uri)
            self._client.spawn(self._publish(uri))

    def refresh_after(self, keys: set[str] | None) -> None:
        """Refresh what a scan, or new text in some files, can change.

        Besides those files, only a message depends on what other commands say.
        """
        for uri, buffer in self._buffers.items():
            if keys is None or buffer.key in keys or uri in self._messages:
                self.refresh(uri)

    def closed(self, uri: str) -> None:
        self._shown.pop(uri, None)
        self._messages.discard(uri)
        _send(self._client, uri, [])

    async def _publish(self, uri: str) -> None:
        try:
            while buffer := self._buffers.get(uri):
                indexer = self._indexer_for(uri)
                is_first = indexer.project is None
                project = await indexer.current()
                if is_first and project:  # Requests that waited for the scan go first.
                    await asyncio.sleep(_HEAD_START_SECONDS)
                    continue
                if buffer is not self._buffers.get(uri) or indexer is not self._indexer_for(uri):
                    continue
                if not project:
                    return
                views = buffer.views(project)
                document = buffer.document(views[0])
                if document.is_chat:
                    self._messages.add(uri)
                problems = await asyncio.to_thread(_diagnose, project, views, document)
                if buffer is self._buffers.get(uri) and project is self._indexer_for(uri).project:
                    if self._shown.get(uri) != (buffer, problems):
                        self._shown[uri] = (buffer, problems)
                        found = [to_diagnostic(buffer.lines, problem) for problem in problems]
                        _send(self._client, uri, found, buffer.version)
                    return
        finally:
            self._running.discard(uri)


class DiagnosticMerger:
    """Merges the diagnostics that several publishers have for one unopened file.

    Several folders may read one registry, and a link may lead to one file and then to another.
    """

    def __init__(self, client: Client) -> None:
        self._client = client
        self._posts: dict[str, dict[object, list[types.Diagnostic]]] = {}

    def post(self, publisher: object, uri: str, diagnostics: list[types.Diagnostic]) -> None:
        posts = self._posts.setdefault(uri, {})
        posts[publisher] = diagnostics
        union = {(d.code, d.message, str(d.range)): d for found in posts.values() for d in found}
        _send(self._client, uri, list(union.values()))
        if not diagnostics:
            self.forget(publisher, uri)

    def forget(self, publisher: object, uri: str) -> None:
        self._posts[uri].pop(publisher, None)
        if not self._posts[uri]:
            del self._posts[uri]


class FolderPublisher:
    """Publishes the diagnostics of a workspace folder's unopened files, registries and settings."""

    def __init__(
        self,
        client: Client,
        merger: DiagnosticMerger,
        indexer: Indexer,
        unsaved: Mapping[str, SourceFile],
    ) -> None:
        self._client = client
        self._merger = merger
        self._indexer = indexer
        self._open = unsaved
        self._paths: dict[str, str] = {}
        self._pending: dict[str, None] = {}
        self._was_scanned = False
        self._shown: dict[str, _Shown] = {}
        self._worker: asyncio.Task[None] | None = None

    def refresh(self, keys: set[str] | None) -> None:
        self._was_scanned |= keys is None
        self._pending.update((key, None) for key in keys or () if key not in self._open)
        if not self._worker and (self._was_scanned or self._pending):
            self._worker = self._client.spawn(self._publish())

    def opened(self, key: str, uri: str) -> None:
        """Stop publishing for a file that was opened, perhaps under another spelling of its URI."""
        shown = self._shown.pop(key, None)
        if shown and shown.uri == uri:
            self._merger.forget((self, key), uri)
        elif shown:
            self._merger.post((self, key), shown.uri, [])

    def close(self) -> None:
        if self._worker:
            self._worker.cancel()
        for key, shown in self._shown.items():
            self._merger.post((self, key), shown.uri, [])

    async def _publish(self) -> None:
        try:
            if self._was_scanned:
                # Requests that waited for the scan go first.
                await asyncio.sleep(_HEAD_START_SECONDS)
            while (self._was_scanned or self._pending) and (
                project := await self._indexer.current()
            ):
                if self._was_scanned:
                    self._was_scanned = False
                    await self._queue_all(project)
                    continue
                keys = list(islice(self._pending, _FILES_PER_TURN))
                results = await asyncio.to_thread(self._diagnose, project, keys)
                if project is self._indexer.project:
                    for key, problems in zip(keys, results, strict=True):
                        self._pending.pop(key, None)
                        self._show(key, project.files.get(key), problems)
        finally:
            self._worker = None

    async def _queue_all(self, project: Project) -> None:
        previous, self._paths = self._paths, await asyncio.to_thread(_own_files, project)
        fresh = (key for key in self._paths if key not in previous)
        # What is likeliest to have changed goes first.
        self._pending = dict.fromkeys((*self._pending, *fresh, *self._shown, *self._paths))

    def _diagnose(self, project: Project, keys: list[str]) -> list[list[Problem]]:
        from slash_lsp.diagnostics.engine import diagnose_file

        return [diagnose_file(project, key) if key in self._paths else [] for key in keys]

    def _show(self, key: str, file: SourceFile | None, problems: list[Problem]) -> None:
        shown = self._shown.pop(key, None)
        if key in self._open or not (shown or problems):
            return
        uri = to_uri(self._paths[key]) if problems else None
        if shown and shown.uri != uri:
            self._merger.post((self, key), shown.uri, [])
        if uri:
            self._shown[key] = _Shown(uri, file, problems)
            if shown != self._shown[key]:
                lines = Lines(file.text if file else "", self._client.encoding)
                self._merger.post(
                    (self, key), uri, [to_diagnostic(lines, problem) for problem in problems]
                )


def _diagnose(project: Project, views: Sequence[HostView], document: Document) -> list[Problem]:
    # The rules are imported late, so that the first completion need not wait for them.
    from slash_lsp.diagnostics.engine import diagnose

    return diagnose(project, document, views)


def _own_files(project: Project) -> dict[str, str]:
    cwd, config_files = project.environment.cwd, project.config_files
    files = project.checked_files().items()
    return {key: path for key, path in files if is_within(path, cwd) or key in config_files}


def _send(
    client: Client, uri: str, diagnostics: list[types.Diagnostic], version: int | None = None
) -> None:
    parameters = types.PublishDiagnosticsParams(uri=uri, diagnostics=diagnostics, version=version)
    client.server.text_document_publish_diagnostics(parameters)
