"""Where a command is defined and mentioned, for the navigation requests."""

import asyncio
from itertools import chain, groupby

from lsprotocol import types

from slash_lsp.analysis.precedence import name_span
from slash_lsp.base.lines import Lines
from slash_lsp.base.text import Span
from slash_lsp.catalog.entries import Entry
from slash_lsp.features import navigation
from slash_lsp.features.navigation import Target, Text
from slash_lsp.server.convert import to_range
from slash_lsp.server.state import OpenDocument, State
from slash_lsp.server.uris import to_uri

_Positioned = (
    types.DefinitionParams | types.ReferenceParams | types.PrepareRenameParams | types.RenameParams
)


async def find_target(state: State, params: _Positioned) -> tuple[OpenDocument, Target] | None:
    opened = await state.document(params.text_document.uri)
    target = opened and navigation.target_at(
        opened.view, opened.document, opened.buffer.offset(params.position)
    )
    return (opened, target) if opened and target else None


def definition_locations(state: State, entry: Entry) -> list[types.Location]:
    if not entry.path or not entry.file:
        return []
    span = name_span(entry)
    lines = Lines(entry.file.text[: span.end], state.client.encoding)
    return [types.Location(state.uri_of(entry.path), to_range(lines, span))]


async def find_references(
    state: State, opened: OpenDocument, entry: Entry
) -> list[tuple[str, Lines, list[Span]]]:
    """Find references in the project's Markdown and in its open buffers."""
    view, encoding = opened.view, state.client.encoding
    buffers = list(state.buffers.values())
    own = (b for b in buffers if state.project_for(b.uri).environment.cwd == view.environment.cwd)
    open_texts = [Text(buffer.uri, buffer.document(view)) for buffer in own]

    def search() -> list[tuple[str, Lines, list[Span]]]:
        unopened = navigation.unopened_texts(
            opened.snapshot, view, {buffer.key for buffer in buffers}
        )
        texts = chain(open_texts, (Text(to_uri(path), document) for path, document in unopened))
        return [
            (text.location, Lines(text.document.text, encoding), [item.span for item in group])
            for text, group in groupby(
                navigation.references(view, entry, texts), lambda item: item.text
            )
        ]

    return await asyncio.to_thread(search)
