"""The agents that a command's `agent` key may name."""

import os

from slash_lsp.catalog.config_files import table_at
from slash_lsp.catalog.scan import Scan
from slash_lsp.catalog.walk import Layout, files_in
from slash_lsp.formats.frontmatter import LINE_FENCE
from slash_lsp.formats.yaml_quoting import colon_values
from slash_lsp.hosts.opencode import AGENT
from slash_lsp.hosts.opencode.installation import Installation
from slash_lsp.prompts.prompt import read_markdown

HIDDEN_AGENTS = frozenset(("title", "summary", "compaction"))
_BUILT_IN = HIDDEN_AGENTS | {"build", "plan", "general", "explore"}
_FOLDERS = ("agent", "agents", "mode", "modes")
_LAYOUT = Layout(AGENT, finds_near_misses=False)


def known_agents(scan: Scan, installation: Installation) -> frozenset[str] | None:
    """Return every agent's name; None if a plugin or an unread configuration may add more."""
    if scan.variables.get("OPENCODE_CONFIG_CONTENT"):
        return None
    configs = [config.values for config in installation.configs.values()]
    if any(values.get("plugin") for values in configs):
        return None
    names = dict.fromkeys(_BUILT_IN, True)
    for _, root in installation.roots:
        if any(scan.exists(os.path.join(root, name)) for name in ("plugin", "plugins")):
            return None
        for folder in _FOLDERS:
            for found in files_in(scan, os.path.join(root, folder), _LAYOUT):
                name, is_enabled = found.file.fact(_name_and_state)
                names[name or "/".join(found.parts)] = is_enabled
    for values in configs:
        for name, agent in (table_at(values, "agent") | table_at(values, "mode")).items():
            names[name] = names.get(name, True) and table_at(agent).get("disable") is not True
    return frozenset(name for name, is_enabled in names.items() if is_enabled)


def _name_and_state(text: str) -> tuple[str, bool]:
    prompt = read_markdown(text, LINE_FENCE, colon_values)
    return prompt.string("name"), prompt.value("disable") is not True
