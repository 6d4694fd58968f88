"""What Claude Code's own settings say about commands."""

import os
import re
from fnmatch import fnmatchcase
from typing import Any

from slash_lsp.catalog.config_files import read_config, strings, table_at
from slash_lsp.catalog.entries import Entry
from slash_lsp.catalog.scan import Scan
from slash_lsp.hosts.claude import ROOT

_EDITING_RULES = ("Edit(**)", *(f"Bash({name}:*)" for name in ("touch", "mkdir", "cp", "mv", "rm")))


def _paths(scan: Scan, user: str) -> list[str]:
    own = (scan.absolute(os.path.join(ROOT, n)) for n in ("settings.json", "settings.local.json"))
    return [os.path.join(user, "settings.json"), *own]


def read_settings(scan: Scan, user: str) -> list[dict[str, Any]]:
    """Return the user's settings, then the project's, then the local ones."""
    return [read_config(scan, path) for path in _paths(scan, user)]


def restrictions(scan: Scan, entry: Entry) -> dict[str, str]:
    """Return the override and the kinds of `Skill(name)` rule that hold a command back."""
    user = scan.directory_from("CLAUDE_CONFIG_DIR", os.path.join(scan.home, ROOT))
    override, rules = {}, {}
    for path in _paths(scan, user):
        values = read_config(scan, path)
        if not entry.origin.package and (
            state := table_at(values, "skillOverrides").get(entry.name)
        ):
            override = {} if state == "on" else {f"`skillOverrides` ({state})": path}
        for kind in ("deny", "ask"):
            if any(
                _covers(rule, entry) for rule in strings(table_at(values, "permissions").get(kind))
            ):
                rules[f"A `Skill` rule of `permissions.{kind}`"] = path
    return override | rules


def _covers(rule: str, entry: Entry) -> bool:
    match = re.fullmatch(r"Skill\(/?([^ )]+?)(:\*| .*)?\)", rule)
    glob = match[1] + "*" * (match[2] == ":*") if match else ""
    return any(fnmatchcase(name, glob) for name in (entry.name, *entry.aliases))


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
