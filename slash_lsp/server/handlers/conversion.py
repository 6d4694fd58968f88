"""`slash.convert`, which converts one file for another host."""

import asyncio

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams
from pygls.lsp.server import LanguageServer

from slash_lsp.base.text import one_line
from slash_lsp.catalog.files import file_key
from slash_lsp.hosts import get_host, host_names
from slash_lsp.server.protocol import Json, optional
from slash_lsp.server.state import State
from slash_lsp.server.uris import to_path, to_uri

_MOST_LOSSES = 5


def register(server: LanguageServer, state: State) -> None:
    @server.command("slash.convert")
    async def convert_command(argument: Json) -> Json:
        from slash_lsp.conversion.delivery import convert_file  # It imports every rule.

        uri, name = optional(argument, "uri", str), argument.get("to")
        if not (path := to_path(uri or "")) or name not in host_names():
            hosts = ", ".join(host_names())
            raise JsonRpcInvalidParams(f"`uri` must be a file's, and `to` one of {hosts}.")
        project, host = await state.project_for(uri), get_host(name)
        if not (results := await asyncio.to_thread(convert_file, project, file_key(path), host)):
            raise JsonRpcInvalidParams("This file is no command or skill.")
        state.refresh(drop_cache=False)
        for result in results:
            outcome = f"{result.typed} in {host.agent} is {result.verdict}."
            outcome = outcome if result.target else f"{result.entry.name} was not converted."
            losses = list(dict.fromkeys(loss.message for loss in result.losses))
            more = [f"And {len(losses) - _MOST_LOSSES} more."] * (len(losses) > _MOST_LOSSES)
            kind = (
                types.MessageType.Info if result.verdict == "exact" else types.MessageType.Warning
            )
            state.client.show(one_line(" ".join((outcome, *losses[:_MOST_LOSSES], *more))), kind)
        written = next((result.target for result in results if result.copies), None)
        if written and state.client.supports("window.show_document.support"):
            request = types.ShowDocumentParams(to_uri(written), take_focus=True)
            await server.window_show_document_async(request)
        return {"results": [result.to_json() for result in results]}
