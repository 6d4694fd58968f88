"""The settings of VS Code that say where Copilot looks."""

import os
import re
import sys
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from slash_lsp.catalog.config_files import read_config
from slash_lsp.catalog.scan import Scan

DEBUG_LOG = "github.copilot.chat.agentDebugLog.fileLogging.enabled"
_PATTERN = r"[*?\[\]{}]"
_NOT_FOR_SKILLS = r"^(?:[A-Za-z]:|/|~(?!/))|\\"


class Location(NamedTuple):
    level: str
    path: str
    is_default: bool


class ChatSettings:
    def __init__(self, scan: Scan) -> None:
        self._scan = scan
        self.profile = os.path.join(_user_data(scan), "Code", "User")
        folders = (self.profile, os.path.join(scan.cwd, ".vscode"))
        paths = (os.path.join(folder, "settings.json") for folder in folders)
        self._layers = [read_config(scan, path, comments=True) for path in paths]

    def is_on(self, key: str, *, default: bool) -> bool:
        return bool(next((one[key] for one in reversed(self._layers) if key in one), default))

    def locations(
        self, key: str, defaults: Sequence[str], *, may_be_absolute: bool = False
    ) -> Iterator[Location]:
        """Yield the default folders that a setting leaves on, and then those that it adds."""
        switches = dict.fromkeys(defaults, "true")
        for layer in self._layers:
            if isinstance(table := layer.get(key), dict):
                switches |= {path.strip(): str(on).strip().lower() for path, on in table.items()}
        for path, switch in switches.items():
            is_default = path in defaults
            is_on = switch != "false" if is_default else switch == "true"
            is_refused = not may_be_absolute and re.search(_NOT_FOR_SKILLS, path)
            if not path or not is_on or is_refused or re.search(_PATTERN, path):
                continue
            if path.startswith("~/"):
                yield Location("user", self._scan.configured_path(path), is_default)
                continue
            for root in self._roots[: 1 if os.path.isabs(path) else None]:
                yield Location("project", os.path.normpath(os.path.join(root, path)), is_default)

    @cached_property
    def _roots(self) -> list[str]:
        """The open folder, and with a setting those above it in its repository."""
        scan = self._scan
        if self.is_on("chat.useCustomizationsInParentRepositories", default=False):
            root = scan.repository_root(scan.cwd)
            above = list(scan.upwards(root)) if root else []
            if above and scan.home not in above:
                return above
        return [scan.cwd]


def _user_data(scan: Scan) -> str:
    if sys.platform == "win32":
        return scan.directory_from("APPDATA", os.path.join(scan.home, "AppData", "Roaming"))
    if sys.platform == "darwin":
        return os.path.join(scan.home, "Library", "Application Support")
    return scan.directory_from("XDG_CONFIG_HOME", os.path.join(scan.home, ".config"))
