"""Gemini CLI's installed extensions."""

import os
import re
from collections.abc import Iterator
from fnmatch import fnmatchcase

from slash_lsp.catalog.config_files import read_config, strings, table_at
from slash_lsp.catalog.scan import Scan
from slash_lsp.hosts.gemini import ROOT


def enabled_extensions(scan: Scan, home: str) -> Iterator[tuple[str, str]]:
    """Find the name and directory of each extension that is on in the working directory."""
    root = os.path.join(home, ROOT, "extensions")
    enablement = read_config(scan, os.path.join(root, "extension-enablement.json"))
    here = "/" + scan.cwd.replace(os.sep, "/").strip("/") + "/"
    for child in scan.children(root) if scan.exists(root) else ():
        folder = os.path.join(root, child.name)
        name = read_config(scan, os.path.join(folder, "gemini-extension.json")).get("name")
        if isinstance(name, str):
            rules = strings(table_at(enablement, name).get("overrides"))
            matching = [
                rule
                for rule in rules
                if fnmatchcase(here, re.sub(r"^!|(?<![*/])$", lambda m: "" if m[0] else "/", rule))
            ]
            if not matching or not matching[-1].startswith("!"):
                yield name, folder
