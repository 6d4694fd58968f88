"""The settings that come from the editor."""

from collections.abc import Mapping, Sequence
from typing import Any

from lsprotocol import types

from slash_lsp.catalog.scan import is_within
from slash_lsp.project.settings import SETTINGS, validate
from slash_lsp.server.client import Client
from slash_lsp.server.uris import to_uri

SECTION = "slash"


class Configuration:
    """The editor's settings, weakest first: `initializationOptions`, the `slash` section, flags."""

    def __init__(self, client: Client, flags: Mapping[str, Any]) -> None:
        self._client = client
        self._flags = dict(flags)
        self._initial: dict[str, Any] = {}
        self._shared: dict[str, Any] = {}
        self._by_folder: dict[str, dict[str, Any]] = {}

    def set_initial(self, options: object) -> None:
        self._initial = self._usable(options)

    def set_pushed(self, settings: object) -> None:
        """Apply pushed settings, if they are ours.

        Some editors push every server's settings, or none.
        """
        if isinstance(settings, dict) and any(key in settings for key in (SECTION, *SETTINGS)):
            self._shared = self._usable(settings)

    async def pull(self, folders: Sequence[str]) -> None:
        scopes = [None, *map(to_uri, folders)]
        items = [types.ConfigurationItem(scope_uri=scope, section=SECTION) for scope in scopes]
        request = self._client.server.workspace_configuration_async(
            types.ConfigurationParams(items)
        )
        shared, *specific = await request or [None]
        self._shared = self._usable(shared) if shared is not None else self._shared
        self._by_folder = {
            folder: self._usable(section)
            for folder, section in zip(folders, specific, strict=False)
            if section is not None
        }

    def overrides(self, cwd: str) -> dict[str, Any]:
        folder = max(
            (name for name in self._by_folder if is_within(cwd, name)), key=len, default=""
        )
        return self._initial | self._by_folder.get(folder, self._shared) | self._flags

    def _usable(self, given: object) -> dict[str, Any]:
        if isinstance(given, dict) and isinstance(given.get(SECTION), dict):
            given = given[SECTION]
        usable, complaints = validate(given if isinstance(given, dict) else {})
        for _, complaint in complaints:
            self._client.warn_once(f"slash-lsp settings: {complaint}")
        return usable
