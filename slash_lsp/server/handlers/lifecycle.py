"""Start-up, settings, folders and document synchronisation."""

import asyncio
import os

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from slash_lsp.server.configuration import SECTION
from slash_lsp.server.state import State
from slash_lsp.server.uris import to_path

_CLIENT_CHECK_SECONDS = 2


def register(server: LanguageServer, state: State) -> None:
    @server.feature(types.INITIALIZE)
    def initialize(params: types.InitializeParams) -> None:
        uris = [folder.uri for folder in params.workspace_folders or ()]
        uris = uris or list(filter(None, [params.root_uri]))
        # Beside a URI that names no local folder, `rootPath` is only the client's guess.
        state.folders = list(filter(None, map(to_path, uris) if uris else [params.root_path]))
        state.client.name = params.client_info.name if params.client_info else ""
        state.configuration.set_initial(params.initialization_options)
        state.client.spawn(_close_with_loop(state))
        if params.process_id and _is_running(params.process_id):
            state.client.spawn(_exit_with(params.process_id, state))

    @server.feature(types.INITIALIZED)
    def initialized(params: types.InitializedParams) -> None:
        state.reconfigure()
        if state.client.supports("workspace.did_change_configuration.dynamic_registration"):
            method = types.WORKSPACE_DID_CHANGE_CONFIGURATION
            registration = types.Registration(method, method, {"section": SECTION})
            server.client_register_capability(types.RegistrationParams([registration]))

    @server.feature(types.WORKSPACE_DID_CHANGE_CONFIGURATION)
    def configuration_changed(params: types.DidChangeConfigurationParams) -> None:
        state.configuration.set_pushed(params.settings)
        state.reconfigure()

    @server.feature(types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS)
    def folders_changed(params: types.DidChangeWorkspaceFoldersParams) -> None:
        removed = {to_path(folder.uri) for folder in params.event.removed}
        kept = [folder for folder in state.folders if folder not in removed]
        added = (to_path(folder.uri) for folder in params.event.added)
        state.set_folders(list(dict.fromkeys((*kept, *filter(None, added)))))
        state.reconfigure()

    @server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
    def files_changed(params: types.DidChangeWatchedFilesParams) -> None:
        """Handle file events.

        None are registered, but a client may send them, as for a network drive.
        """
        state.refresh(drop_cache=False)

    @server.feature(types.TEXT_DOCUMENT_DID_OPEN)
    def opened(params: types.DidOpenTextDocumentParams) -> None:
        state.open(params.text_document)

    @server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
    def changed(params: types.DidChangeTextDocumentParams) -> None:
        if buffer := state.buffers.get(params.text_document.uri):
            state.update(
                buffer.changed(params.text_document.version, params.content_changes), is_draft=True
            )

    @server.feature(types.TEXT_DOCUMENT_DID_SAVE)
    def saved(params: types.DidSaveTextDocumentParams) -> None:
        if buffer := state.buffers.get(params.text_document.uri):
            state.update(buffer.changed(buffer.version, ()), is_draft=False)

    @server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def closed(params: types.DidCloseTextDocumentParams) -> None:
        state.close_document(params.text_document.uri)


def _is_running(process: int) -> bool:
    """Whether a process is running. Always false on Windows, where signal 0 would interrupt it."""
    if os.name != "posix" or process <= 0:
        return False
    try:
        os.kill(process, 0)
    except ProcessLookupError:
        return False
    except PermissionError:
        pass
    return True


async def _close_with_loop(state: State) -> None:
    """Close the state when the loop cancels its tasks.

    The loop then runs on without threads, so no scan may start.
    """
    try:
        await asyncio.Event().wait()
    finally:
        state.close()


async def _exit_with(process: int, state: State) -> None:
    """Exit when the client's process does, even if another process holds our input open."""
    while _is_running(process):
        await asyncio.sleep(_CLIENT_CHECK_SECONDS)
    state.close()
    os._exit(1)  # A normal exit would wait for the thread that is reading that input.
