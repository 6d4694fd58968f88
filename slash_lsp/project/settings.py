"""slash-lsp's own settings. Parsing, validation and the reference page follow from one table."""

import os
from collections.abc import Callable, Mapping
from typing import Any, Literal, NamedTuple

from slash_lsp.base.codes import CODES, SEVERITIES, Severity
from slash_lsp.base.globs import is_glob
from slash_lsp.base.problems import Problem, quoted
from slash_lsp.catalog.config_files import key_span, read_config
from slash_lsp.catalog.links import is_personal
from slash_lsp.catalog.scan import Scan
from slash_lsp.hosts import host_names

SETTINGS_FILE = ".slash-lsp.toml"
_LEVELS = (*SEVERITIES, "off")


class Settings(NamedTuple):
    host: str | None = None
    also_check: tuple[str, ...] = ()
    chat_patterns: tuple[str, ...] = ()
    severity: Mapping[str, Severity | Literal["off"]] = {}
    exclude: tuple[str, ...] = ()
    ignore: Mapping[str, list[str]] = {}
    baseline: str | None = None
    command_dirs: tuple[str, ...] = ()
    trust_scripts: bool = False
    path: str | None = None
    """The settings file, if there is one."""
    bases: Mapping[str, str] = {}
    """For each field that is set, the directory that its paths and globs count from."""
    stored_host: str | None = None
    """The host that the file names, which `host` may override."""
    has_unknown_host: bool = False
    """Whether the file may mean a host that could not be read from it."""


class Setting(NamedTuple):
    key: str
    field: str
    """Its name in `Settings`."""
    default: str
    """As the reference page shows it."""
    meaning: str
    expected: str
    """What a valid value is, for messages."""
    accepts: Callable[[Any], bool]
    item_fault: Callable[[str, Any], str | None] | None = None
    """For a table, why one item is invalid. Tables from several sources are merged."""
    file_refusal: str | None = None
    """Why a project's file may not set it, if so."""


class InvalidSetting(NamedTuple):
    key: str
    message: str


def _is_host(value: object) -> bool:
    return value in host_names()


def _is_text(value: object) -> bool:
    return isinstance(value, str)


def _is_table(value: object) -> bool:
    return isinstance(value, dict)


def _list_of(accepts: Callable[[object], bool]) -> Callable[[object], bool]:
    return lambda value: isinstance(value, list) and all(map(accepts, value))


def _severity_fault(code: str, level: object) -> str | None:
    if code not in CODES:
        return f"The severity of {quoted(code)} is ignored: there is no such code."
    if level not in _LEVELS:
        return f"The severity of `{code}` is ignored: it must be one of {', '.join(_LEVELS)}."
    return None


def _ignore_fault(glob: str, codes: object) -> str | None:
    if not is_glob(glob) or not isinstance(codes, list):
        return f"{quoted(glob)} in `ignore` has no effect: it must be a glob, with a list of codes."
    unknown = (str(code) for code in codes if not isinstance(code, str) or code not in CODES)
    if (code := next(unknown, None)) is not None:
        return f"{quoted(glob)} in `ignore` has no effect: there is no code {quoted(code)}."
    return None


_HOSTS = ", ".join(host_names())
_TABLE = (
    Setting(
        "host",
        "host",
        "[inferred](hosts.md#which-host)",
        "Whose rules apply",
        f"one of {_HOSTS}",
        _is_host,
    ),
    Setting(
        "alsoCheck",
        "also_check",
        "`[]`",
        "More hosts to check: their own files, and that shared files work the same there",
        f"a list of hosts from {_HOSTS}",
        _list_of(_is_host),
    ),
    Setting(
        "chatPatterns",
        "chat_patterns",
        "`[]`",
        "More chat buffers, as gitignore-style globs",
        "a list of globs",
        _list_of(is_glob),
    ),
    Setting(
        "severity",
        "severity",
        "`{}`",
        "For a diagnostic code: `error`, `warning`, `information`, `hint` or `off`",
        "a table of codes and severities",
        _is_table,
        _severity_fault,
    ),
    Setting(
        "exclude",
        "exclude",
        "`[]`",
        "Files that get no diagnostics, as gitignore-style globs. They still load and complete",
        "a list of globs",
        _list_of(is_glob),
    ),
    Setting(
        "ignore",
        "ignore",
        "`{}`",
        "For a glob, the codes that its files do not get",
        "a table of globs and lists of codes",
        _is_table,
        _ignore_fault,
    ),
    Setting(
        "baseline",
        "baseline",
        "none",
        "A file of accepted findings, from `check --write-baseline`",
        "a path",
        _is_text,
    ),
    Setting(
        "commandDirs",
        "command_dirs",
        "`[]`",
        "Folders to treat as the host's command folder, for a [bare collection](publishing.md)",
        "a list of folders",
        _list_of(_is_text),
    ),
    Setting(
        "trustScripts",
        "trust_scripts",
        "`false`",
        "Run xcsh's [script commands](hosts/xcsh.md#custom-commands). "
        "**Never read from a file in the project**",
        "true or false",
        lambda value: isinstance(value, bool),
        file_refusal="A project cannot trust its own scripts. "
        "Pass --trust, or set it in your editor.",
    ),
)
SETTINGS = {setting.key: setting for setting in _TABLE}


def validate(given: Mapping[str, Any]) -> tuple[dict[str, Any], list[InvalidSetting]]:
    """Return the usable settings, and a complaint for each of the rest.

    Empty values count as unset, because editors send their defaults along.
    """
    usable = {}
    complaints = []
    for key, setting in SETTINGS.items():
        value: Any = given.get(key)
        if value in (None, "", [], {}):
            continue
        if not setting.accepts(value):
            complaints.append(
                InvalidSetting(key, f"`{key}` is ignored: it must be {setting.expected}.")
            )
        elif setting.item_fault:
            faults = {name: setting.item_fault(name, item) for name, item in value.items()}
            complaints += [InvalidSetting(name, fault) for name, fault in faults.items() if fault]
            usable[key] = {name: item for name, item in value.items() if not faults[name]}
        else:
            usable[key] = value
    return usable, complaints


def load_settings(scan: Scan, overrides: Mapping[str, Any], base: str | None = None) -> Settings:
    """Read the nearest settings file, and lay `overrides`, which are already valid, over it.

    Paths in `overrides` count from `base`, by default the working directory.
    """
    directories = scan.upwards(scan.repository_root(scan.cwd) or scan.cwd)
    paths = (os.path.join(directory, SETTINGS_FILE) for directory in directories)
    path = next((path for path in paths if scan.read(path)), None)
    table = read_config(scan, path) if path else {}
    is_unreadable = path in scan.problems
    stored = _usable_in_file(scan, path, table) if path else {}
    fields: dict[str, Any] = {}
    bases = {}
    for values, directory in ((stored, os.path.dirname(path or "")), (overrides, base or scan.cwd)):
        for key, value in values.items():
            field = SETTINGS[key].field
            value = fields.get(field, {}) | value if SETTINGS[key].item_fault else value
            fields[field] = tuple(dict.fromkeys(value)) if isinstance(value, list) else value
            bases[field] = directory
    has_unknown_host = any(
        key not in stored | dict(overrides)
        and (table.get(key) or (is_unreadable and key == "host"))
        for key in ("host", "alsoCheck")
    )
    return Settings(
        **fields,
        path=path,
        bases=bases,
        stored_host=stored.get("host"),
        has_unknown_host=has_unknown_host,
    )


def _usable_in_file(scan: Scan, path: str, table: dict[str, Any]) -> dict[str, Any]:
    usable, complaints = validate(table)
    known = ", ".join(setting.key for setting in _TABLE if not setting.file_refusal)
    for key in table:
        if key not in SETTINGS:
            complaints.append(
                InvalidSetting(key, f"{quoted(key)} is ignored: the settings are {known}.")
            )
        elif (refusal := SETTINGS[key].file_refusal) and usable.pop(key, None):
            complaints.append(InvalidSetting(key, refusal))
    for name in usable.get("commandDirs", ()):
        if is_personal(scan, os.path.normpath(os.path.join(os.path.dirname(path), name))):
            usable["commandDirs"] = [other for other in usable["commandDirs"] if other != name]
            refusal = f"{quoted(name, 80)} is ignored: a project cannot list your own documents."
            complaints.append(InvalidSetting("commandDirs", f"{refusal} Pass --commands."))
    for key, message in complaints:
        scan.report(path, Problem("settings", key_span(scan, path, key), message))
    return usable
