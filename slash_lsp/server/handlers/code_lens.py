"""`textDocument/codeLens`."""

import asyncio

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from slash_lsp.features.lenses import lenses
from slash_lsp.server import convert
from slash_lsp.server.state import State


def register(server: LanguageServer, state: State) -> None:
    @server.feature(types.TEXT_DOCUMENT_CODE_LENS)
    async def code_lenses(params: types.CodeLensParams) -> list[types.CodeLens] | None:
        if not (opened := await state.document(params.text_document.uri)):
            return None
        # The listing of skills reads every header.
        found = await asyncio.to_thread(lenses, opened.project, opened.view, opened.document)
        return [
            convert.to_code_lens(opened.buffer.uri, opened.buffer.lines, each) for each in found
        ]
