"""The `slash.*` commands."""

import asyncio
import os
import threading
from functools import partial
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcInternalError, JsonRpcInvalidParams
from pygls.lsp.server import LanguageServer

from slash_lsp.features.sites import site_at
from slash_lsp.pipeline.records import ExpandRequest, ExpandResult, failed, to_json
from slash_lsp.pipeline.replay import QueuedMessage, replay
from slash_lsp.server.convert import to_range
from slash_lsp.server.protocol import guarded
from slash_lsp.server.state import State
from slash_lsp.server.uris import to_path
from slash_lsp.snapshot import Snapshot
from slash_lsp.syntax.text import Span

Json = dict[str, Any]


def register(server: LanguageServer, state: State) -> None:
    @server.command("slash.expand")
    @guarded
    async def expand_command(argument: Json) -> Json:
        uri = _optional(argument, "uri", str)
        snapshot = await settled(state, uri)
        extra: Json = {}
        if argument.get("text") is None and uri:
            if not (buffer := state.buffers.get(uri)):
                raise JsonRpcInvalidParams(f"{uri} is not open. Open it, or send `text`.")
            document = buffer.document(snapshot)
            offset = buffer.offset(_position(argument.get("position")))
            site = site_at(snapshot, document, offset, in_arguments=True)
            if not site and not document.is_chat:
                return dict(to_json(failed("no-invocation", "There is no command at the cursor.")))
            span = site.sent_text(snapshot, document) if site else Span(0, len(document.text))
            argument = argument | {"text": span.of(document.text)}
            extra = {"range": to_range(buffer.lines, span), "version": buffer.version}
        try:
            request = ExpandRequest.from_json(argument)
        except ValueError as error:
            raise JsonRpcInvalidParams(str(error)) from None
        if _optional(argument, "preview", bool):
            snapshot = snapshot._replace(settings=snapshot.settings._replace(trust_scripts=False))
        return {**to_json(await state.scripts.run(partial(snapshot.expand, request))), **extra}

    @server.command("slash.replay")
    @guarded
    async def replay_command(argument: Json) -> Json:
        messages = _queued_messages(argument.get("messages"))
        will_retry = bool(_optional(argument, "willRetry", bool))
        snapshot = await settled(state, _optional(argument, "uri", str))

        def run_all(cancelled: threading.Event) -> list[ExpandResult]:
            run = partial(snapshot.expand, cancelled=cancelled)
            return replay(snapshot.router, messages, run, will_retry=will_retry)

        results = await state.scripts.run(run_all)
        has_failed = any(result.outcome == "error" for result in results)
        return {"results": to_json(results), "restored": argument["messages"] if has_failed else []}

    @server.command("slash.move")
    @guarded
    async def move_command(argument: Json) -> Json:
        await state.configured()
        given = _optional(argument, "cwd", str) or ""
        target = os.path.expanduser(to_path(given) or given)
        cwd = os.path.abspath(os.path.join(state.project_for(None).place.cwd, target))
        if not given or not os.path.isdir(cwd):
            raise JsonRpcInvalidParams(f"`cwd` must be a directory that exists, not {given!r}.")
        state.move(cwd)
        return await _listing(state, {"all": argument.get("all")})

    @server.command("slash.list")
    @guarded
    async def list_command(argument: Json) -> Json:
        return await _listing(state, argument)

    @server.command("slash.refresh")
    @guarded
    async def refresh_command(argument: Json) -> Json:
        for project in state.projects:
            project.rescan(drop_cache=True)
        return await _listing(state, argument)


async def settled(state: State, uri: str | None) -> Snapshot:
    if not (snapshot := await state.snapshot_for(uri)):
        raise JsonRpcInternalError("The project could not be indexed. See the server's log.")
    return snapshot


async def _listing(state: State, argument: Json) -> Json:
    everything = bool(_optional(argument, "all", bool))
    snapshot = await settled(state, _optional(argument, "uri", str))
    return await asyncio.to_thread(snapshot.listing, include_inactive=everything)


def _optional(argument: Json, key: str, kind: type) -> Any:
    value = argument.get(key)
    if value is not None and not isinstance(value, kind):
        raise JsonRpcInvalidParams(f"`{key}` must be a {'string' if kind is str else 'boolean'}.")
    return value


def _queued_messages(value: object) -> list[QueuedMessage]:
    if not isinstance(value, list) or not all(isinstance(item, dict) for item in value):
        raise JsonRpcInvalidParams("`messages` must be a list of {text, mode}.")
    try:
        return [QueuedMessage.checked(item.get("text"), item.get("mode")) for item in value]
    except ValueError as error:
        raise JsonRpcInvalidParams(str(error)) from None


def _position(value: Any) -> types.Position:
    if value is None:
        return types.Position(0, 0)
    try:
        return types.Position(value["line"], value["character"])
    except (TypeError, KeyError, ValueError):
        raise JsonRpcInvalidParams("`position` must be {line, character}.") from None
