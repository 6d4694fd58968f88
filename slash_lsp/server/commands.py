"""The `slash.*` commands."""

import asyncio
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcInternalError, JsonRpcInvalidParams
from pygls.lsp.server import LanguageServer

from slash_lsp.features.sites import site_at
from slash_lsp.pipeline.records import ExpandRequest, failed, to_json
from slash_lsp.pipeline.run import expand
from slash_lsp.server.convert import to_range
from slash_lsp.server.project import Project
from slash_lsp.server.protocol import guarded
from slash_lsp.server.state import State
from slash_lsp.snapshot import Snapshot
from slash_lsp.syntax.text import Span

Json = dict[str, Any]


def register(server: LanguageServer, state: State) -> None:
    @server.command("slash.expand")
    @guarded
    async def expand_command(argument: Json) -> Json:
        uri = _optional(argument, "uri", str)
        snapshot = await _settled(state.project_for(uri))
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
        return {**to_json(await asyncio.to_thread(expand, snapshot.router, request)), **extra}

    @server.command("slash.list")
    @guarded
    async def list_command(argument: Json) -> Json:
        return await _listing(state.project_for(_optional(argument, "uri", str)), argument)

    @server.command("slash.refresh")
    @guarded
    async def refresh_command(argument: Json) -> Json:
        for project in state.projects:
            project.rescan(drop_cache=True)
        return await _listing(state.project_for(_optional(argument, "uri", str)), argument)


async def _settled(project: Project) -> Snapshot:
    if not (snapshot := await project.current()):
        raise JsonRpcInternalError(f"{project.place.cwd} could not be indexed.")
    return snapshot


async def _listing(project: Project, argument: Json) -> Json:
    everything = bool(_optional(argument, "all", bool))
    return await asyncio.to_thread((await _settled(project)).listing, include_inactive=everything)


def _optional(argument: Json, key: str, kind: type) -> Any:
    value = argument.get(key)
    if value is not None and not isinstance(value, kind):
        raise JsonRpcInvalidParams(f"`{key}` must be a {'string' if kind is str else 'boolean'}.")
    return value


def _position(value: Any) -> types.Position:
    if value is None:
        return types.Position(0, 0)
    try:
        return types.Position(value["line"], value["character"])
    except (TypeError, KeyError, ValueError):
        raise JsonRpcInvalidParams("`position` must be {line, character}.") from None
