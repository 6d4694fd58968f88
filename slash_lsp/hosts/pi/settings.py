"""pi's two settings files, and whether it trusts the project."""

import os
from typing import Any, NamedTuple

from slash_lsp.catalog.config_files import read_config, strings, table_at
from slash_lsp.catalog.scan import Scan, lineage
from slash_lsp.hosts.pi import AGENT, ROOT


class Scope(NamedTuple):
    """The project or the user, each with a folder and the settings in it."""

    level: str
    directory: str
    settings: dict[str, Any]

    def entries(self, key: str) -> list[str]:
        """Return the paths and patterns under a key such as `prompts`."""
        # pi still accepts the form that `skills` had in older releases.
        older = table_at(self.settings, key).get("customDirectories") if key == "skills" else None
        return strings(older or self.settings.get(key))

    def resolve(self, entry: str, home: str) -> str:
        path = entry.strip().removeprefix("file://")
        path = home + path[1:] if path == "~" or path.startswith("~/") else path
        return os.path.normpath(os.path.join(self.directory, path))


def user_scope(scan: Scan) -> Scope:
    moved = scan.variables.get("PI_CODING_AGENT_DIR")
    directory = scan.configured_path(moved) if moved else os.path.join(scan.home, ROOT, "agent")
    return Scope("user", directory, _settings_in(scan, directory))


def project_scope(scan: Scan, *, is_trusted: bool) -> Scope:
    directory = os.path.join(scan.cwd, ROOT)
    return Scope("project", directory, _settings_in(scan, directory) if is_trusted else {})


def is_trusted(scan: Scan, user: Scope) -> bool:
    """Whether pi loads the project's files. Where it would ask, the answer is taken to be yes."""
    path = os.path.join(user.directory, "trust.json")
    decisions = read_config(scan, path, effect=f"{AGENT} fails to start until this is fixed.")
    nearest_first = (decisions.get(folder) for folder in lineage(os.path.realpath(scan.cwd)))
    default = user.settings.get("defaultProjectTrust") != "never"
    return next((answer for answer in nearest_first if isinstance(answer, bool)), default)


def can_read_files(project: Scope, user: Scope) -> bool:
    """Whether `defaultTools` leaves the model `read` or `bash`."""
    chosen: list[str] | None = None
    for scope in (user, project):
        if "defaultTools" in scope.settings:
            value = scope.settings["defaultTools"]
            names = strings(value)
            only_modifies = names == value and all(name.startswith(("+", "-")) for name in names)
            chosen = [*(chosen or ()), *names] if only_modifies else names
    if chosen is None:
        return True
    plain = [name for name in chosen if not name.startswith(("+", "-"))]
    signs = {name[1:]: name[0] for name in chosen if name not in plain}
    readers = ("read", "bash")
    start = plain if plain or not chosen else readers
    return any(signs[tool] == "+" if tool in signs else tool in start for tool in readers)


def _settings_in(scan: Scan, directory: str) -> dict[str, Any]:
    return read_config(scan, os.path.join(directory, "settings.json"))
