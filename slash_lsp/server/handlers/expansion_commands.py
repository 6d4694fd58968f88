"""The commands that run the pipeline."""

import asyncio
import threading
from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams
from pygls.lsp.server import LanguageServer

from slash_lsp.base.text import Span
from slash_lsp.features import chat_drafts
from slash_lsp.features.previews import preview_file
from slash_lsp.index.mentions import message_at, message_start, views_at
from slash_lsp.pipeline.records import ExpandResult, failed, to_json
from slash_lsp.pipeline.replay import QueuedMessage, replay
from slash_lsp.pipeline.requests import ExpandRequest
from slash_lsp.project import queries
from slash_lsp.project.hosts_for import receivers
from slash_lsp.project.view import HostView
from slash_lsp.server.buffers import Buffer
from slash_lsp.server.convert import to_range
from slash_lsp.server.protocol import Json, optional
from slash_lsp.server.state import State

_LONGEST_MESSAGE = 2000


class _Expansion(NamedTuple):
    views: Sequence[HostView]
    """The one that got the message, or those that differ on it."""
    result: ExpandResult
    buffer: Buffer | None = None
    replaced: types.Range | None = None
    """For a request by position, the range of the buffer that the result would replace."""


def register(server: LanguageServer, state: State) -> None:
    @server.command("slash.expand")
    async def expand_command(argument: Json) -> Json:
        views, result, buffer, replaced = await _expand(state, argument)
        unrun = queries.unrun_shell(views[0], result)
        hosts = [{"name": view.host.name, "agent": view.host.agent} for view in views]
        target = {"range": replaced, "version": buffer.version} if buffer and replaced else {}
        answer = {**to_json(result), **target, "unrun": unrun, "hosts": hosts}
        is_wanted = result.outcome == "passthrough" or not argument.get("preview")
        if (draft := optional(argument, "draft", str)) and is_wanted:
            everyone = await state.views_for(optional(argument, "uri", str))
            answer |= await asyncio.to_thread(_for_sending, everyone, views[0], draft, result)
        return answer

    @server.command("slash.expandInPlace")
    async def expand_in_place(argument: Json) -> Json:
        if not optional(argument, "uri", str):
            raise JsonRpcInvalidParams("`uri` is required.")
        in_place = {"text": None, "file": None, "inPlace": True}
        _, result, buffer, replaced = await _expand(state, argument | in_place)
        if result.outcome != "expanded" or result.text is None or not (buffer and replaced):
            state.client.show(_why_unchanged(result), types.MessageType.Warning)
        elif not state.client.supports("workspace.apply_edit"):
            message = "This editor does not let a server edit text. Use the code action Expand."
            state.client.show(message, types.MessageType.Warning)
        elif state.buffers.get(buffer.uri) is not buffer:
            state.client.show(
                "The text changed while it was being expanded.", types.MessageType.Warning
            )
        else:
            edit = types.WorkspaceEdit(
                changes={buffer.uri: [types.TextEdit(replaced, result.text)]}
            )
            request = types.ApplyWorkspaceEditParams(edit, "Expand")
            if not (await server.workspace_apply_edit_async(request)).applied:
                state.client.show("The editor did not apply the edit.", types.MessageType.Warning)
            elif result.warnings:
                state.client.show(" ".join(result.warnings), types.MessageType.Info)
        return dict(to_json(result))

    @server.command("slash.preview")
    async def preview_command(argument: Json) -> Json:
        """Show a file's expansion as a message, for editors without a slash-lsp plugin."""
        result = (await _expand(state, argument | {"file": True})).result
        text = _why_unchanged(result) if result.text is None else result.text
        state.client.show(text[:_LONGEST_MESSAGE], types.MessageType.Info)
        return dict(to_json(result))

    @server.command("slash.replay")
    async def replay_command(argument: Json) -> Json:
        messages = _queued_messages(argument.get("messages"))
        will_retry = bool(optional(argument, "willRetry", bool))
        views = await state.views_for(optional(argument, "uri", str))

        def run_all(cancelled: threading.Event) -> list[ExpandResult]:
            run = partial(queries.expand, views, cancelled=cancelled)
            return replay(partial(queries.router_for, views), messages, run, will_retry=will_retry)

        results = await state.scripts.run(run_all)
        has_failed = any(result.outcome == "error" for result in results)
        return {"results": to_json(results), "restored": argument["messages"] if has_failed else []}


async def _expand(state: State, argument: Json) -> _Expansion:
    uri = optional(argument, "uri", str)
    buffer = state.buffers.get(uri)
    views = await state.views_for(uri)
    if host := optional(argument, "host", str):
        views = [view for view in views if view.host.name == host]
        if not views:
            raise JsonRpcInvalidParams(f"The host {host!r} does not apply here.")
    replaced, draft = None, None
    if argument.get("text") is None and uri:
        if not buffer:
            raise JsonRpcInvalidParams(f"{uri} is not open. Open it, or send `text`.")
        document = buffer.document(view := views[0])
        if optional(argument, "file", bool):
            return _Expansion(
                [view], await state.scripts.run(lambda _: preview_file(view, document))
            )
        offset = _offset(buffer, argument.get("position"))
        if document.is_vscode_chat and (text := optional(argument, "draft", str)):
            document = draft = document._replace(text=text)
            offset = len(text) - len(text.lstrip())
        offset = max(offset, message_start(document))
        view = views_at(views, document, offset)[0]
        in_place = bool(optional(argument, "inPlace", bool))
        if not (message := message_at(view, document, offset, in_place=in_place)):
            return _Expansion([view], failed("no-invocation", "There is no command at the cursor."))
        if document.is_vscode_chat and chat_drafts.is_left_to_chat(view, document):
            return _Expansion([view], ExpandResult(outcome="passthrough", text=document.text))
        sent, target = message
        if draft:  # Chat sends one text, which stands for all of its input.
            sent, target = Span(0, len(draft.text.rstrip("\r\n"))), Span(0, len(buffer.lines.text))
        argument = argument | {"text": sent.of(document.text)}
        replaced = target and to_range(buffer.lines, target)
    try:
        request = ExpandRequest.from_json(argument)
    except ValueError as error:
        raise JsonRpcInvalidParams(str(error)) from None
    views = await asyncio.to_thread(receivers, views, request)
    run = partial(
        queries.expand, views, request, runs_scripts=not optional(argument, "preview", bool)
    )
    result = await state.scripts.run(run)
    result = chat_drafts.as_one_message(views[0], draft, result) if draft else result
    return _Expansion(views, result, buffer, replaced)


def _for_sending(
    views: Sequence[HostView], receiver: HostView, draft: str, result: ExpandResult
) -> Json:
    if result.outcome == "passthrough":
        return {"misspelling": chat_drafts.misspelling(views, draft)}
    files = dict.fromkeys(chat_drafts.attached_files(receiver, draft, result))
    return {"files": [file._asdict() for file in files]}


def _offset(buffer: Buffer, position: Any) -> int:
    given = {"line": 0, "character": 0} if position is None else position
    try:
        return buffer.offset(types.Position(given["line"], given["character"]))
    except (TypeError, KeyError, ValueError):
        raise JsonRpcInvalidParams("`position` must be {line, character}.") from None


def _why_unchanged(result: ExpandResult) -> str:
    if result.outcome == "passthrough":
        return "No command takes this message, so the model gets it as it is."
    if result.outcome == "expanded":
        return "This message names several commands. Put the cursor on the one to expand."
    return result.error.message if result.error else result.stages[-1].detail


def _queued_messages(value: object) -> list[QueuedMessage]:
    if not isinstance(value, list) or not all(isinstance(item, dict) for item in value):
        raise JsonRpcInvalidParams("`messages` must be a list of {text, mode}.")
    try:
        return [QueuedMessage.checked(item.get("text"), item.get("mode")) for item in value]
    except ValueError as error:
        raise JsonRpcInvalidParams(str(error)) from None
