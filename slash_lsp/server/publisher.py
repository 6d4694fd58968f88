"""Publishing diagnostics. They are computed in a thread, and dropped if their inputs changed."""

import asyncio
from collections.abc import Callable, Iterable, Mapping
from itertools import islice
from typing import NamedTuple

from lsprotocol import types

from slash_lsp.base.lines import Lines
from slash_lsp.catalog.scan import is_within
from slash_lsp.index.budgets import overflowing_files
from slash_lsp.index.documents import Document
from slash_lsp.project.disk import Dependencies, have_changed
from slash_lsp.project.project import Project
from slash_lsp.server.buffers import Buffer
from slash_lsp.server.client import Client
from slash_lsp.server.convert import to_diagnostic
from slash_lsp.server.indexer import Indexer
from slash_lsp.server.uris import to_uri
from slash_lsp.server.watcher import poll

_FILES_PER_TURN = 50
_HEAD_START_SECONDS = 0.03


class _Files(NamedTuple):
    """The files that one workspace folder checks."""

    uris: Mapping[str, str] = {}
    keys: Mapping[str, str] = {}


class _Result(NamedTuple):
    diagnostics: list[types.Diagnostic]
    version: int | None
    dependencies: Dependencies
    is_chat: bool

    @property
    def bears_budget(self) -> bool:
        return any(each.code == "listing-budget" for each in self.diagnostics)


class Publisher:
    """Keeps the diagnostics of open documents, and of the folders' other files, current."""

    def __init__(
        self,
        client: Client,
        buffers: Mapping[str, Buffer],
        open_keys: Mapping[str, object],
        indexer_for: Callable[[str], Indexer],
    ) -> None:
        self._client, self._indexer_for = client, indexer_for
        self._buffers, self._open_keys = buffers, open_keys
        self.folders: dict[Indexer, _Files] = {}
        self._scanned: set[Indexer] = set()
        self._edited: set[Indexer] = set()
        self._stale: dict[str, None] = {}
        self._results: dict[str, _Result] = {}
        self._worker: asyncio.Task[None] | None = None
        self._poller: asyncio.Task[None] | None = None

    def add_folder(self, indexer: Indexer) -> None:
        self.folders[indexer] = _Files()
        self.project_changed(indexer, None)

    def remove_folder(self, indexer: Indexer) -> None:
        self._scanned.discard(indexer)
        self.recheck(self.folders.pop(indexer).keys)

    def project_changed(self, indexer: Indexer, keys: set[str] | None) -> None:
        """Check again what a scan, or new text in some files, can change.

        Besides those files, only a message, a skill's bundled files and the file that bears a
        listing's budget depend on what they say.
        """
        self._edited.add(indexer)
        if keys and (project := indexer.project):
            held = (item for key in keys for item in project.holder_of(key).bundled.items())
            keys = keys | {key for key, file in held if file.skill in keys}
        if keys is None and indexer in self.folders:
            self._scanned.add(indexer)
        self.recheck_files(keys or ())
        self.recheck(
            uri
            for uri, buffer in self._buffers.items()
            if keys is None
            or buffer.key in keys
            or (uri in self._results and self._results[uri].is_chat)
        )

    def recheck_files(self, keys: Iterable[str]) -> None:
        """Check files again under the URIs that the folders have for them."""
        self.recheck(f.uris[key] for key in keys for f in self.folders.values() if key in f.uris)

    def recheck(self, uris: Iterable[str] = ()) -> None:
        """Check these URIs, and any that were waiting for a scan."""
        self._stale.update(dict.fromkeys(uris))
        self._poller = self._poller or self._client.spawn(self._poll_dependencies())
        if not self._worker or self._worker.done():
            self._worker = self._client.spawn(self._work())

    def close(self) -> None:
        for task in filter(None, (self._worker, self._poller)):
            task.cancel()

    async def _poll_dependencies(self) -> None:
        def outdated() -> list[str]:
            results = self._results.copy().items()
            return [uri for uri, result in results if have_changed(result.dependencies)]

        while uris := await poll(outdated):
            # Once is enough: being marked stale again would discard the check that is under way.
            for uri in self._results.keys() & uris:
                self._results[uri] = self._results[uri]._replace(dependencies={})
            self.recheck(uris)

    async def _work(self) -> None:
        """Check open documents first. What waits for a scan holds nothing else up."""
        if self._scanned:  # Requests that waited for the scan go first.
            await asyncio.sleep(_HEAD_START_SECONDS)
        while True:
            if uri := next(filter(self._is_ready, self._stale.keys() & self._buffers), None):
                await self._check([*self._stale_aliases(uri), uri])
            elif indexer := next((each for each in self._scanned if each.is_current), None):
                await self._list_files(indexer)
            elif uris := list(islice(filter(self._is_ready, self._stale), _FILES_PER_TURN)):
                await self._check(uris)
            elif indexer := next((each for each in self._edited if each.is_current), None):
                await self._follow_budgets(indexer)
            else:
                return

    async def _follow_budgets(self, indexer: Indexer) -> None:
        """Check again each file that bore a listing's budget, or bears one now."""
        self._edited.remove(indexer)
        if project := indexer.project:
            keys = await asyncio.to_thread(overflowing_files, project)
            self.recheck_files(keys)
            self.recheck(uri for uri, buffer in self._buffers.items() if buffer.key in keys)
            self.recheck(uri for uri, result in self._results.items() if result.bears_budget)

    def _stale_aliases(self, uri: str) -> set[str]:
        """Return the folders' own URIs for an open document, where they are yet to be cleared.

        An editor takes `C:` and `c%3A` for one file, so a later clearing would wipe its marks.
        """
        key = self._buffers[uri].key or ""
        aliases = {files.uris[key] for files in self.folders.values() if key in files.uris}
        return {each for each in aliases if each in self._stale and each not in self._buffers}

    async def _list_files(self, indexer: Indexer) -> None:
        self._scanned.remove(indexer)
        files = await asyncio.to_thread(_own_files, indexer.project) if indexer.project else None
        if files and (before := self.folders.get(indexer)):
            self.folders[indexer] = files
            # What is likeliest to have changed goes first.
            self.recheck(files.keys.keys() ^ before.keys.keys())
            self.recheck((*(self._results.keys() & files.keys), *files.keys))

    def _checkers(self, uri: str) -> list[Indexer]:
        """Return the indexers that check a URI. Several folders may read one registry."""
        if uri in self._buffers:
            return [self._indexer_for(uri)]
        having = ((each, files.keys.get(uri)) for each, files in self.folders.items())
        return [each for each, key in having if key and key not in self._open_keys]

    def _is_ready(self, uri: str) -> bool:
        return all(each.is_current for each in self._checkers(uri))

    async def _check(self, uris: list[str]) -> None:
        jobs = []
        for uri in uris:
            del self._stale[uri]
            projects = [
                (each.project, self.folders.get(each, _Files()).keys.get(uri, ""))
                for each in self._checkers(uri)
                if each.project
            ]
            jobs.append((self._buffers.get(uri), projects))
        try:
            results = await asyncio.to_thread(lambda: [self._examine(*job) for job in jobs])
        except Exception as error:
            self._client.report_bug(error)
            return
        for uri, result in zip(uris, results, strict=True):
            if uri not in self._stale:
                self._show(uri, result)

    def _examine(self, buffer: Buffer | None, projects: list[tuple[Project, str]]) -> _Result:
        # The rules are imported late, so that the first completion need not wait for them.
        from slash_lsp.diagnostics.engine import examine

        found: dict[object, types.Diagnostic] = {}
        dependencies: Dependencies = {}
        is_chat = False
        for project, key in projects:
            views = buffer.views(project) if buffer else ()
            document = buffer.document(views[0]) if buffer else Document("", key, is_chat=False)
            diagnosis, is_chat = examine(project, document, views), document.is_chat
            dependencies = {**dependencies, **diagnosis.dependencies}
            if problems := diagnosis.problems:
                text = file.text if not buffer and (file := project.files.get(key)) else ""
                lines = buffer.lines if buffer else Lines(text, self._client.encoding)
                found |= {(p.code, p.span, p.message): to_diagnostic(lines, p) for p in problems}
        return _Result(list(found.values()), buffer and buffer.version, dependencies, is_chat)

    def _show(self, uri: str, result: _Result) -> None:
        before = self._results.pop(uri, None)
        if result.diagnostics or result.dependencies or result.version is not None:
            self._results[uri] = result
        shown = (before.diagnostics, before.version) if before else ([], None)
        if shown != (result.diagnostics, result.version):
            self._client.server.text_document_publish_diagnostics(
                types.PublishDiagnosticsParams(uri, result.diagnostics, result.version)
            )


def _own_files(project: Project) -> _Files:
    uris = {
        key: to_uri(path)
        for key, path in project.checked_files().items()
        if is_within(path, project.environment.cwd) or key in project.config_files
    }
    return _Files(uris, {uri: key for key, uri in uris.items()})
