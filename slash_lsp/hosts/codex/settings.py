"""What Codex's `config.toml` files say about skills."""

import os
from collections.abc import Iterator
from typing import Any, NamedTuple

from slash_lsp.catalog.config_files import read_config, strings, table_at, tables
from slash_lsp.catalog.files import file_key
from slash_lsp.catalog.scan import Scan, lineage
from slash_lsp.hosts.codex import OWN_SKILLS

_FIELDS = (
    ("model", str, ("model",)),
    ("context_window", int, ("model_context_window",)),
    ("budget", int, ("skills", "max_context_tokens")),
    ("lists_skills", bool, ("skills", "include_instructions")),
    ("has_bundled", bool, ("skills", "bundled", "enabled")),
    ("omits_descriptions", bool, ("features", "omit_skill_descriptions")),
)


class Settings(NamedTuple):
    """The defaults are those of a clean install."""

    home: str = f"~/{OWN_SKILLS.root}"
    model: str | None = None
    context_window: int | None = None
    budget: int | None = None
    lists_skills: bool = True
    has_bundled: bool = True
    omits_descriptions: bool = True
    switches: tuple[tuple[tuple[str, str], bool], ...] = ()
    """What each rule of `skills.config` selects, and whether it is on."""

    @property
    def bundled_folder(self) -> str:
        return os.path.join(self.home, OWN_SKILLS.name, ".system")

    def why_off(self, name: str, key: str, level: str | None) -> str | None:
        """Name the setting that keeps a skill from loading, if one does."""
        if level == "system" and not self.has_bundled:
            return "`skills.bundled.enabled` in config.toml switches it off."
        selectors = (("path", key), ("name", name))
        states = [True, *(is_on for selector, is_on in self.switches if selector in selectors)]
        return None if states[-1] else "`skills.config` in config.toml switches it off."


class Configuration:
    """The user's `config.toml`, under those of the project, which is taken to be trusted."""

    def __init__(self, scan: Scan) -> None:
        self.home = scan.directory_from("CODEX_HOME", os.path.join(scan.home, OWN_SKILLS.root))
        self.user = read_config(scan, os.path.join(self.home, "config.toml"))
        self.projects = _project_directories(scan, self.user)
        """The nearest first."""
        paths = (os.path.join(path, OWN_SKILLS.root, "config.toml") for path in self.projects)
        layers = [] if scan.is_for_package else [read_config(scan, path) for path in paths]
        values = dict(pair for layer in (self.user, *layers[::-1]) for pair in _values(layer))
        if scan.home != os.devnull:
            values["home"] = self.home
        self.settings = Settings(**values, switches=tuple(_switches(scan, self.user)))


def _project_directories(scan: Scan, config: dict[str, Any]) -> list[str]:
    markers = strings(config.get("project_root_markers", [".git"]))
    roots = (
        directory
        for directory in lineage(scan.cwd)
        if any(scan.exists(os.path.join(directory, name)) for name in markers)
    )
    return [path for path in scan.upwards(next(roots, scan.cwd)) if path != scan.home]


def _values(config: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    for field, kind, (*parents, key) in _FIELDS:
        value: Any = table_at(config, *parents).get(key)
        if type(value) is kind and not (type(value) is int and value < 1):
            yield field, value


def _switches(scan: Scan, config: dict[str, Any]) -> Iterator[tuple[tuple[str, str], bool]]:
    """A rule needs exactly one selector."""
    for rule in tables(table_at(config, "skills").get("config")):
        path, name, is_on = rule.get("path"), rule.get("name"), rule.get("enabled") is not False
        if isinstance(path, str) and name is None:
            yield ("path", file_key(scan.configured_path(path))), is_on
        elif isinstance(name, str) and path is None:
            yield ("name", name.strip()), is_on
