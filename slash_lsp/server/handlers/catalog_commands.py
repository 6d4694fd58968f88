"""The commands about the catalog."""

import asyncio
import contextlib
import os

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams
from pygls.lsp.server import LanguageServer

from slash_lsp.catalog.files import file_key
from slash_lsp.catalog.parts import Definition, Part
from slash_lsp.hosts import host_names
from slash_lsp.project import queries
from slash_lsp.project.settings import SETTINGS_FILE
from slash_lsp.server.protocol import Json, optional
from slash_lsp.server.state import State
from slash_lsp.server.uris import to_path, to_uri


def register(server: LanguageServer, state: State) -> None:
    @server.command("slash.list")
    async def list_command(argument: Json) -> Json:
        return await _listing(state, argument)

    @server.command("slash.hosts")
    async def hosts_command(argument: Json) -> Json:
        return await _hosts(state, optional(argument, "uri", str))

    @server.command("slash.selectHost")
    async def select_host_command(argument: Json) -> Json:
        from slash_lsp.edits.settings import store_host

        uri, host = optional(argument, "uri", str), argument.get("host", "")
        if host not in (None, *host_names()):
            raise JsonRpcInvalidParams(f"`host` must be null, or one of {', '.join(host_names())}.")
        project = await state.project_for(uri)
        # A new file here would hide the settings of one further up.
        path = project.settings.path or os.path.join(project.environment.cwd, SETTINGS_FILE)
        texts = (each.lines.text for each in state.buffers.values() if each.key == file_key(path))
        try:
            store_host(path, host, next(texts, None))
        except OSError as error:
            name = project.environment.shorten(path)
            raise JsonRpcInvalidParams(f"{name} was not changed: {error.strerror}.") from None
        state.refresh(drop_cache=True)
        return await _hosts(state, uri)

    @server.command("slash.refresh")
    async def refresh_command(argument: Json) -> Json:
        state.refresh(drop_cache=True)
        return await _listing(state, argument)

    @server.command("slash.move")
    async def move_command(argument: Json) -> Json:
        await state.configured()
        given = optional(argument, "cwd", str) or ""
        target = to_path(given) or given
        with contextlib.suppress(ValueError):  # No user has such a name.
            target = os.path.expanduser(target)
        cwd = os.path.abspath(os.path.join(state.indexer_for(None).environment.cwd, target))
        if not given or not os.path.isdir(cwd):
            raise JsonRpcInvalidParams(f"`cwd` must be a directory that exists, not {given!r}.")
        state.move(cwd)
        return await _listing(state, {"all": argument.get("all")})

    @server.command("slash.setFolder")
    async def set_folder_command(argument: Json) -> None:
        folder = to_path(optional(argument, "folder", str) or "")
        if not folder or folder not in state.folders:
            raise JsonRpcInvalidParams("`folder` must be the URI of a workspace folder.")
        state.assign_folder(optional(argument, "uri", str), folder)

    @server.command("slash.open")
    async def open_command(argument: Json) -> None:
        if not (path := optional(argument, "path", str)):
            raise JsonRpcInvalidParams("`path` is required.")
        if state.client.supports("window.show_document.support"):
            request = types.ShowDocumentParams(to_uri(path), take_focus=True)
            await server.window_show_document_async(request)
        else:
            state.client.show(f"The file is {path}", types.MessageType.Info)


async def _hosts(state: State, uri: str | None) -> Json:
    project = await state.project_for(uri)
    hosts = [
        {"name": view.host.name, "agent": view.host.agent, "reason": reason}
        for view, reason in queries.hosts_and_reasons(project, "the editor's settings")
    ]
    return {
        "folder": to_uri(project.environment.cwd),
        "hosts": hosts,
        "applying": [view.host.name for view in await state.views_for(uri)],
        "isOverridden": project.settings.host != project.settings.stored_host,
    }


async def _listing(state: State, argument: Json) -> Json:
    everything = bool(optional(argument, "all", bool))
    views = await state.views_for(optional(argument, "uri", str))
    listing = await asyncio.to_thread(queries.listing, views, include_inactive=everything)
    if optional(argument, "details", bool):
        entries = (entry for _, entry in queries.listed(views, include_inactive=everything))
        details = await asyncio.to_thread(list, map(_details, entries))
        listing["commands"] = [a | b for a, b in zip(listing["commands"], details, strict=True)]
        listing["folder"] = to_uri(views[0].environment.cwd)
    return listing


def _details(entry: Definition) -> Json:
    """Return what a tree of commands shows besides a listing's fields."""
    origin, span = entry.origin, entry.span
    own = entry.name.removeprefix(origin.prefix)
    return {
        "package": origin.package,
        "namespace": own.split(origin.separator)[:-1] if origin.separator else [],
        "line": entry.file.text.count("\n", 0, span.start) if entry.file and span else 0,
        "failure": None if isinstance(entry, Part) else entry.failure,
    }
