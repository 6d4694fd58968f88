"""`slash.new`, which creates a command or a skill."""

import asyncio

from pygls.exceptions import JsonRpcInvalidParams
from pygls.lsp.server import LanguageServer

from slash_lsp.base.problems import InputError
from slash_lsp.hosts import host_names
from slash_lsp.server.protocol import Json, optional
from slash_lsp.server.state import State
from slash_lsp.server.uris import to_uri


def register(server: LanguageServer, state: State) -> None:
    @server.command("slash.new")
    async def new_command(argument: Json) -> Json:
        from slash_lsp.edits.creating import UndecidedHostError, create

        name, host, uri = (optional(argument, key, str) for key in ("name", "host", "uri"))
        if argument.get("kind") not in ("command", "skill") or name is None:
            raise JsonRpcInvalidParams("`name` is required, and `kind` must be command or skill.")
        if host not in (None, *host_names()):
            raise JsonRpcInvalidParams(f"`host` must be one of {', '.join(host_names())}.")
        project = await state.project_for(uri)
        try:
            created = await asyncio.to_thread(create, project, argument["kind"], name, host)
        except UndecidedHostError as error:
            hosts = [{"name": each.name, "agent": each.agent} for each in error.hosts]
            return {"uri": None, "typed": None, "hosts": hosts}
        except InputError as error:
            raise JsonRpcInvalidParams(error.message) from None
        state.refresh(drop_cache=False)
        hosts = [{"name": created.host.name, "agent": created.host.agent}]
        return {"uri": to_uri(created.path), "typed": created.typed, "hosts": hosts}
