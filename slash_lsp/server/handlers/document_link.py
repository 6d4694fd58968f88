"""`textDocument/documentLink`."""

import asyncio

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from slash_lsp.index import attachments
from slash_lsp.server import convert
from slash_lsp.server.state import State
from slash_lsp.server.uris import to_uri


def register(server: LanguageServer, state: State) -> None:
    @server.feature(types.TEXT_DOCUMENT_DOCUMENT_LINK)
    async def document_links(params: types.DocumentLinkParams) -> list[types.DocumentLink] | None:
        if not (opened := await state.document(params.text_document.uri)):
            return None
        links = await asyncio.to_thread(list, attachments.links(opened.view, opened.document))
        return [
            types.DocumentLink(convert.to_range(opened.buffer.lines, span), to_uri(path))
            for span, path in links
        ]
