"""`textDocument/definition`."""

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from slash_lsp.server.locations import definition_locations, file_location, find_file, find_target
from slash_lsp.server.state import State


def register(server: LanguageServer, state: State) -> None:
    @server.feature(types.TEXT_DOCUMENT_DEFINITION)
    async def definition(params: types.DefinitionParams) -> list[types.Location] | None:
        if file := await find_file(state, params):
            return [file_location(state, file[1])]
        if not (found := await find_target(state, params)):
            return None
        _, (entry, span, _) = found
        is_on_a_name = span.start < span.end
        return (definition_locations(state, entry) if is_on_a_name else []) or None
