"""Reading JSON, TOML and YAML files that steer discovery."""

import json
import re
from typing import Any

from slash_lsp.base.problems import InputError, Problem
from slash_lsp.base.text import Span, first_line
from slash_lsp.catalog.files import file_key
from slash_lsp.catalog.scan import Scan
from slash_lsp.formats.yaml import parse_yaml

_IGNORED = "It is ignored until that is mended."


def read_config(
    scan: Scan, path: str, *, code: str = "settings", effect: str = _IGNORED, comments: bool = False
) -> dict[str, Any]:
    """A file's top-level table; empty if it is missing, and if it is broken, which is reported."""
    file = scan.read(path)
    if file is None:
        return {}
    if file.fault:
        code = "limit" if file.fault.code == "limit" else code
        scan.report(path, Problem(code, Span(0, 0), file.fault.message))
        return {}
    text = file.text
    try:
        table = _parse(path, text, comments) if text.strip() else None
    except InputError as error:
        message = f"This file cannot be parsed: {error.message.rstrip('.')}. {effect}"
        scan.report(path, Problem(code, error.span or first_line(text), message))
        return {}
    if table is not None and not isinstance(table, dict):
        message = f"This file must hold keys and values at its top level. {effect}"
        scan.report(path, Problem(code, first_line(text), message))
    return table if isinstance(table, dict) else {}


def key_span(scan: Scan, path: str, key: str, after: str = "") -> Span:
    """Where a key is first written, or first after another key, for a message about it."""
    file = scan.files.get(file_key(path))
    if not file:
        return Span(0, 0)
    index = file.derived("keys", lambda: _key_spans(file.text))
    start = index[after][0].end if after and after in index else 0
    return next((span for span in index.get(key, ()) if span.start >= start), index[None][0])


def _key_spans(text: str) -> dict[str | None, list[Span]]:
    """Under None is the place for a key that is not found."""
    spans: dict[str | None, list[Span]] = {None: [first_line(text)]}
    for match in re.finditer(
        r"""(?:"([^"\n]*+)"|'([^'\n]*+)'|([\w-]++))(?=([ \t]*[:=\]])?)""", text
    ):
        if match[4]:
            spans.setdefault(match[1] or match[2] or match[3] or "", []).append(Span(*match.span()))
    return spans


def table_at(table: object, *keys: str) -> dict[str, Any]:
    """A nested table; empty if it is missing or something else."""
    for key in keys:
        table = table.get(key) if isinstance(table, dict) else None
    return table if isinstance(table, dict) else {}


def strings(value: object) -> list[str]:
    return [item for item in value if isinstance(item, str)] if isinstance(value, list) else []


def tables(value: object) -> list[dict[str, Any]]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def _parse(path: str, text: str, comments: bool) -> object:
    if path.endswith(".toml"):
        from slash_lsp.formats.toml import parse_toml

        return parse_toml(text)
    if path.endswith(".yml"):
        return parse_yaml(text).value
    try:
        return json.loads(_without_comments(text) if comments else text, parse_constant=_not_json)
    except json.JSONDecodeError as error:
        at = max(0, min(error.pos, len(text.rstrip()) - 1))
        raise InputError("settings", error.msg, Span(at, at + 1)) from None
    except RecursionError:
        raise InputError("limit", "it nests too deeply") from None
    except ValueError as error:
        raise InputError("settings", str(error)) from None


def _not_json(word: str) -> object:
    raise ValueError(f"{word} is not JSON")


def _without_comments(text: str) -> str:
    """Comments and trailing commas become spaces, which keeps every position."""
    for removed in (r"//.*|/\*[\s\S]*?(?:\*/|\Z)", r",(?=\s*+[\]}])"):
        pattern = rf'("(?:\\.|[^"\\])*+"?)|{removed}'
        text = re.sub(pattern, lambda match: match[1] or " " * len(match[0]), text)
    return text
