"""The commands that show the listing of skills."""

import asyncio

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams
from pygls.lsp.server import LanguageServer

from slash_lsp.catalog.files import file_key
from slash_lsp.features.context import Context, contexts, report
from slash_lsp.server.protocol import Json, optional
from slash_lsp.server.state import State
from slash_lsp.server.uris import to_path


def register(server: LanguageServer, state: State) -> None:
    @server.command("slash.context")
    async def context_command(argument: Json) -> Json:
        found = await _contexts(state, argument)
        return await asyncio.to_thread(lambda: found[0].to_json() | {"report": report(found)})

    @server.command("slash.showContext")
    async def show_context_command(argument: Json) -> None:
        """Show the summary as a message, for editors without a slash-lsp plugin."""
        summary = (await _contexts(state, argument))[0].summary()
        state.client.show("\n".join(summary), types.MessageType.Info)


async def _contexts(state: State, argument: Json) -> list[Context]:
    uri, model = (optional(argument, name, str) for name in ("uri", "model"))
    views, path = await state.views_for(uri), to_path(uri or "")
    if found := await asyncio.to_thread(contexts, views, path and file_key(path), model):
        return found
    raise JsonRpcInvalidParams(f"{views[0].host.agent} lists no skills to the model.")
