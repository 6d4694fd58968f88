"""`textDocument/signatureHelp`."""

import asyncio

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from slash_lsp.features import signatures
from slash_lsp.server import convert
from slash_lsp.server.state import State

_LABEL_OFFSETS = (
    "text_document.signature_help.signature_information.parameter_information.label_offset_support"
)


def register(server: LanguageServer, state: State) -> None:
    @server.feature(
        types.TEXT_DOCUMENT_SIGNATURE_HELP, types.SignatureHelpOptions(trigger_characters=[" "])
    )
    async def signature_help(params: types.SignatureHelpParams) -> types.SignatureHelp | None:
        if not (opened := await state.document(params.text_document.uri, params.position)):
            return None
        offset = opened.buffer.offset(params.position)
        found = await asyncio.to_thread(signatures.signature, opened.view, opened.document, offset)
        offsets = state.client.encoding == "utf-16" and state.client.supports(_LABEL_OFFSETS)
        return convert.to_signature_help(found, label_offsets=bool(offsets)) if found else None
