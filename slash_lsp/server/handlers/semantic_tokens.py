"""`textDocument/semanticTokens/full`."""

import asyncio

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from slash_lsp.features import authoring
from slash_lsp.server import convert
from slash_lsp.server.state import State


def register(server: LanguageServer, state: State) -> None:
    @server.feature(types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, convert.TOKEN_LEGEND)
    async def semantic_tokens(params: types.SemanticTokensParams) -> types.SemanticTokens | None:
        if not (opened := await state.document(params.text_document.uri)):
            return None
        tokens = await asyncio.to_thread(authoring.tokens, opened.view, opened.document)
        return convert.to_semantic_tokens(opened.buffer.lines, tokens)
