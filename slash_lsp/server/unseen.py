"""Files that an editor may hold, with unsaved text, without having opened them on the server."""

import asyncio
import contextlib
import os
import re
import uuid
from collections.abc import AsyncIterator, Iterable
from typing import Literal

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from slash_lsp.server.client import Client

Guard = Literal["checked", "blind", "unknown"]
"""Whether the editor keeps edits off unseen text, is known not to, or has not said."""

# Unless a plugin of ours checks, these apply an edit to whatever their buffer holds.
_BLIND_EDITORS = ("helix", "Neovim", "Eglot", "emacs", "vim-lsp", "Zed", "Sublime Text LSP")
_ANSWER_SECONDS = 5


def is_always_attached(name: str) -> bool:
    """Whether every editor opens such a file on the server, so that a closed one is as on disk."""
    return name.endswith((".md", ".toml"))


def guard_of(client: Client, *, is_rename: bool) -> Guard:
    """The plugins check a rename's edit. That of a move is applied by some file explorer."""
    experimental = client.supports("experimental")
    if is_rename and isinstance(experimental, dict) and experimental.get("slashChecksBuffers"):
        return "checked"
    return "blind" if client.name in _BLIND_EDITORS else "unknown"


@contextlib.asynccontextmanager
async def attached(client: Client, paths: Iterable[str]) -> AsyncIterator[bool]:
    """Have the editor open those of the files that it holds. Yields whether it agreed.

    Changes are not asked for: where selectors overlap, VS Code sends each change twice.
    """
    selectors = [{"documentSelector": [{"scheme": "file", "pattern": _glob(p)}]} for p in paths]
    if not selectors or not client.supports("text_document.synchronization.dynamic_registration"):
        yield False
        return
    # One each: when a registration that matches several documents ends, VS Code closes too many.
    opens, closes = (
        [types.Registration(str(uuid.uuid4()), method, selector) for selector in selectors]
        for method in (types.TEXT_DOCUMENT_DID_OPEN, types.TEXT_DOCUMENT_DID_CLOSE)
    )
    server = client.server
    try:
        # The first answer can overtake the documents; the second cannot.
        registered = server.client_register_capability(types.RegistrationParams(closes + opens))
        try:
            has_agreed = await _succeeds(asyncio.wrap_future(registered))
        finally:
            ended = server.client_unregister_capability(_ending(opens))
        if has_agreed:
            await _succeeds(asyncio.wrap_future(ended))
        yield has_agreed
    finally:
        server.client_unregister_capability(_ending(closes))


async def _succeeds(request: asyncio.Future[None]) -> bool:
    try:
        await asyncio.wait_for(asyncio.shield(request), _ANSWER_SECONDS)
    except (JsonRpcException, TimeoutError):
        return False
    return True


def _ending(registrations: list[types.Registration]) -> types.UnregistrationParams:
    return types.UnregistrationParams([types.Unregistration(r.id, r.method) for r in registrations])


def _glob(path: str) -> str:
    """Return a glob for one path, however the editor spells its drive. Globs have no escapes."""
    return "**" + re.sub(r"[][{}*?\\]", "?", os.path.splitdrive(path)[1].replace(os.sep, "/"))
