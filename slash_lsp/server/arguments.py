"""Reading the object that a `slash.*` command is given."""

from typing import Any

from pygls.exceptions import JsonRpcInternalError, JsonRpcInvalidParams

from slash_lsp.server.state import State
from slash_lsp.snapshot import Snapshot

Json = dict[str, Any]


async def settled(state: State, uri: str | None) -> Snapshot:
    if not (snapshot := await state.snapshot_for(uri)):
        raise JsonRpcInternalError("The project could not be indexed. See the server's log.")
    return snapshot


def optional(argument: Json, key: str, kind: type) -> Any:
    value = argument.get(key)
    if value is not None and not isinstance(value, kind):
        raise JsonRpcInvalidParams(f"`{key}` must be a {'string' if kind is str else 'boolean'}.")
    return value
