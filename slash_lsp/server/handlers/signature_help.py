"""`textDocument/signatureHelp`."""

import asyncio

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from slash_lsp.features import signatures
from slash_lsp.server import convert
from slash_lsp.server.protocol import guarded
from slash_lsp.server.state import State


def register(server: LanguageServer, state: State) -> None:
    @server.feature(
        types.TEXT_DOCUMENT_SIGNATURE_HELP, types.SignatureHelpOptions(trigger_characters=[" "])
    )
    @guarded
    async def signature_help(params: types.SignatureHelpParams) -> types.SignatureHelp | None:
        if not (opened := await state.document(params.text_document.uri)):
            return None
        offset = opened.buffer.offset(params.position)
        found = await asyncio.to_thread(signatures.signature, opened.view, opened.document, offset)
        return convert.to_signature_help(found) if found else None
