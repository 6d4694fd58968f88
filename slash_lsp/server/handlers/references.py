"""Definitions, references, symbols and rename."""

import asyncio
import contextlib
from collections.abc import Iterator
from itertools import chain, groupby

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

from slash_lsp.analysis.precedence import name_span
from slash_lsp.base.lines import Lines
from slash_lsp.base.problems import Refusal
from slash_lsp.base.text import Edit, Span, one_line
from slash_lsp.catalog.entries import Entry
from slash_lsp.features import navigation
from slash_lsp.features.navigation import Target, Text
from slash_lsp.server.convert import to_range
from slash_lsp.server.protocol import guarded
from slash_lsp.server.state import State, View
from slash_lsp.server.uris import to_uri
from slash_lsp.server.workspace_edits import EditBuilder

_Positioned = (
    types.DefinitionParams | types.ReferenceParams | types.PrepareRenameParams | types.RenameParams
)


def register(server: LanguageServer, state: State) -> None:
    async def target_of(params: _Positioned) -> tuple[View, Target] | None:
        view = await state.view(params.text_document.uri)
        target = view and navigation.target_at(
            view.snapshot, view.document, view.buffer.offset(params.position)
        )
        return (view, target) if view and target else None

    @server.feature(types.TEXT_DOCUMENT_DEFINITION)
    @guarded
    async def definition(params: types.DefinitionParams) -> list[types.Location] | None:
        if not (found := await target_of(params)):
            return None
        _, (entry, span) = found
        is_on_a_name = span.start < span.end
        return (_locations(state, entry) if is_on_a_name else []) or None

    @server.feature(types.TEXT_DOCUMENT_REFERENCES)
    @guarded
    async def references(params: types.ReferenceParams) -> list[types.Location] | None:
        if not (found := await target_of(params)):
            return None
        view, (entry, _) = found
        locations = _locations(state, entry) if params.context.include_declaration else []
        for uri, lines, spans in await _references(state, view, entry):
            locations += (
                types.Location(uri, to_range(lines, Span(s.start - 1, s.end))) for s in spans
            )
        return locations

    @server.feature(types.WORKSPACE_SYMBOL)
    @guarded
    async def symbols(params: types.WorkspaceSymbolParams) -> list[types.SymbolInformation]:
        found = {}
        await state.configured()
        for project in state.projects:
            snapshot = await project.current()
            for entry in navigation.symbols(snapshot, params.query) if snapshot else ():
                assert snapshot
                status = "" if entry.status == "active" else f", {entry.status_in_words}"
                found[entry.path, entry.name] = types.SymbolInformation(
                    location=_locations(state, entry)[0],
                    name=one_line(snapshot.host.route.spelling(entry)),
                    kind=types.SymbolKind.Function,
                    container_name=one_line(entry.origin.source + status),
                )
        return list(found.values())

    @server.feature(types.TEXT_DOCUMENT_PREPARE_RENAME)
    @guarded
    async def prepare_rename(
        params: types.PrepareRenameParams,
    ) -> types.PrepareRenamePlaceholder | None:
        if not (found := await target_of(params)):
            return None
        view, target = found
        with _refusals_as_errors():
            navigation.require_renamable(target, view.document)
        where = to_range(view.buffer.lines, target.span)
        return types.PrepareRenamePlaceholder(where, target.entry.name)

    @server.feature(types.TEXT_DOCUMENT_RENAME)
    @guarded
    async def rename(params: types.RenameParams) -> types.WorkspaceEdit | None:
        if not (found := await target_of(params)):
            return None
        view, target = found
        entry, builder = target.entry, EditBuilder(state)
        with _refusals_as_errors():
            navigation.require_renamable(target, view.document)
            name, fix = await asyncio.to_thread(
                navigation.checked_rename, view.snapshot, entry, params.new_name
            )
            for uri, lines, spans in await _references(state, view, entry):
                own = (span for span in spans if span.of(lines.text) == entry.name)
                builder.edit(uri, lines, [Edit(span, name) for span in own])
            assert entry.file and entry.path, "`checked_rename` refuses the others"
            builder.fix(
                state.uri_of(entry.path), Lines(entry.file.text, state.client.encoding), fix
            )
            return builder.build()


@contextlib.contextmanager
def _refusals_as_errors() -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise JsonRpcException(
            one_line(refusal.message), int(types.LSPErrorCodes.RequestFailed)
        ) from None


def _locations(state: State, entry: Entry) -> list[types.Location]:
    if not entry.path or not entry.file:
        return []
    span = name_span(entry)
    lines = Lines(entry.file.text[: span.end], state.client.encoding)
    return [types.Location(state.uri_of(entry.path), to_range(lines, span))]


async def _references(
    state: State, view: View, entry: Entry
) -> list[tuple[str, Lines, list[Span]]]:
    """In the project's Markdown, and in its open documents as they stand."""
    snapshot, encoding = view.snapshot, state.client.encoding
    buffers = list(state.buffers.values())
    own = (b for b in buffers if state.project_for(b.uri).place.cwd == snapshot.place.cwd)
    opened = [Text(buffer.uri, buffer.document(snapshot)) for buffer in own]

    def search() -> list[tuple[str, Lines, list[Span]]]:
        unopened = navigation.unopened_texts(snapshot, {buffer.key for buffer in buffers})
        texts = chain(opened, (Text(to_uri(path), document) for path, document in unopened))
        return [
            (text.place, Lines(text.document.text, encoding), [item.span for item in group])
            for text, group in groupby(
                navigation.references(snapshot, entry, texts), lambda item: item.text
            )
        ]

    return await asyncio.to_thread(search)
