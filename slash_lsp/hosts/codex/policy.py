"""The policy in a skill's `agents/openai.yaml`."""

import os
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from slash_lsp.base.problems import Problem
from slash_lsp.catalog.config_files import key_span, read_config, strings, table_at, tables
from slash_lsp.catalog.scan import Scan
from slash_lsp.hosts.codex import AGENT

_IMPLICIT = "allow_implicit_invocation"
_PRODUCTS = ("codex", "CODEX", "chatgpt", "CHATGPT", "atlas", "ATLAS")
_INTERFACE = "display_name short_description icon_small icon_large brand_color default_prompt"
_IGNORES = f"{AGENT} ignores this file, and lets the model use the skill unasked."


class Policy(NamedTuple):
    is_implicit: bool = True
    """Whether the model may choose the skill."""
    is_for_codex: bool = True


def read_policy(scan: Scan, folder: str, *, is_installed: bool) -> Policy:
    """Return the policy in a skill's folder. One bad value anywhere in the file undoes it."""
    if not any(child.name == "agents" for child in scan.children(folder)):
        return Policy()
    file = scan.read(path := os.path.join(folder, "agents", "openai.yaml"))
    if not file or not file.fact(_names_policy):
        return Policy()
    values = read_config(scan, path, effect=_IGNORES)
    policy = table_at(values, "policy")
    if fault := next(_faults(values), None):
        # A file that only repeats the default loses nothing.
        if not is_installed and policy.get(_IMPLICIT) not in (None, True, "true", "yes"):
            key, expected = fault
            message = f"`{key}` must be {expected}. {_IGNORES}"
            scan.report(path, Problem("settings", key_span(scan, path, key), message))
        return Policy()
    products = [product.lower() for product in strings(policy.get("products"))]
    return Policy(policy.get(_IMPLICIT) is not False, not products or "codex" in products)


def _names_policy(text: str) -> bool:
    return _IMPLICIT in text or "products" in text


def _faults(values: dict[str, Any]) -> Iterator[tuple[str, str]]:
    """Yield each key whose value Codex cannot read, and what it must be."""
    for key in ("policy", "interface", "dependencies"):
        if not isinstance(values.get(key), dict | None):
            yield key, "keys and values"
    policy = table_at(values, "policy")
    if not isinstance(policy.get(_IMPLICIT), bool | None):
        yield _IMPLICIT, "`true` or `false`, without quotes"
    products = policy.get("products") or []
    if not isinstance(products, list) or any(each not in _PRODUCTS for each in products):
        # Only a plain word is repeated, since anything else might be a token.
        words = (p for p in strings(products) if re.fullmatch("[A-Za-z]{1,12}", p))
        other = next((f", without `{word}`" for word in words if word not in _PRODUCTS), "")
        yield "products", f"a list of `codex`, `chatgpt` or `atlas`{other}"
    for key in _INTERFACE.split():
        if isinstance(table_at(values, "interface").get(key), list | dict):
            yield key, "text"
    if (tools := table_at(values, "dependencies").get("tools")) and tables(tools) != tools:
        yield "tools", "a list of entries, each with a `type` and a `value`"
