"""Codex's installed plugins."""

import os
import re
from collections.abc import Iterator
from typing import Any

from slash_lsp.catalog.config_files import table_at
from slash_lsp.catalog.scan import Scan


def enabled_plugins(scan: Scan, home: str, config: dict[str, Any]) -> Iterator[tuple[str, str]]:
    """Find the name and directory of each plugin that `config.toml` enables."""
    for id_, plugin in table_at(config, "plugins").items():
        name, _, marketplace = id_.rpartition("@")
        cache = os.path.join(home, "plugins", "cache", marketplace, name)
        if table_at(plugin).get("enabled") is False or not scan.exists(cache):
            continue
        versions = [child.name for child in scan.children(cache) if child.is_directory]
        newest = max(
            versions,
            key=lambda version: [int(n) for n in re.findall(r"\d{1,9}", version)],
            default="",
        )
        manifests = (
            os.path.join(cache, newest, f".{owner}-plugin", "plugin.json")
            for owner in ("codex", "claude")
        )
        if any(scan.exists(manifest) for manifest in manifests):
            yield name, os.path.join(cache, newest)
