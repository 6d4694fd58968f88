"""`workspace/symbol`."""

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from slash_lsp.base.text import one_line
from slash_lsp.features import navigation
from slash_lsp.server.locations import definition_locations
from slash_lsp.server.state import State


def register(server: LanguageServer, state: State) -> None:
    @server.feature(types.WORKSPACE_SYMBOL)
    async def symbols(params: types.WorkspaceSymbolParams) -> list[types.SymbolInformation]:
        found = {}
        await state.configured()
        for indexer in state.indexers:
            await indexer.current()
            views = indexer.project.all_views[::-1] if indexer.project else ()
            for view, entry in ((v, e) for v in views for e in navigation.symbols(v, params.query)):
                status = "" if entry.status == "active" else f", {entry.status_in_words}"
                found[entry.path, entry.name] = types.SymbolInformation(
                    location=definition_locations(state, entry)[0],
                    name=one_line(view.host.route.spelling(entry)),
                    kind=types.SymbolKind.Function,
                    container_name=one_line(entry.origin.source + status),
                )
        return list(found.values())
