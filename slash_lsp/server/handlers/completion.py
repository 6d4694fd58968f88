"""`textDocument/completion` and `completionItem/resolve`."""

import asyncio

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from slash_lsp.features.completion import complete
from slash_lsp.features.header_completion import SKILL_LANGUAGE, without_vscodes_own
from slash_lsp.features.hover import card
from slash_lsp.features.path_completion import typed_path
from slash_lsp.server import convert
from slash_lsp.server.state import State


def register(server: LanguageServer, state: State) -> None:
    options = types.CompletionOptions(
        trigger_characters=["/", " ", "$", "{", "#", "@"], resolve_provider=True
    )

    @server.feature(types.TEXT_DOCUMENT_COMPLETION, options)
    async def completion(params: types.CompletionParams) -> types.CompletionList:
        if not (opened := await state.document(params.text_document.uri, params.position)):
            return types.CompletionList(is_incomplete=True, items=[])
        offset = opened.buffer.offset(params.position)
        is_path = typed_path(opened.view, opened.document, offset) is not None
        files = await state.indexer_for(opened.buffer.uri).files() if is_path else None
        place = (opened.views, opened.document, offset, files)
        # Names come from memory, and a thread would add a tenth to their time.
        reads_disk = is_path or not opened.document.is_chat
        found = await asyncio.to_thread(complete, *place) if reads_disk else complete(*place)
        if not found:
            return types.CompletionList(is_incomplete=False, items=[])
        if opened.buffer.language == SKILL_LANGUAGE:
            found = without_vscodes_own(found)
        details = state.client.supports(
            "text_document.completion.completion_item.label_details_support"
        )
        return convert.to_completion_list(
            opened.buffer.lines, found, opened.buffer.uri, label_details=details
        )

    @server.feature(types.COMPLETION_ITEM_RESOLVE)
    async def resolve(item: types.CompletionItem) -> types.CompletionItem:
        opened = await state.document(item.data) if isinstance(item.data, str) else None
        matches = (
            [(view, view.router.first_match(item.label)) for view in opened.views] if opened else []
        )
        if cards := [card(view, match.entry) for view, match in matches if match]:
            formats = state.client.supports(
                "text_document.completion.completion_item.documentation_format"
            )
            item.documentation = convert.to_markup("\n\n---\n\n".join(cards), formats)
        return item
