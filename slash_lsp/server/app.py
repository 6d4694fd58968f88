"""Putting the server together, and running it."""

import importlib
import logging
import os
import pkgutil

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from slash_lsp.base.version import __version__
from slash_lsp.server import handlers
from slash_lsp.server.protocol import Protocol, QuietServer, converter
from slash_lsp.server.state import State


def create_server(overrides: dict[str, object]) -> LanguageServer:
    sync = types.TextDocumentSyncKind.Incremental
    server = QuietServer(
        "slash-lsp", __version__, sync, protocol_cls=Protocol, converter_factory=converter
    )
    state = State(server, overrides)
    for module in pkgutil.iter_modules(handlers.__path__, f"{handlers.__name__}."):
        importlib.import_module(module.name).register(server, state)
    return server


def serve(overrides: dict[str, object]) -> int:
    """Serve until the client leaves."""
    if os.environ.get("SLASH_LSP_DEBUG"):
        logging.basicConfig(level=logging.INFO)
    else:
        logging.disable()
    server = create_server(overrides)
    server.start_io()
    assert isinstance(server.protocol, Protocol)
    return 0 if server.protocol.is_shut_down else 1
