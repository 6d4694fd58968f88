"""`textDocument/inlayHint`."""

import asyncio

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from slash_lsp.base.text import Span
from slash_lsp.features import signatures
from slash_lsp.server import convert
from slash_lsp.server.state import State


def register(server: LanguageServer, state: State) -> None:
    @server.feature(types.TEXT_DOCUMENT_INLAY_HINT)
    async def inlay_hints(params: types.InlayHintParams) -> list[types.InlayHint] | None:
        if not (opened := await state.document(params.text_document.uri)):
            return None
        within = Span(
            opened.buffer.offset(params.range.start), opened.buffer.offset(params.range.end)
        )
        hints = await asyncio.to_thread(
            list, signatures.inlay_hints(opened.view, opened.document, within)
        )
        return [convert.to_inlay_hint(opened.buffer.lines, hint) for hint in hints]
