"""The values that Claude Code puts into a plugin's commands and skills."""

import os
import re
from typing import Any

from slash_lsp.catalog.config_files import table_at
from slash_lsp.formats import javascript
from slash_lsp.hosts.claude.plugins import Plugin


def plugin_variables(plugin: Plugin, root: str, user_settings: dict[str, Any]) -> dict[str, str]:
    """`root` is the folder of installed plugins. A project's settings give no options."""
    variables = {"CLAUDE_PLUGIN_ROOT": plugin.directory}
    declared = table_at(plugin.manifest.values, "userConfig")
    options = {key: table_at(option).get("default") for key, option in declared.items()}
    if plugin.installed_as:
        folder = re.sub(r"[^A-Za-z0-9_-]", "-", plugin.installed_as)
        variables["CLAUDE_PLUGIN_DATA"] = os.path.join(root, "data", folder)
        options |= table_at(user_settings, "pluginConfigs", plugin.installed_as, "options")
    for key, value in options.items():
        if table_at(declared, key).get("sensitive") is True:
            value = f"[sensitive option '{key}' not available in skill content]"
        if value is not None:
            text = str(value) if type(value) is int else javascript.to_string(value)
            variables[f"user_config.{key}"] = text
    return variables
