"""What Claude Code's own settings say about commands."""

import os
from typing import Any

from slash_lsp.catalog.config_files import read_config, strings, table_at
from slash_lsp.catalog.scan import Scan
from slash_lsp.hosts.claude import ROOT

_EDITING_RULES = ("Edit(**)", *(f"Bash({name}:*)" for name in ("touch", "mkdir", "cp", "mv", "rm")))


def read_settings(scan: Scan, user: str) -> list[dict[str, Any]]:
    """Return the user's settings, then the project's, then the local ones."""
    own = (scan.absolute(os.path.join(ROOT, n)) for n in ("settings.json", "settings.local.json"))
    return [read_config(scan, path) for path in (os.path.join(user, "settings.json"), *own)]


def switched_off(settings: list[dict[str, Any]]) -> frozenset[str]:
    """Return the skills and commands that `skillOverrides` turns off. The last file decides."""
    states = {
        name: state
        for values in settings
        for name, state in table_at(values, "skillOverrides").items()
    }
    return frozenset(name for name, state in states.items() if state == "off")


def granted_rules(settings: list[dict[str, Any]]) -> tuple[str, ...]:
    """Return the permission rules that apply to every command, once the project is trusted."""
    rules: list[str] = []
    for permissions in (table_at(values, "permissions") for values in settings):
        rules += strings(permissions.get("allow"))
        rules += (f"Read({path})" for path in strings(permissions.get("additionalDirectories")))
        if permissions.get("defaultMode") in ("bypassPermissions", "auto"):
            rules.append("Bash")
        elif permissions.get("defaultMode") == "acceptEdits":
            rules += _EDITING_RULES
    return tuple(rules)
