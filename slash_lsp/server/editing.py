"""Requests that offer to change something."""

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from slash_lsp.features.sites import site_at
from slash_lsp.server.protocol import guarded
from slash_lsp.server.state import State, View
from slash_lsp.syntax.text import one_line

_KINDS = [types.CodeActionKind.QuickFix, types.CodeActionKind.RefactorRewrite]


def register(server: LanguageServer, state: State) -> None:
    @server.feature(
        types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions(code_action_kinds=_KINDS)
    )
    @guarded
    async def code_actions(params: types.CodeActionParams) -> list[types.CodeAction]:
        if not (view := await state.view(params.text_document.uri)):
            return []
        actions = _expand_action(view, params.range.start)
        wanted = tuple(params.context.only or [""])
        return [action for action in actions if (action.kind or "").startswith(wanted)]


def _expand_action(view: View, position: types.Position) -> list[types.CodeAction]:
    site = site_at(view.snapshot, view.document, view.buffer.offset(position), in_arguments=True)
    match = site and site.match(view.snapshot, view.document)
    if not site or not match or match.entry.kind in ("builtin", "extension"):
        return []
    title = f"Expand {one_line(site.token, 60)}"
    command = types.Command(
        title,
        command="slash.expandInPlace",
        arguments=[{"uri": view.buffer.uri, "position": position}],
    )
    return [types.CodeAction(title, types.CodeActionKind.RefactorRewrite, command=command)]
