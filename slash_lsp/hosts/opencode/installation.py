"""Where OpenCode keeps things on this machine, and what its configuration says."""

import os
from typing import Any, NamedTuple

from slash_lsp.catalog.config_files import read_config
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
        beside_code = (("project", path) for path in reversed(self.projects))
        self.configs = {
            path: Config(level, read_config(scan, path, comments=True))
            for level, directory in (self.roots[0], *beside_code, *self.roots[1:])
            for path in (os.path.join(directory, name) for name in CONFIG_FILES)
        }
        """By path, weakest first."""

    def is_set(self, variable: str) -> bool:
        return self._scan.variables.get(variable, "").lower() in ("1", "true")

    def _roots(self) -> list[tuple[str, str]]:
        scan = self._scan
        settings = scan.directory_from("XDG_CONFIG_HOME", os.path.join(scan.home, ".config"))
        roots = [("user", os.path.join(settings, "opencode"))]
        roots += [("project", os.path.join(path, ROOT)) for path in self.projects]
        roots.append(("user", os.path.join(scan.home, ROOT)))
        if added := scan.variables.get("OPENCODE_CONFIG_DIR"):
            roots.append(("user", scan.absolute(added)))
        return list(dict.fromkeys(roots))
