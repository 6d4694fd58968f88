"""The offer to switch a project to the agent that it appears to use."""

import os

from lsprotocol import types

from slash_lsp.base.problems import Problem
from slash_lsp.edits.settings import write_settings
from slash_lsp.hosts.base import Host
from slash_lsp.project.detect import advice, likelier_host
from slash_lsp.project.settings import SETTINGS_FILE
from slash_lsp.project.view import HostView
from slash_lsp.server.client import Client, plain


def offered_host(view: HostView) -> Host | None:
    # A settings file with a fault may name a host already, and has a diagnostic of its own.
    if view.settings.host or view.settings.path in view.catalog.problems or view.package:
        return None
    return view.catalog.derived("offer", lambda: likelier_host(view.environment, view.host))


def describe_offer(view: HostView) -> dict[str, str] | None:
    if not (host := offered_host(view)):
        return None
    message = advice(host, view.host, f"The folder {os.path.basename(view.environment.cwd)}")
    return {"host": host.name, "agent": host.agent, "message": message}


def without_guesses(client: Client, main: HostView, problems: list[Problem]) -> list[Problem]:
    """Drop the default host's findings while the editor is showing the offer of another."""
    if not (problems and _shows_offers(client) and offered_host(main)):
        return problems
    return [p for p in problems if p.host != main.host.name or p.code == "discovery-failed"]


async def offer_host(client: Client, view: HostView) -> None:
    offer = None if _shows_offers(client) else describe_offer(view)
    if not offer or not client.is_new(f"offer in {view.environment.cwd}"):
        return
    message = f'{offer["message"]} To switch, put host = "{offer["host"]}" in {SETTINGS_FILE}.'
    if not client.supports("window.show_message"):
        client.show(message, types.MessageType.Info)
        return
    button = types.MessageActionItem(f"Use {offer['agent']}")
    request = types.ShowMessageRequestParams(types.MessageType.Info, plain(message), [button])
    if await client.server.window_show_message_request_async(request):
        path = view.settings.path or os.path.join(view.environment.cwd, SETTINGS_FILE)
        try:
            write_settings(path, offer["host"])
        except OSError as error:
            client.show(f"{path} could not be written: {error.strerror}.", types.MessageType.Error)


def _shows_offers(client: Client) -> bool:
    experimental = client.supports("experimental")
    return isinstance(experimental, dict) and experimental.get("slashHostOffer") is True
