"""What Gemini CLI's settings say of skills."""

import os

from slash_lsp.catalog.config_files import read_config, strings, table_at
from slash_lsp.catalog.scan import Scan
from slash_lsp.hosts.gemini import ROOT


def home_of(scan: Scan) -> str:
    return scan.directory_from("GEMINI_CLI_HOME", scan.home)


class SkillSettings:
    def __init__(self, scan: Scan) -> None:
        self._has_skills = True
        self._disabled: set[str] = set()
        for directory in (home_of(scan), scan.cwd):
            path = os.path.join(directory, ROOT, "settings.json")
            skills = table_at(read_config(scan, path, comments=True), "skills")
            self._has_skills = bool(skills.get("enabled", self._has_skills))
            self._disabled.update(name.lower() for name in strings(skills.get("disabled")))

    def why_off(self, skill: str) -> str | None:
        if not self._has_skills:
            return "`skills.enabled` in settings.json switches every skill off."
        is_off = skill.lower() in self._disabled
        return "`skills.disabled` in settings.json switches it off." if is_off else None
