"""Where a command is defined and mentioned, for the navigation requests."""

import asyncio

from lsprotocol import types

from slash_lsp.base.lines import Lines
from slash_lsp.catalog.parts import Definition
from slash_lsp.features import navigation
from slash_lsp.features.navigation import Named
from slash_lsp.index.links import file_link_at
from slash_lsp.index.precedence import name_span
from slash_lsp.index.records import SearchedText
from slash_lsp.index.references import project_texts
from slash_lsp.project.project import Project
from slash_lsp.project.view import HostView
from slash_lsp.server.buffers import Buffer
from slash_lsp.server.convert import to_range
from slash_lsp.server.state import OpenDocument, State
from slash_lsp.server.uris import to_uri

_Positioned = (
    types.DefinitionParams | types.ReferenceParams | types.PrepareRenameParams | types.RenameParams
)


async def find_target(state: State, params: _Positioned) -> tuple[OpenDocument, Named] | None:
    opened = await state.document(params.text_document.uri, params.position)
    target = opened and navigation.target_at(
        opened.view, opened.document, opened.buffer.offset(params.position)
    )
    return (opened, target) if opened and target else None


async def find_file(state: State, params: _Positioned) -> tuple[OpenDocument, str] | None:
    """Return the file that the path at the cursor leads to."""
    if not (opened := await state.document(params.text_document.uri, params.position)):
        return None
    offset = opened.buffer.offset(params.position)
    link = await asyncio.to_thread(file_link_at, opened.view, opened.document, offset)
    return (opened, link.path) if link else None


def file_location(state: State, path: str) -> types.Location:
    start = types.Position(0, 0)
    return types.Location(state.uri_of(path), types.Range(start, start))


def definition_locations(state: State, entry: Definition) -> list[types.Location]:
    if not entry.path or not entry.file:
        return []
    span = name_span(entry)
    lines = Lines(entry.file.text[: span.end], state.client.encoding)
    return [types.Location(state.uri_of(entry.path), to_range(lines, span))]


async def searched_texts(
    state: State, project: Project, view: HostView, asking: Buffer | None
) -> list[SearchedText]:
    """Return the project's texts, with URIs as their locations.

    An open file gives its unsaved text, but is searched only if it would be when closed, or if the
    request comes from it.
    """
    buffers = list(state.buffers.values())
    files = {buffer.key: buffer for buffer in buffers if buffer.key}
    others = [
        buffer
        for buffer in buffers
        if buffer is asking or (not buffer.key and not buffer.document(view).is_vscode_chat)
        if buffer is asking
        or state.indexer_for(buffer.uri).environment.cwd == project.environment.cwd
    ]

    def read() -> list[SearchedText]:
        unsaved = {key: buffer.lines.text for key, buffer in files.items()}
        texts = [
            SearchedText(
                files[key].uri if (key := document.key or "") in files else to_uri(path), document
            )
            for path, document in project_texts(project, view, unsaved)
        ]
        known = {text.document.key for text in texts}
        return [
            *(SearchedText(b.uri, b.document(view)) for b in others if b.key not in known),
            *texts,
        ]

    return await asyncio.to_thread(read)
