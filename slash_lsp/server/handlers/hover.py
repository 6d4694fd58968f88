"""`textDocument/hover`."""

import asyncio

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from slash_lsp.features.hover import hover
from slash_lsp.server import convert
from slash_lsp.server.state import State


def register(server: LanguageServer, state: State) -> None:
    @server.feature(types.TEXT_DOCUMENT_HOVER)
    async def on_hover(params: types.HoverParams) -> types.Hover | None:
        if not (opened := await state.document(params.text_document.uri)):
            return None
        offset = opened.buffer.offset(params.position)
        found = await asyncio.to_thread(hover, opened.views, opened.document, offset)
        if not found:
            return None
        formats = state.client.supports("text_document.hover.content_format")
        return types.Hover(
            convert.to_markup(found.markdown, formats),
            convert.to_range(opened.buffer.lines, found.span),
        )
