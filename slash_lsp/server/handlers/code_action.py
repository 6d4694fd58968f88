"""`textDocument/codeAction`."""

import asyncio
from collections.abc import Sequence

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams
from pygls.lsp.server import LanguageServer

from slash_lsp.base.problems import Fix, InputError, Problem
from slash_lsp.base.text import Span, one_line
from slash_lsp.hosts import all_hosts
from slash_lsp.index.mentions import mention_at, views_at
from slash_lsp.project import queries
from slash_lsp.server.convert import to_diagnostic, to_range
from slash_lsp.server.protocol import Json, converter
from slash_lsp.server.state import OpenDocument, State
from slash_lsp.server.workspace_edits import to_fix_edit

_KINDS = [
    types.CodeActionKind.QuickFix,
    types.CodeActionKind.RefactorRewrite,
    types.CodeActionKind.Refactor,
]
_EDITLESS = ("slash.open", "slash.convert")


def register(server: LanguageServer, state: State) -> None:
    @server.feature(
        types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions(code_action_kinds=_KINDS)
    )
    async def code_actions(
        params: types.CodeActionParams,
    ) -> Sequence[types.CodeAction | types.Command]:
        from slash_lsp.features.code_actions import fixes_at  # It imports every rule.

        wanted = tuple(params.context.only or [""])
        if not all(isinstance(kind, str) for kind in wanted):
            raise JsonRpcInvalidParams("`only` must be a list of strings.")
        opened = await state.document(params.text_document.uri, params.range.start)
        if not opened or opened.document.is_vscode_chat:  # Chat's input cannot apply any.
            return []
        selection = Span(
            opened.buffer.offset(params.range.start), opened.buffer.offset(params.range.end)
        )
        offers = await asyncio.to_thread(
            fixes_at, opened.project, opened.views, opened.document, selection
        )
        fixes = filter(None, (_fix_action(state, opened, *offer) for offer in offers))
        actions = [*fixes, *await asyncio.to_thread(_expand_actions, opened, params.range.start)]
        actions += _convert_actions(opened, params)
        actions = [action for action in actions if (action.kind or "").startswith(wanted)]
        if not state.client.supports("workspace.apply_edit"):
            actions = [a for a in actions if not a.command or a.command.command in _EDITLESS]
        if state.client.supports("text_document.code_action.code_action_literal_support"):
            return actions
        return list(filter(None, (_as_command(state, action) for action in actions)))

    @server.command("slash.applyEdit")
    async def apply_edit(argument: Json) -> None:
        """Apply a code action's edit, for an editor that takes only commands."""
        try:
            edit = converter().structure(argument["edit"], types.WorkspaceEdit)
        except Exception:
            raise JsonRpcInvalidParams("`edit` must be a workspace edit.") from None
        await server.workspace_apply_edit_async(types.ApplyWorkspaceEditParams(edit))


def _as_command(state: State, action: types.CodeAction) -> types.Command | None:
    if not action.edit:
        return action.command
    command = types.Command(
        action.title, command="slash.applyEdit", arguments=[{"edit": action.edit}]
    )
    return command if state.client.supports("workspace.apply_edit") else None


def _fix_action(
    state: State, opened: OpenDocument, fix: Fix, problem: Problem | None
) -> types.CodeAction | None:
    buffer, title = opened.buffer, one_line(fix.title)
    action = types.CodeAction(title, _KINDS[problem is None], is_preferred=fix.safe or None)
    if problem:
        action.diagnostics = [to_diagnostic(buffer.lines, problem)]
    if shown := fix.open or (
        fix.create and state.client.supports("window.show_document.support") and fix.create[0]
    ):
        action.command = types.Command(title, command="slash.open", arguments=[{"path": shown}])
    try:
        action.edit = None if fix.open else to_fix_edit(state.client, buffer, fix)
    except InputError:
        return None
    return action


def _convert_actions(
    opened: OpenDocument, params: types.CodeActionParams
) -> list[types.CodeAction]:
    """Offer the other agents on a command's first line, and anywhere to whoever asks for them."""
    entry, context = opened.document.entry(opened.view), params.context
    is_asked = context.only or context.trigger_kind == types.CodeActionTriggerKind.Invoked
    if not entry or not entry.dialect or (params.range.start.line and not is_asked):
        return []
    in_use = opened.project.hosts.in_use
    hosts = {
        host.agent: host for host in reversed(all_hosts()) if host.agent != entry.dialect.agent
    }
    actions = []
    for host in sorted(hosts.values(), key=lambda h: (h.name not in in_use, h.agent.lower())):
        title, argument = f"Convert for {host.agent}", {"uri": opened.buffer.uri, "to": host.name}
        command = types.Command(title, command="slash.convert", arguments=[argument])
        actions.append(types.CodeAction(title, _KINDS[2], command=command))
    return actions


def _expand_actions(opened: OpenDocument, position: types.Position) -> list[types.CodeAction]:
    """Offer to expand the command at the cursor: once for each agent, if they differ on it."""
    views, buffer, document = opened.views, opened.buffer, opened.document
    offset, actions = buffer.offset(position), []
    for view in (chosen := views_at(views, document, offset)):
        mention = mention_at(view, document, offset, in_arguments=True)
        match = mention and mention.match(view, document)
        if not mention or not match or match.entry.kind in ("builtin", "extension"):
            continue
        whose = f" as {view.host.agent} does" if len(chosen) > 1 else ""
        actions.append(
            action := types.CodeAction(f"Expand {one_line(mention.token, 60)}{whose}", _KINDS[1])
        )
        span = mention.sent_text(document)
        if (text := queries.preview(view, span.of(document.text)).text) is not None:
            edit = types.TextEdit(to_range(buffer.lines, span), text)
            action.edit = types.WorkspaceEdit(changes={buffer.uri: [edit]})
        else:
            # A script runs, and a failure is explained, only once the action is chosen.
            argument = {"uri": buffer.uri, "position": position, "host": view.host.name}
            action.command = types.Command(
                action.title, command="slash.expandInPlace", arguments=[argument]
            )
    return actions
