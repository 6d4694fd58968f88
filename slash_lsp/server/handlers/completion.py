"""Requests that show something and change nothing."""

import asyncio

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from slash_lsp.analysis import attachments
from slash_lsp.base.text import Span
from slash_lsp.features import authoring, signatures
from slash_lsp.features.completion import complete
from slash_lsp.features.hover import card, hover
from slash_lsp.server import convert
from slash_lsp.server.protocol import guarded
from slash_lsp.server.state import State
from slash_lsp.server.uris import to_uri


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

    @server.feature(types.TEXT_DOCUMENT_HOVER)
    @guarded
    async def on_hover(params: types.HoverParams) -> types.Hover | None:
        if not (view := await state.view(params.text_document.uri)):
            return None
        offset = view.buffer.offset(params.position)
        found = await asyncio.to_thread(hover, view.snapshot, view.document, offset)
        if not found:
            return None
        return types.Hover(
            convert.to_markup(found.markdown), convert.to_range(view.buffer.lines, found.span)
        )

    @server.feature(
        types.TEXT_DOCUMENT_SIGNATURE_HELP, types.SignatureHelpOptions(trigger_characters=[" "])
    )
    @guarded
    async def signature_help(params: types.SignatureHelpParams) -> types.SignatureHelp | None:
        if not (view := await state.view(params.text_document.uri)):
            return None
        offset = view.buffer.offset(params.position)
        found = await asyncio.to_thread(signatures.signature, view.snapshot, view.document, offset)
        return convert.to_signature_help(found) if found else None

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

    @server.feature(types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, convert.TOKEN_LEGEND)
    @guarded
    async def semantic_tokens(params: types.SemanticTokensParams) -> types.SemanticTokens | None:
        if not (view := await state.view(params.text_document.uri)):
            return None
        tokens = await asyncio.to_thread(authoring.tokens, view.snapshot, view.document)
        return convert.to_semantic_tokens(view.buffer.lines, tokens)

    @server.feature(types.TEXT_DOCUMENT_CODE_LENS)
    @guarded
    async def code_lenses(params: types.CodeLensParams) -> list[types.CodeLens] | None:
        if not (view := await state.view(params.text_document.uri)):
            return None
        return [
            convert.to_code_lens(view.buffer.uri, lens)
            for lens in authoring.lenses(view.snapshot, view.document)
        ]

    @server.feature(types.TEXT_DOCUMENT_DOCUMENT_LINK)
    @guarded
    async def document_links(params: types.DocumentLinkParams) -> list[types.DocumentLink] | None:
        if not (view := await state.view(params.text_document.uri)):
            return None
        links = await asyncio.to_thread(list, attachments.links(view.snapshot, view.document))
        return [
            types.DocumentLink(convert.to_range(view.buffer.lines, span), to_uri(path))
            for span, path in links
        ]
