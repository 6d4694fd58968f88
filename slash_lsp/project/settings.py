"""slash-lsp's own settings. Parsing, validation and the reference page follow from one table."""

import os
import re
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
    model: str | None = None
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

    @property
    def named_hosts(self) -> list[str]:
        return list(dict.fromkeys(filter(None, (self.host, *self.also_check))))


class Shape(NamedTuple):
    """The values that a setting takes."""

    default: str
    """As the reference page shows it."""
    expected: str
    """What a valid value is, for messages."""
    accepts: Callable[[Any], bool]
    item_fault: Callable[[str, Any], str | None] | None = None
    """For a table, why one item is invalid. Tables from several sources are merged."""


class Setting(NamedTuple):
    key: str
    shape: Shape
    meaning: str
    file_refusal: str | None = None
    """Why a project's file may not set it, if so."""

    @property
    def field(self) -> str:
        """Its name in `Settings`."""
        return re.sub("[A-Z]", lambda capital: f"_{capital[0].lower()}", self.key)


class InvalidSetting(NamedTuple):
    key: str
    message: str


def _is_host(value: object) -> bool:
    return value in host_names()


def _list_of(items: str, accepts: Callable[[object], bool]) -> Shape:
    return Shape(
        "`[]`", f"a list of {items}", lambda v: isinstance(v, list) and all(map(accepts, v))
    )


def _table_of(items: str, item_fault: Callable[[str, Any], str | None]) -> Shape:
    return Shape("`{}`", f"a table of {items}", lambda v: isinstance(v, dict), item_fault)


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
_HOST = Shape("[inferred](hosts.md#which-host)", f"one of {_HOSTS}", _is_host)
_PATH = Shape("none", "a path", lambda value: isinstance(value, str))
_GLOBS = _list_of("globs", is_glob)
_TABLE = (
    Setting("host", _HOST, "Whose rules apply"),
    Setting(
        "alsoCheck",
        _list_of(f"hosts from {_HOSTS}", _is_host),
        "More hosts to check: their own files, and that shared files work the same there",
    ),
    Setting(
        "model",
        Shape("the agent's own", "a model's name", _PATH.accepts),
        "The model whose budget the [listing of skills](skills.md) must fit",
    ),
    Setting("chatPatterns", _GLOBS, "More chat buffers, as gitignore-style globs"),
    Setting(
        "severity",
        _table_of("codes and severities", _severity_fault),
        "For a diagnostic code: `error`, `warning`, `information`, `hint` or `off`",
    ),
    Setting("exclude", _GLOBS, "Globs for files that get no diagnostics, but still load"),
    Setting(
        "ignore",
        _table_of("globs and lists of codes", _ignore_fault),
        "For a glob, the codes that its files do not get",
    ),
    Setting("baseline", _PATH, "A file of accepted findings, from `check --write-baseline`"),
    Setting(
        "commandDirs",
        _list_of("folders", _PATH.accepts),
        "Folders to treat as the host's command folder, for a [bare collection](publishing.md)",
    ),
    Setting(
        "trustScripts",
        Shape("`false`", "true or false", lambda value: isinstance(value, bool)),
        "Run xcsh's [script commands](hosts/xcsh.md#custom-commands). "
        "**Never read from a file in the project**",
        "A project cannot trust its own scripts. Pass --trust, or set it in your editor.",
    ),
)
SETTINGS = {setting.key: setting for setting in _TABLE}


def validate(given: Mapping[str, Any]) -> tuple[dict[str, Any], list[InvalidSetting]]:
    """Return the usable settings, and a complaint for each of the rest.

    Empty values count as unset, because editors send their defaults along.
    """
    usable = {}
    complaints = []
    for key, shape in ((setting.key, setting.shape) for setting in _TABLE):
        value: Any = given.get(key)
        if value in (None, "", [], {}):
            continue
        if not shape.accepts(value):
            complaints.append(
                InvalidSetting(key, f"`{key}` is ignored: it must be {shape.expected}.")
            )
        elif shape.item_fault:
            faults = {name: shape.item_fault(name, item) for name, item in value.items()}
            complaints += [InvalidSetting(name, fault) for name, fault in faults.items() if fault]
            usable[key] = {name: item for name, item in value.items() if not faults[name]}
        else:
            usable[key] = value
    return usable, complaints


def load_settings(scan: Scan, overrides: Mapping[str, Any], base: str | None = None) -> Settings:
    """Read the nearest settings file, and lay `overrides`, which are already valid, over it.

    Paths in `overrides` count from `base`, by default the working directory.
    """
    directories = scan.upwards(scan.root_of(scan.cwd))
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
            value = fields.get(field, {}) | value if SETTINGS[key].shape.item_fault else value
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
