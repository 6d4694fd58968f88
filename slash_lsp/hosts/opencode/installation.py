"""Where OpenCode keeps things on this machine, and what its configuration says."""

import os
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

from slash_lsp.catalog.config_files import read_config, table_at
from slash_lsp.catalog.entries import Entry
from slash_lsp.catalog.scan import Scan
from slash_lsp.hosts.opencode import CONFIG_FILES, ROOT


class Config(NamedTuple):
    level: str
    values: dict[str, Any]


class Installation:
    def __init__(self, scan: Scan) -> None:
        self._scan = scan
        upwards = scan.upwards(scan.repository_root(scan.cwd))
        is_off = self.is_set("OPENCODE_DISABLE_PROJECT_CONFIG")
        self.projects = [] if is_off else [path for path in upwards if path != scan.home]
        self.roots = self._roots()
        """Each configuration folder with its level, weakest first, as OpenCode loads them."""
        self.configs = {
            path: Config(level, read_config(scan, path, comments=True))
            for level, path in self._config_paths()
        }
        """By path, weakest first."""

    def is_set(self, variable: str) -> bool:
        return self._scan.variables.get(variable, "").lower() in ("1", "true")

    def _config_paths(self) -> Iterator[tuple[str, str]]:
        (_, user), *others = self.roots
        yield from (("user", os.path.join(user, name)) for name in ("config.json", *CONFIG_FILES))
        if named := self._scan.variables.get("OPENCODE_CONFIG"):
            yield "user", self._scan.absolute(named)
        beside_code = (("project", path) for path in reversed(self.projects))
        for level, directory in (*beside_code, *others):
            yield from ((level, os.path.join(directory, name)) for name in CONFIG_FILES)

    def _roots(self) -> list[tuple[str, str]]:
        scan = self._scan
        settings = scan.directory_from("XDG_CONFIG_HOME", os.path.join(scan.home, ".config"))
        roots = [("user", os.path.join(settings, "opencode"))]
        roots += [("project", os.path.join(path, ROOT)) for path in self.projects]
        roots.append(("user", os.path.join(scan.home, ROOT)))
        if added := scan.variables.get("OPENCODE_CONFIG_DIR"):
            roots.append(("user", scan.absolute(added)))
        return list(dict.fromkeys(roots))


def restrictions(scan: Scan, entry: Entry) -> dict[str, str]:
    """Return the rules that deny a skill or ask first, for all agents or one. The last decides."""
    last = {}
    for path, config in Installation(scan).configs.items() if entry.kind == "skill" else ():
        listed = table_at(config.values, "agent")
        agents = {f"agent.{name}.": agent for name, agent in listed.items()}
        for scope, table in {"": config.values, **agents}.items():
            for glob, action in table_at(table, "permission", "skill").items():
                if fnmatchcase(entry.name, glob):
                    last[scope] = action, path
    return {
        f"`{scope}permission.skill` ({action})": path
        for scope, (action, path) in last.items()
        if action in ("deny", "ask")
    }
