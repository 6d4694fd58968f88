"""What Claude Code's own settings say about commands."""

import os
import re
from fnmatch import fnmatchcase
from itertools import islice
from typing import Any, TypeVar

from slash_lsp.base.globs import matches_globs
from slash_lsp.base.problems import Problem, quoted
from slash_lsp.base.text import Span
from slash_lsp.catalog.config_files import json_location, read_config, strings, table_at
from slash_lsp.catalog.entries import Entry
from slash_lsp.catalog.scan import Scan, is_within
from slash_lsp.hosts.claude import AGENT, ROOT
from slash_lsp.hosts.claude.hooks import has_broken_guard
from slash_lsp.hosts.claude.settings_shapes import fatal_values

_EDITING_RULES = ("Edit(**)", *(f"Bash({name}:*)" for name in ("touch", "mkdir", "cp", "mv", "rm")))
_Value = TypeVar("_Value")
_MOST_FAULTS = 20
_IGNORED = f"{AGENT} ignores this whole file"


def user_directory(scan: Scan) -> str:
    return scan.directory_from("CLAUDE_CONFIG_DIR", os.path.join(scan.home, ROOT))


def read_settings(scan: Scan) -> list[tuple[str, dict[str, Any]]]:
    """Return the user's settings, then the project's, then the local ones, each with its path."""
    own = (scan.absolute(os.path.join(ROOT, n)) for n in ("settings.json", "settings.local.json"))
    paths = (os.path.join(user_directory(scan), "settings.json"), *own)
    return [(path, _checked(scan, path, read_config(scan, path))) for path in paths]


def granted_beside(scan: Scan, skill: str) -> tuple[str, ...]:
    """Return the rules that apply to a loose skill in a copy of its author's own `.claude`."""
    path = os.path.normpath(os.path.join(skill, "../../../settings.json"))
    unreported = scan.for_another_host()  # The file may well be another program's.
    return granted_rules([read_config(unreported, path)]) if is_within(path, scan.cwd) else ()


def _checked(scan: Scan, path: str, values: dict[str, Any]) -> dict[str, Any]:
    """Return a file's settings, or none if a bad value makes Claude Code skip the file."""
    faults = list(islice(fatal_values(values), _MOST_FAULTS))
    for keys, wanted in faults:
        message = f"{quoted('.'.join(map(str, keys)))} must be {wanted}, so {_IGNORED}."
        span = json_location(scan, path, *keys).key
        scan.report(path, Problem("settings", Span(span.start + 1, span.end - 1), message))
    if faults or (values and has_broken_guard(scan, path, f"{_IGNORED}.")):
        return {}
    return values


def setting(settings: list[dict[str, Any]], key: str, default: _Value) -> _Value:
    """Return a value that is checked on reading. The last file decides."""
    return next((values[key] for values in reversed(settings) if key in values), default)


def denies_skills(settings: list[dict[str, Any]]) -> bool:
    return any("Skill" in strings(table_at(one, "permissions").get("deny")) for one in settings)


def merged(settings: list[dict[str, Any]], key: str) -> dict[str, Any]:
    """Return a table of the settings, in which the last file decides each name."""
    return {name: value for values in settings for name, value in table_at(values, key).items()}


def restrictions(scan: Scan, entry: Entry) -> dict[str, str]:
    """Return the override and the kinds of `Skill(name)` rule that hold a command back."""
    override, rules = {}, {}
    for path, values in read_settings(scan):
        state = table_at(values, "skillOverrides").get(entry.name)
        if state and not entry.origin.package:
            override = {} if state == "on" else {f"`skillOverrides` ({state})": path}
        permissions = table_at(values, "permissions")
        for kind in ("deny", "ask"):
            if any(_covers(rule, entry) for rule in strings(permissions.get(kind))):
                rules[f"A `Skill` rule of `permissions.{kind}`"] = path
    return override | rules


def _covers(rule: str, entry: Entry) -> bool:
    match = re.fullmatch(r"Skill\(/?([^ )]+?)(:\*| .*)?\)", rule)
    glob = match[1] + "*" * (match[2] == ":*") if match else ""
    return any(fnmatchcase(name, glob) for name in (entry.name, *entry.aliases))


def read_denial(scan: Scan, path: str) -> tuple[str, str] | None:
    """Return the `Read` rule of `permissions.deny` that covers a file, and where it stands."""
    for source, values in read_settings(scan):
        for rule in strings(table_at(values, "permissions").get("deny")):
            if not (match := re.fullmatch(r"Read(?:\((//|~/|\./)?(.+)\))?", rule)):
                continue
            roots = {"//": os.path.splitdrive(path)[0] + os.sep, "~/": scan.home}
            root = roots.get(match[1], scan.cwd)
            glob = "/" * (match[1] in roots) + (match[2] or "*")
            if is_within(path, root) and matches_globs(
                (glob,), os.path.relpath(path, root).replace(os.sep, "/")
            ):
                return rule, source
    return None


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
