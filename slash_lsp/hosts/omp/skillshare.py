"""The skills that `omp skill install` unpacks into a store, and pins in a lock file."""

import os
import re
from collections.abc import Iterator

from slash_lsp.base.problems import Problem, quoted
from slash_lsp.base.text import Span
from slash_lsp.catalog.config_files import read_config, table_at
from slash_lsp.catalog.discovery import Source
from slash_lsp.catalog.scan import Scan
from slash_lsp.catalog.walk import SKILL_FILE
from slash_lsp.formats import javascript
from slash_lsp.hosts.omp.folders import ROOT
from slash_lsp.hosts.omp.installation import OmpInstallation
from slash_lsp.hosts.shared.omp_family.installation import Root

PROVIDER = "skillshare"
_ID = r"@[a-z0-9][a-z0-9_]{2,31}/[a-z0-9]++(?:-[a-z0-9]++)*+"
_VERSION = r"(?a)\d++\.\d++\.\d++(?:-[0-9A-Za-z.-]++)?(?:\+[0-9A-Za-z.-]++)?"


def sources(installation: OmpInstallation) -> Iterator[Source]:
    scan = installation.scan
    store = os.path.join(os.path.dirname(installation.agent_directory), "skillshare")
    places = [("project", os.path.join(at, ROOT)) for at in installation.project_directories()]
    for level, directory in (*places, ("user", installation.agent_directory)):
        origin = installation.origin(Root(PROVIDER, level, directory), "skill")
        for name, pin in _pins(scan, os.path.join(directory, "skills.lock.json")):
            folder = os.path.join(store, *name.split("/"), pin["version"])
            stamp = scan.read(os.path.join(folder, ".skillshare-integrity"))
            if stamp and javascript.trim(stamp.text) == pin["integrity"]:
                path = os.path.join(scan.key(folder), SKILL_FILE)
                yield Source(origin._replace(is_installed=True), file=path)


def default_name(path: str) -> str:
    """Return the name in a stored skill's path, which ends `<name>/<version>/SKILL.md`."""
    return os.path.basename(os.path.dirname(os.path.dirname(path)))


def _pins(scan: Scan, path: str) -> list[tuple[str, dict[str, str]]]:
    lock = read_config(scan, path)
    pins = sorted(table_at(lock, "skills").items()) if lock.get("version") == 1 else []
    for name, pin in pins:
        if not (re.fullmatch(_ID, name) and _is_complete(pin)):
            message = f"{quoted(name)} is invalid, so omp loads none of these. Install it again."
            scan.report(path, Problem("settings", Span(0, 0), message))
            return []
    return pins


def _is_complete(pin: object) -> bool:
    return (
        isinstance(pin, dict)
        and all(isinstance(pin.get(key), str) for key in ("version", "integrity", "resolved"))
        and bool(pin["integrity"] and re.fullmatch(_VERSION, pin["version"]))
    )
