"""The policy in a skill's `agents/openai.yaml`."""

import os

from slash_lsp.catalog.config_files import read_config, table_at
from slash_lsp.catalog.scan import Scan

_POLICY = "allow_implicit_invocation"


def allows_implicit_use(scan: Scan, folder: str) -> bool:
    """Whether the policy in a skill's folder lets the model choose it."""
    if not any(child.name == "agents" for child in scan.children(folder)):
        return True
    file = scan.read(path := os.path.join(folder, "agents", "openai.yaml"))
    if not file or not file.fact(_names_policy):
        return True
    return table_at(read_config(scan, path), "policy").get(_POLICY) is not False


def _names_policy(text: str) -> bool:
    return _POLICY in text
