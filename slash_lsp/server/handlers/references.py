"""`textDocument/references`."""

import asyncio
from itertools import groupby

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from slash_lsp.base.lines import Lines
from slash_lsp.catalog.parts import Definition
from slash_lsp.index.references import references as find_calls
from slash_lsp.server.convert import to_range
from slash_lsp.server.locations import (
    definition_locations,
    file_location,
    find_file,
    find_target,
    searched_texts,
)
from slash_lsp.server.state import State


def register(server: LanguageServer, state: State) -> None:
    @server.feature(types.TEXT_DOCUMENT_REFERENCES)
    async def references(params: types.ReferenceParams) -> list[types.Location] | None:
        target: Definition | str
        if file := await find_file(state, params):
            opened, target = file
            declared = [file_location(state, target)]
        elif found := await find_target(state, params):
            opened, (target, _, _) = found
            declared = definition_locations(state, target)
        else:
            return None
        locations = declared if params.context.include_declaration else []
        texts = await searched_texts(state, opened.project, opened.view, opened.buffer)
        calls = await asyncio.to_thread(list, find_calls(opened.view, target, texts))
        for text, group in groupby(calls, lambda call: call.source):
            lines = Lines(text.document.text, state.client.encoding)
            spans = (call.whole for call in group)
            locations += (types.Location(text.location, to_range(lines, span)) for span in spans)
        return locations
