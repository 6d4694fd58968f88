"""`textDocument/inlayHint`."""

import asyncio

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from slash_lsp.base.text import Span
from slash_lsp.features import signatures
from slash_lsp.server import convert
from slash_lsp.server.protocol import guarded
from slash_lsp.server.state import State


def register(server: LanguageServer, state: State) -> None:
    @server.feature(types.TEXT_DOCUMENT_INLAY_HINT)
    @guarded
    async def inlay_hints(params: types.InlayHintParams) -> list[types.InlayHint] | None:
        if not (view := await state.view(params.text_document.uri)):
            return None
        within = Span(view.buffer.offset(params.range.start), view.buffer.offset(params.range.end))
        hints = await asyncio.to_thread(
            list, signatures.inlay_hints(view.snapshot, view.document, within)
        )
        return [convert.to_inlay_hint(view.buffer.lines, hint) for hint in hints]
