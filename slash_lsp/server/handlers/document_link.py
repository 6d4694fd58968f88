"""`textDocument/documentLink`."""

import asyncio

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from slash_lsp.index.links import file_links
from slash_lsp.server import convert
from slash_lsp.server.state import State
from slash_lsp.server.uris import to_uri


def register(server: LanguageServer, state: State) -> None:
    @server.feature(types.TEXT_DOCUMENT_DOCUMENT_LINK)
    async def document_links(params: types.DocumentLinkParams) -> list[types.DocumentLink] | None:
        if not (opened := await state.document(params.text_document.uri)):
            return None
        links = await asyncio.to_thread(list, file_links(opened.view, opened.document))
        return [
            types.DocumentLink(convert.to_range(opened.buffer.lines, found.span), to_uri(path))
            for found, path in links
        ]
