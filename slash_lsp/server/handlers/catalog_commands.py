"""The commands about the catalog."""

import asyncio
import contextlib
import os
from typing import NamedTuple

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams
from pygls.lsp.server import LanguageServer

from slash_lsp.catalog.files import file_key
from slash_lsp.catalog.parts import Definition
from slash_lsp.catalog.scan import is_within, lineage
from slash_lsp.hosts import host_names
from slash_lsp.pipeline.records import describe, to_json
from slash_lsp.pipeline.verdict import verdict_on
from slash_lsp.project import queries
from slash_lsp.project.hosts_for import hosts_for
from slash_lsp.project.project import Project
from slash_lsp.project.settings import SETTINGS_FILE
from slash_lsp.project.view import HostView
from slash_lsp.server.protocol import Json, optional
from slash_lsp.server.state import State
from slash_lsp.server.uris import to_path, to_uri

Listed = list[tuple[HostView, Definition]]


class _Place(NamedTuple):
    """A package, a folder of loose skills or a nested project."""

    kind: str
    name: str
    directory: str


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
    everything, has_details, has_packages = (
        bool(optional(argument, name, bool)) for name in ("all", "details", "packages")
    )
    uri = optional(argument, "uri", str)
    project = await state.project_for(uri)
    views = hosts_for(project) if has_packages else await state.views_for(uri)

    def rows(listed: Listed) -> list[Json]:
        return [
            to_json(describe(view.router, each)) | (_details(view, each) if has_details else {})
            for view, each in listed
        ]

    def answer() -> Json:
        listing: Json = {
            "host": views[0].host.name,
            "commands": rows(queries.listed(views, include_inactive=everything)),
            "warnings": queries.warnings(views),
        }
        if has_details:
            listing["folder"] = to_uri(views[0].environment.cwd)
        if has_packages:
            listing["packages"] = [
                place._asdict() | {"commands": rows(listed)}
                for place, listed in _places(project, include_inactive=everything).items()
            ]
        return listing

    return await asyncio.to_thread(answer)


def _places(project: Project, *, include_inactive: bool) -> dict[_Place, Listed]:
    """Return what a project holds besides its own listing. A package's hosts share one place."""
    places: dict[_Place, Listed] = {}

    def add(kind: str, name: str | None, directory: str, row: tuple[HostView, Definition]) -> None:
        shown = os.path.relpath(directory, project.environment.cwd).replace(os.sep, "/")
        fallback = os.path.basename(directory) if shown == "." else shown
        places.setdefault(_Place(kind, name or fallback, shown), []).append(row)

    for view in (view for view in project.views if view.package and not view.is_peer):
        # A marketplace's view holds several plugins, and its file may declare some of their hooks.
        directories: dict[str | None, str] = {}
        for _, each in queries.listed([view], include_inactive=include_inactive):
            if each.origin.is_published:
                name = each.origin.package
                roots = (path for path in lineage(each.path or "") if path in view.catalog.packages)
                # The folder that holds a skill at the root lies outside the project.
                root = max(next(roots, view.package or ""), project.environment.cwd, key=len)
                directory = directories.setdefault(name, root)
                add("package" if name else "skills", name, directory, (view, each))
    for directory, nested in project.nested.items():
        for view, each in queries.listed(hosts_for(nested), include_inactive=include_inactive):
            if each.path and is_within(each.path, directory):
                add("project", None, directory, (view, each))
    return places


def _details(view: HostView, entry: Definition) -> Json:
    """Return what a tree of commands shows besides a listing's fields."""
    origin, span = entry.origin, entry.span
    own = entry.name.removeprefix(origin.prefix)
    *namespace, last = own.split(origin.separator) if origin.separator else [own]
    label = last if namespace else entry.name.removeprefix(f"{origin.package or ''}:")
    return {
        "package": origin.package,
        "namespace": namespace,
        "label": view.host.route.spelling(entry) if label == entry.name else label,
        "line": entry.file.text.count("\n", 0, span.start) if entry.file and span else 0,
        "failure": verdict_on(view.router, entry).failure,
    }
