"""A one-time offer to switch a project to the agent that it appears to use."""

import os

from lsprotocol import types

from slash_lsp.project.detect import advice, likelier_host, write_settings
from slash_lsp.project.settings import SETTINGS_FILE
from slash_lsp.project.view import HostView
from slash_lsp.server.client import Client


async def offer_host(client: Client, view: HostView) -> None:
    # A settings file with a fault may name a host already, and has a diagnostic of its own.
    is_settled = view.settings.host or view.settings.path in view.catalog.problems
    host = None if is_settled else likelier_host(view.environment, view.host)
    if not host or not client.is_new(f"offer {host.name}"):
        return
    message = f'{advice(host, view.host)} To switch, put host = "{host.name}" in {SETTINGS_FILE}.'
    if not client.supports("window.show_message"):
        client.show(message, types.MessageType.Info)
        return
    button = types.MessageActionItem(f"Use {host.agent}")
    request = types.ShowMessageRequestParams(types.MessageType.Info, message, [button])
    if await client.server.window_show_message_request_async(request):
        path = view.settings.path or os.path.join(view.environment.cwd, SETTINGS_FILE)
        try:
            write_settings(path, host.name)
        except OSError as error:
            client.show(f"{path} could not be written: {error.strerror}.", types.MessageType.Error)
