"""The `permission.skill` rules in OpenCode's configuration."""

from fnmatch import fnmatchcase

from slash_lsp.catalog.config_files import table_at
from slash_lsp.catalog.entries import Entry
from slash_lsp.catalog.scan import Scan
from slash_lsp.hosts.opencode.installation import Installation


def restrictions(scan: Scan, entry: Entry) -> dict[str, str]:
    """Return the rules that deny a skill or ask first, for all agents or one. The last decides."""
    last = {}
    for path, (_, values) in Installation(scan).configs.items() if entry.kind == "skill" else ():
        agents = {f"agent.{name}.": agent for name, agent in table_at(values, "agent").items()}
        for scope, table in {"": values, **agents}.items():
            for glob, action in table_at(table, "permission", "skill").items():
                if fnmatchcase(entry.name, glob):
                    last[scope] = action, path
    return {
        f"`{scope}permission.skill` ({action})": path
        for scope, (action, path) in last.items()
        if action in ("deny", "ask")
    }
