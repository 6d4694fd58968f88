"""slash-lsp's own settings: from `.slash-lsp.toml`, under those of the editor or command line."""

import os
from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

from slash_lsp.base.problems import DEFAULT_SEVERITY, SEVERITIES, Problem, Severity, quoted
from slash_lsp.catalog.config_files import key_span, read_config
from slash_lsp.catalog.scan import Scan
from slash_lsp.hosts import host_names

SETTINGS_FILE = ".slash-lsp.toml"
_LEVELS = (*SEVERITIES, "off")
KEYS = ("host", "alsoCheck", "chatPatterns", "severity", "trustScripts")


class Settings(NamedTuple):
    host: str | None = None
    also_check: tuple[str, ...] = ()
    chat_patterns: tuple[str, ...] = ()
    severity: Mapping[str, Severity | Literal["off"]] = {}
    trust_scripts: bool = False
    path: str | None = None
    """The settings file, if there is one."""


def validate(given: Mapping[str, Any]) -> tuple[dict[str, Any], list[tuple[str, str]]]:
    """The usable settings, and a key and a complaint for each of the rest.

    Empty values count as unset, because editors send their defaults along.
    """
    usable = {}
    complaints = []
    for key in KEYS:
        value = given.get(key)
        if value in (None, "", [], {}):
            continue
        if key == "severity" and isinstance(value, dict):
            faults = {code: _severity_fault(code, level) for code, level in value.items()}
            complaints += [(code, fault) for code, fault in faults.items() if fault]
            usable[key] = {code: level for code, level in value.items() if not faults[code]}
        elif expected := _unmet_expectation(key, value):
            complaints.append((key, f"`{key}` is ignored: it must be {expected}."))
        else:
            usable[key] = value
    return usable, complaints


def _unmet_expectation(key: str, value: object) -> str | None:
    hosts = ", ".join(host_names())
    if key == "host":
        return None if value in host_names() else f"one of {hosts}"
    if key == "alsoCheck":
        is_sound = isinstance(value, list) and all(name in host_names() for name in value)
        return None if is_sound else f"a list of hosts from {hosts}"
    if key == "chatPatterns":
        is_sound = isinstance(value, list) and all(isinstance(glob, str) for glob in value)
        return None if is_sound else "a list of globs"
    if key == "trustScripts":
        return None if isinstance(value, bool) else "true or false"
    return "a table of codes and severities"


def _severity_fault(code: str, level: object) -> str | None:
    if code not in DEFAULT_SEVERITY:
        return f"The severity of {quoted(code)} is ignored: there is no such code."
    if level not in _LEVELS:
        return f"The severity of `{code}` is ignored: it must be one of {', '.join(_LEVELS)}."
    return None


def load_settings(scan: Scan, overrides: Mapping[str, Any]) -> Settings:
    """`overrides` have been through `validate`."""
    directories = scan.upwards(scan.repository_root(scan.cwd) or scan.cwd)
    paths = (os.path.join(directory, SETTINGS_FILE) for directory in directories)
    path = next((path for path in paths if scan.read(path)), None)
    stored = _read_file(scan, path) if path else {}
    merged = stored | dict(overrides)
    return Settings(
        host=merged.get("host"),
        also_check=tuple(dict.fromkeys(merged.get("alsoCheck", ()))),
        chat_patterns=tuple(merged.get("chatPatterns", ())),
        severity=stored.get("severity", {}) | overrides.get("severity", {}),
        trust_scripts=overrides.get("trustScripts", False),
        path=path,
    )


def _read_file(scan: Scan, path: str) -> dict[str, Any]:
    table = read_config(scan, path)
    usable, complaints = validate(table)
    if usable.pop("trustScripts", False):
        message = "A project cannot trust its own scripts. Pass --trust, or set it in your editor."
        complaints.append(("trustScripts", message))
    known = ", ".join(KEYS[:-1])
    for key in table:
        if key not in KEYS:
            complaints.append((key, f"{quoted(key)} is ignored: the settings are {known}."))
    for key, message in complaints:
        scan.report(path, Problem("settings", key_span(scan, path, key), message))
    return usable
