"""Reading the JSON, TOML and YAML files that configure discovery."""

import os
import re
from typing import Any

from slash_lsp.base.problems import InputError, Problem
from slash_lsp.base.text import Span, first_line
from slash_lsp.catalog.scan import Scan
from slash_lsp.formats.json import Located, locate_values, parse_json
from slash_lsp.formats.toml import parse_toml
from slash_lsp.formats.yaml import parse_yaml

_LANGUAGES = {".toml": "TOML", ".yml": "YAML", ".yaml": "YAML"}
_QUOTATION = r"""(?P<keys>\(['"].*\))| ?(?<!\w)(?:'(?:\\.|[^'\\])*+'|"(?:\\.|[^"\\])*+")"""
_COMMENT = r"#.*|//.*|/\*[\s\S]*?(?:\*/|\Z)"
_IGNORED = "The file is ignored."


def read_config(
    scan: Scan, path: str, *, code: str = "settings", effect: str = _IGNORED, comments: bool = False
) -> dict[str, Any]:
    """Return a file's top-level table.

    It is empty if the file is missing or invalid, and an invalid file is reported.
    """
    file = scan.read(path)
    if file is None:
        return {}
    if file.fault:
        code = "limit" if file.fault.code == "limit" else code
        scan.report(path, Problem(code, Span(0, 0), file.fault.message))
        return {}
    text = file.text
    try:
        table = _parse(path, text, comments=comments) if text.strip() else None
    except InputError as error:
        language = _LANGUAGES.get(os.path.splitext(path)[1], "JSON")
        message = f"Invalid {language}: {_unquoted(error.message)}. {effect}"
        if error.code == "limit":
            cause = error.message.rstrip(".")
            message = f"This file is past a limit of slash-lsp, which does not read it: {cause}."
        scan.report(path, Problem(code, error.span or first_line(text), message))
        return {}
    if table is not None and not isinstance(table, dict):
        message = f"This file must hold keys and values at its top level. {effect}"
        scan.report(path, Problem(code, first_line(text), message))
    return table if isinstance(table, dict) else {}


def _unquoted(cause: str) -> str:
    """Drop the keys and values that a parser quotes. The marks that it expects stay."""

    def kept(found: re.Match[str]) -> str:
        return "a key" if found["keys"] else "" if re.search(r"\w", found[0]) else found[0]

    return re.sub(_QUOTATION, kept, cause).rstrip(".")


def key_span(scan: Scan, path: str, key: str) -> Span:
    """Return the span of a key's first occurrence, for a message about it."""
    file = scan.files.get(scan.key(path))
    if not file:
        return Span(0, 0)
    index = file.derived("keys", lambda: _key_spans(file.text))
    return index.get(key, index[None])[0]


def json_location(scan: Scan, path: str, *keys: str | int) -> Located:
    """Locate a value in a JSON file that `read_config` accepted, or else its nearest parent."""
    file = scan.files[scan.key(path)]
    index = file.derived("json", lambda: locate_values(file.text))
    parents = (index[keys[:n]] for n in range(len(keys), 0, -1) if keys[:n] in index)
    return next(parents, None) or Located(*[first_line(file.text)] * 2)


def _key_spans(text: str) -> dict[str | None, list[Span]]:
    """Return the spans of each key. The entry for None is the fallback for a missing key."""
    spans: dict[str | None, list[Span]] = {None: [first_line(text)]}
    for match in re.finditer(
        rf"""{_COMMENT}|(?:"([^"\n]*+)"|'([^'\n]*+)'|([\w-]++))(?=([ \t]*[:=\]])?)""", text
    ):
        if match[4]:
            spans.setdefault(match[1] or match[2] or match[3] or "", []).append(Span(*match.span()))
    return spans


def table_at(table: object, *keys: str) -> dict[str, Any]:
    """Return a nested table; empty if it is missing or not a table."""
    for key in keys:
        table = table.get(key) if isinstance(table, dict) else None
    return table if isinstance(table, dict) else {}


def strings(value: object) -> list[str]:
    return [item for item in value if isinstance(item, str)] if isinstance(value, list) else []


def tables(value: object) -> list[dict[str, Any]]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def _parse(path: str, text: str, *, comments: bool) -> object:
    if path.endswith(".toml"):
        return parse_toml(text)
    if path.endswith((".yml", ".yaml")):
        return parse_yaml(text).value
    return parse_json(text, comments=comments)
