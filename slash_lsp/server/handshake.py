"""Answering `initialize` before lsprotocol is imported, which takes most of the start.

pygls still gets the request, and its own answer is dropped. A test holds the two equal.
"""

import io
import json
import re
from typing import Any, BinaryIO, NamedTuple, cast

from slash_lsp.base.version import __version__

_ENCODINGS = ("utf-8", "utf-16", "utf-32")
_COMMANDS = "applyEdit list refresh move setFolder open expand expandInPlace preview replay"
_UNRESOLVED = {"resolveProvider": False}
_FIXED_CAPABILITIES = {
    "completionProvider": {"triggerCharacters": list("/ ${#@"), "resolveProvider": True},
    "hoverProvider": True,
    "signatureHelpProvider": {"triggerCharacters": [" "]},
    "definitionProvider": True,
    "referencesProvider": True,
    "codeActionProvider": {"codeActionKinds": ["quickfix", "refactor.rewrite"]},
    "codeLensProvider": _UNRESOLVED,
    "documentLinkProvider": _UNRESOLVED,
    "workspaceSymbolProvider": _UNRESOLVED,
    "inlayHintProvider": _UNRESOLVED,
    "executeCommandProvider": {"commands": [f"slash.{name}" for name in _COMMANDS.split()]},
    "semanticTokensProvider": {
        "legend": {"tokenTypes": ["property", "parameter", "function"], "tokenModifiers": []},
        "full": True,
    },
}


class Streams(NamedTuple):
    incoming: BinaryIO
    outgoing: BinaryIO

    @property
    def is_initialize_answered(self) -> bool:
        return isinstance(self.outgoing, _WithoutReply)


def answer_initialize(streams: Streams) -> Streams:
    """Answer the first message if it is a plain `initialize`, and return the streams for pygls."""
    head = streams.incoming.readline()
    length = re.fullmatch(rb"Content-Length: (\d{1,7})\r\n", head)
    while length and not head.endswith(b"\r\n\r\n") and (line := streams.incoming.readline()):
        head += line
    body = streams.incoming.read(int(length[1])) if length else b""
    incoming = cast("BinaryIO", _Replay(head + body, streams.incoming))
    try:
        request = json.loads(body)
        if (request["jsonrpc"], request["method"]) != ("2.0", "initialize"):
            return Streams(incoming, streams.outgoing)
        reply = {"id": request["id"], "result": _result(request["params"]["capabilities"])}
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return Streams(incoming, streams.outgoing)  # pygls says what is wrong with it.
    streams.outgoing.write(_framed(reply))
    streams.outgoing.flush()
    return Streams(incoming, cast("BinaryIO", _WithoutReply(reply["id"], streams.outgoing)))


def _result(client: dict[str, Any]) -> dict[str, Any]:
    def supports(path: str) -> Any:
        *sections, name = path.split(".")
        table = client
        for section in sections:
            table = table.get(section) or {}
        return table.get(name)

    offered = (name for name in supports("general.positionEncodings") or () if name in _ENCODINGS)
    hooks = ("willSave", "willSaveWaitUntil")
    unused = (
        name for name in hooks if supports(f"textDocument.synchronization.{name}") is not None
    )
    every_file = {"filters": [{"pattern": {"glob": "**/*"}, "scheme": "file"}]}
    can_move = supports("workspace.fileOperations.willRename")
    can_prepare = supports("textDocument.rename.prepareSupport")
    capabilities = {
        **_FIXED_CAPABILITIES,
        "positionEncoding": next(offered, "utf-16"),
        "textDocumentSync": {"openClose": True, "change": 2, "save": True}
        | dict.fromkeys(unused, False),
        "renameProvider": {"prepareProvider": True} if can_prepare else True,
        "workspace": {
            "workspaceFolders": {"supported": True, "changeNotifications": True},
            "fileOperations": {"willRename": every_file} if can_move else {},
        },
    }
    return {
        "capabilities": capabilities,
        "serverInfo": {"name": "slash-lsp", "version": __version__},
    }


def _framed(message: dict[str, Any]) -> bytes:
    body = json.dumps({"jsonrpc": "2.0", **message}).encode()
    return b"Content-Length: %d\r\n\r\n%s" % (len(body), body)


class _Replay:
    """A stream that first gives back the whole lines and body that were read from it."""

    def __init__(self, taken: bytes, rest: BinaryIO) -> None:
        self._taken, self._rest = io.BytesIO(taken), rest

    def readline(self) -> bytes:
        return self._taken.readline() or self._rest.readline()

    def read(self, size: int) -> bytes:
        return self._taken.read(size) or self._rest.read(size)


class _WithoutReply:
    """A stream, written a message at a time, that drops the second answer to one request."""

    def __init__(self, request_id: object, stream: BinaryIO) -> None:
        self._pending, self._stream = [request_id], stream
        self.flush, self.close = stream.flush, stream.close

    def write(self, data: bytes) -> None:
        message = json.loads(data.partition(b"\r\n\r\n")[2]) if self._pending else {}
        if "method" not in message and message.get("id") in self._pending:
            self._pending.clear()
            shown = {"type": 1, "message": f"slash-lsp: {message.get('error', {}).get('message')}"}
            warning = {"method": "window/showMessage", "params": shown}
            data = _framed(warning) if "error" in message else b""
        self._stream.write(data)
