"""Workarounds for pygls, through its public hooks, so that every request gets a clear answer."""

import functools
import inspect
import logging
import sys
from collections.abc import Callable
from enum import EnumMeta
from typing import Any

from cattrs import Converter
from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcInternalError, JsonRpcInvalidParams
from pygls.lsp.server import LanguageServer
from pygls.protocol import (
    JsonRPCNotification,
    JsonRPCRequestMessage,
    LanguageServerProtocol,
    default_converter,
    lsp_method,
)

_REFUSE, _DROP = "$/slash/refuse", "$/slash/drop"
Json = dict[str, Any]


def optional(argument: Json, key: str, kind: type) -> Any:
    """Return a field of the object that a `slash.*` command is given, or None."""
    value = argument.get(key)
    if value is not None and not isinstance(value, kind):
        raise JsonRpcInvalidParams(f"`{key}` must be a {'string' if kind is str else 'boolean'}.")
    return value


def _guarded(handler: Callable[..., Any]) -> Callable[..., Any]:
    """Turn a request's exception into a short error. pygls would send the user the traceback."""

    @functools.wraps(handler)
    async def run(*args: object) -> object:
        try:
            return await handler(*args)
        except JsonRpcException:
            raise
        except Exception as error:
            logging.getLogger(__name__).exception("%s failed", handler.__name__)
            raise JsonRpcInternalError(internal_error(error)) from None

    return run if inspect.iscoroutinefunction(handler) else handler


def internal_error(error: BaseException) -> str:
    return f"slash-lsp hit a bug: {error!r}. Set SLASH_LSP_DEBUG=1 to log where."


@functools.cache
def converter() -> Converter:
    """Return pygls' converter, changed to keep the enum values of a newer protocol as they are."""

    def member_or_value(value: object, kind: Any) -> object:
        return next((member for member in kind if member.value == value), value)

    made: Converter = default_converter()  # type: ignore[no-untyped-call]
    for kind in vars(types).values():
        if isinstance(kind, EnumMeta):
            made.register_structure_hook(kind, member_or_value)
    return made


class QuietServer(LanguageServer):
    def feature(self, feature_name: str, options: Any = None) -> Callable[[Any], Any]:
        register = super().feature(feature_name, options)
        return lambda handler: register(_guarded(handler))

    def report_server_error(self, error: Exception, source: Any) -> None:
        """Log an error to the client. pygls would open a dialog for each malformed message."""
        self.window_log_message(types.LogMessageParams(types.MessageType.Error, str(error)))


class Protocol(LanguageServerProtocol):
    is_initialized = False
    is_shut_down = False

    def structure_message(self, data: dict[str, Any]) -> Any:
        """Parse a message, and answer an invalid request with an error.

        pygls would drop it, and the client would wait for ever.
        """
        is_notification = "jsonrpc" in data and "method" in data and "id" not in data
        if is_notification and not self.is_initialized and data["method"] != types.EXIT:
            return JsonRPCNotification(method=_DROP, jsonrpc="2.0", params=None)
        if "jsonrpc" not in data or "id" not in data or "method" not in data:
            try:
                return super().structure_message(data)
            except JsonRpcException:
                return data  # This sees every object, and one inside a request may look like this.
        method, codes = data["method"], types.ErrorCodes
        if self.is_shut_down:
            refusal = (codes.InvalidRequest, "The server has been shut down.")
        elif not self.is_initialized and method != types.INITIALIZE:
            refusal = (codes.ServerNotInitialized, "Send `initialize` first.")
        elif not isinstance(method, str) or not self._handles(method):
            refusal = (codes.MethodNotFound, f"There is no method {method!r}.")
        else:
            try:
                message = super().structure_message(data)
            except JsonRpcException:
                refusal = (codes.InvalidParams, f"The parameters of {method} are invalid.")
            else:
                self.is_initialized = True
                return message
        return JsonRPCRequestMessage(id=data["id"], method=_REFUSE, jsonrpc="2.0", params=refusal)

    def _handles(self, method: str) -> bool:
        return method in self.fm.features or method in self.fm.builtin_features

    @lsp_method(_DROP)
    def drop(self, *args: object) -> None:
        """Stand in for a notification that came before `initialize`, as the protocol asks."""

    @lsp_method(_REFUSE)
    def refuse(self, refusal: tuple[int, str]) -> None:
        raise JsonRpcException(refusal[1], int(refusal[0]))

    @lsp_method(types.WORKSPACE_EXECUTE_COMMAND)
    async def lsp_workspace__execute_command(self, params: types.ExecuteCommandParams) -> Any:  # type: ignore[override]
        """Run a command. Unlike pygls' own version, this passes a cancellation on to it."""
        if params.command not in self.fm.commands:
            raise JsonRpcInvalidParams(f"There is no command {params.command!r}.")
        argument, *others = params.arguments or [None]
        if others or not isinstance(argument, dict | None):
            raise JsonRpcInvalidParams(f"{params.command} takes one object as its argument.")
        return await _guarded(self.fm.commands[params.command])(argument or {})

    @lsp_method(types.SHUTDOWN)
    def lsp_shutdown(self, *args: object) -> None:  # type: ignore[override]
        """Mark the server as shut down. After pygls' own version, requests get no answer at all."""
        self.is_shut_down = True

    @lsp_method(types.EXIT)
    def lsp_exit(self, *args: object) -> None:  # type: ignore[override]
        sys.exit()

    # pygls' copy of each document would go unused: it splits lines at U+2028 and form feeds.
    # Its handlers are also generators, each call of which leaves a future behind for good.
    @lsp_method(types.TEXT_DOCUMENT_DID_OPEN)
    def lsp_text_document__did_open(self, params: Any) -> None:
        self.fm.features[types.TEXT_DOCUMENT_DID_OPEN](params)

    @lsp_method(types.TEXT_DOCUMENT_DID_CHANGE)
    def lsp_text_document__did_change(self, params: Any) -> None:
        self.fm.features[types.TEXT_DOCUMENT_DID_CHANGE](params)

    @lsp_method(types.TEXT_DOCUMENT_DID_CLOSE)
    def lsp_text_document__did_close(self, params: Any) -> None:
        self.fm.features[types.TEXT_DOCUMENT_DID_CLOSE](params)
