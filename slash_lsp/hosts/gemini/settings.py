"""What Gemini CLI's own settings say about skills."""

import os
from collections.abc import Iterable

from slash_lsp.catalog.config_files import read_config, strings, table_at
from slash_lsp.catalog.scan import Scan
from slash_lsp.hosts.gemini import ROOT


class SkillSettings:
    def __init__(self, scan: Scan, directories: Iterable[str]) -> None:
        """Read the settings of each directory, weakest first."""
        self._is_enabled = True
        self._disabled: set[str] = set()
        for directory in directories:
            path = os.path.join(directory, ROOT, "settings.json")
            skills = table_at(read_config(scan, path, comments=True), "skills")
            self._is_enabled = bool(skills.get("enabled", self._is_enabled))
            self._disabled.update(name.lower() for name in strings(skills.get("disabled")))

    def why_off(self, name: str) -> str | None:
        if not self._is_enabled:
            return "`skills.enabled` in settings.json switches every skill off."
        is_off = name.lower() in self._disabled
        return "`skills.disabled` in settings.json switches it off." if is_off else None
