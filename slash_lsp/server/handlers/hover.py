"""`textDocument/hover`."""

import asyncio

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from slash_lsp.features.hover import hover
from slash_lsp.server import convert
from slash_lsp.server.protocol import guarded
from slash_lsp.server.state import State


def register(server: LanguageServer, state: State) -> None:
    @server.feature(types.TEXT_DOCUMENT_HOVER)
    @guarded
    async def on_hover(params: types.HoverParams) -> types.Hover | None:
        if not (view := await state.view(params.text_document.uri)):
            return None
        offset = view.buffer.offset(params.position)
        found = await asyncio.to_thread(hover, view.snapshot, view.document, offset)
        if not found:
            return None
        return types.Hover(
            convert.to_markup(found.markdown), convert.to_range(view.buffer.lines, found.span)
        )
