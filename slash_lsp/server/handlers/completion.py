"""`textDocument/completion` and `completionItem/resolve`."""

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from slash_lsp.features.completion import complete
from slash_lsp.features.hover import card
from slash_lsp.server import convert
from slash_lsp.server.protocol import guarded
from slash_lsp.server.state import State


def register(server: LanguageServer, state: State) -> None:
    options = types.CompletionOptions(
        trigger_characters=["/", " ", "$", "{", "#", "@"], resolve_provider=True
    )

    @server.feature(types.TEXT_DOCUMENT_COMPLETION, options)
    @guarded
    async def completion(params: types.CompletionParams) -> types.CompletionList:
        view = await state.view(params.text_document.uri)
        found = view and complete(view.snapshot, view.document, view.buffer.offset(params.position))
        if not view or not found:
            return types.CompletionList(is_incomplete=not view, items=[])
        details = state.client.supports(
            "text_document.completion.completion_item.label_details_support"
        )
        return convert.to_completion_list(
            view.buffer.lines, found, view.buffer.uri, label_details=details
        )

    @server.feature(types.COMPLETION_ITEM_RESOLVE)
    @guarded
    async def resolve(item: types.CompletionItem) -> types.CompletionItem:
        view = await state.view(item.data) if isinstance(item.data, str) else None
        if view and (match := view.snapshot.router.first_match(item.label)):
            item.documentation = convert.to_markup(card(view.snapshot, match.entry))
        return item
