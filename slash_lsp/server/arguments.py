"""Reading the object that a `slash.*` command is given."""

from typing import Any

from pygls.exceptions import JsonRpcInvalidParams

Json = dict[str, Any]


def optional(argument: Json, key: str, kind: type) -> Any:
    value = argument.get(key)
    if value is not None and not isinstance(value, kind):
        raise JsonRpcInvalidParams(f"`{key}` must be a {'string' if kind is str else 'boolean'}.")
    return value
