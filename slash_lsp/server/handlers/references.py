"""`textDocument/references`."""

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from slash_lsp.base.text import Span
from slash_lsp.server.convert import to_range
from slash_lsp.server.locations import definition_locations, find_references, find_target
from slash_lsp.server.protocol import guarded
from slash_lsp.server.state import State


def register(server: LanguageServer, state: State) -> None:
    @server.feature(types.TEXT_DOCUMENT_REFERENCES)
    @guarded
    async def references(params: types.ReferenceParams) -> list[types.Location] | None:
        if not (found := await find_target(state, params)):
            return None
        opened, (entry, _) = found
        locations = definition_locations(state, entry) if params.context.include_declaration else []
        for uri, lines, spans in await find_references(state, opened, entry):
            locations += (
                types.Location(uri, to_range(lines, Span(s.start - 1, s.end))) for s in spans
            )
        return locations
