"""Where Codex finds skills, and what it does when two share a name."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from functools import partial
from typing import Any

from slash_lsp.base.problems import quoted
from slash_lsp.catalog.config_files import read_config, strings, table_at, tables
from slash_lsp.catalog.discovery import Discovery, Source
from slash_lsp.catalog.entries import Entry, Origin
from slash_lsp.catalog.files import file_key
from slash_lsp.catalog.parts import Part
from slash_lsp.catalog.scan import Scan, lineage
from slash_lsp.catalog.shadowing import without_repeats
from slash_lsp.catalog.walk import Found, Layout, without_byte_order_mark
from slash_lsp.hosts.codex import AGENT, HOST, OWN_SKILLS, SHARED_SKILLS
from slash_lsp.hosts.codex.claude_features import allows_implicit_use, ignored_claude_features
from slash_lsp.hosts.codex.dialect import (
    CONVERTED,
    CONVERTED_PREFIX,
    LONGEST_NAME,
    SKILL,
    skill_dialect,
)
from slash_lsp.hosts.codex.plugins import enabled_plugins, plugin_sources, published_plugins
from slash_lsp.hosts.codex.subagents import Roles
from slash_lsp.hosts.shared.builtins import named_builtins
from slash_lsp.prompts.invocations import DOLLAR_MENTION
from slash_lsp.prompts.prompt import name_and_refusal

_BUILTINS = named_builtins(
    AGENT,
    """agents approve archive cd compact config copy daemon delete diff exit experimental export
    feedback fork goal hooks ide import init keymap logout mcp memories mention model new
    permissions pets plan plugins presets ps pwd raw rc recap rename resume review side skills
    status statusline theme title tui vim voice warnings worktree""",
)
_VARIABLE_NAMES = "PATH HOME USER SHELL PWD TMPDIR TEMP TMP LANG TERM XDG_CONFIG_HOME".split()
_OLD_PROMPTS = Layout(AGENT)
_SWITCHED_OFF = "`skills.config` in config.toml switches it off."
_origin = partial(HOST.origin, OWN_SKILLS)


class CodexDiscovery(Discovery):
    def __init__(self, scan: Scan) -> None:
        super().__init__(scan)
        self._home = scan.directory_from("CODEX_HOME", os.path.join(scan.home, OWN_SKILLS.root))
        self._config = read_config(scan, os.path.join(self._home, "config.toml"))
        self._switches = list(_switches(scan, self._config))
        self._roles = Roles(scan)

    def sources(self) -> Iterator[Source]:
        scan, home = self.scan, self._home
        for project in self._project_directories():
            for folder in (SHARED_SKILLS, OWN_SKILLS):
                yield from folder.sources(os.path.join(project, folder.root), _origin("project"))
            yield from self._roles.sources(os.path.join(project, OWN_SKILLS.root), "project")
        yield from self._roles.sources(home, "user")
        shared = os.path.join(scan.home, SHARED_SKILLS.root)
        yield from SHARED_SKILLS.sources(shared, _origin("user"))
        yield from OWN_SKILLS.sources(home, _origin("user"))
        system = _origin("system", os.path.join(home, OWN_SKILLS.name, ".system"))
        yield Source(system._replace(is_installed=True), OWN_SKILLS.layout)
        if not scan.is_excluded(os.sep):
            yield from OWN_SKILLS.sources(os.path.join(os.sep, "etc", "codex"), _origin("admin"))
        for plugin in enabled_plugins(scan, home, self._config):
            yield from plugin_sources(plugin)
        if scan.exists(prompts := os.path.join(home, "prompts")):
            yield Source(_origin("user", prompts), _OLD_PROMPTS)

    def package_sources(self, directory: str) -> Iterator[Source]:
        for plugin in published_plugins(self.scan, directory):
            yield from plugin_sources(plugin)

    def load(self, source: Source, found: Found) -> Iterator[Entry]:
        if source.origin.prefix.endswith(CONVERTED_PREFIX):
            stem = re.sub("[^a-z0-9]+", "-", "-".join(found.parts).lower())
            is_named_well = stem != "readme" and len(CONVERTED_PREFIX + stem) <= LONGEST_NAME
            if is_named_well and found.file.fact(CONVERTED.converts):
                yield found.entry(source.origin.prefix + stem, source.origin, CONVERTED)
        elif source.layout is _OLD_PROMPTS:
            reason = f"{AGENT} no longer has custom prompts. Make it a skill in ~/.agents/skills."
            yield Entry(found.parts[-1], source.origin, found.path, found.file).not_loaded(reason)
        elif found.parts[0] != ".system" or not found.skipped:  # That has a source of its own.
            yield self._skill(source.origin, without_byte_order_mark(self.scan, AGENT, found))

    def resolve(self, entries: list[Entry]) -> list[Entry]:
        return [*_BUILTINS, *_without_clashes(without_repeats(entries))]

    def load_parts(self, source: Source, found: Found) -> Iterator[Part]:
        return self._roles.load(source, found)

    def resolve_parts(self, parts: list[Part]) -> list[Part]:
        return self._roles.resolve(parts)

    def _project_directories(self) -> list[str]:
        scan, markers = self.scan, strings(self._config.get("project_root_markers", [".git"]))
        roots = (
            directory
            for directory in lineage(scan.cwd)
            if any(scan.exists(os.path.join(directory, name)) for name in markers)
        )
        return [path for path in scan.upwards(next(roots, scan.cwd)) if path != scan.home]

    def _skill(self, origin: Origin, found: Found) -> Entry:
        name, reason = found.file.prompt_fact(SKILL, name_and_refusal)
        ignored = ignored_claude_features(self.scan, origin, found)
        dialect = skill_dialect(ignored, is_implicit=allows_implicit_use(self.scan, found))
        entry = found.entry(origin.prefix + (name or found.parts[-1]), origin, dialect)
        if entry.name.upper() in _VARIABLE_NAMES:
            reason = f"{AGENT} takes `${entry.name}` for an environment variable. Rename the skill."
        elif not re.fullmatch(DOLLAR_MENTION, f"${entry.name}"):
            reason = (
                f"A mention ends at any character but `A-Za-z0-9_:-`, so {quoted(entry.name)} "
                "cannot be typed. Rename it."
            )
        selectors = (("path", found.file.key), ("name", entry.name))
        states = [is_on for selector, is_on in self._switches if selector in selectors]
        if states and not states[-1]:
            entry = entry.not_loaded(_SWITCHED_OFF, deliberate=True)
        return entry.not_loaded(reason) if reason and entry.status == "active" else entry


def _switches(scan: Scan, config: dict[str, Any]) -> Iterator[tuple[tuple[str, str], bool]]:
    """Yield what each `skills.config` rule selects, and whether it is on. It needs one selector."""
    for rule in tables(table_at(config, "skills").get("config")):
        path, name, is_on = rule.get("path"), rule.get("name"), rule.get("enabled") is not False
        if isinstance(path, str) and name is None:
            yield ("path", file_key(scan.configured_path(path))), is_on
        elif isinstance(name, str) and path is None:
            yield ("name", name.strip()), is_on


def _without_clashes(skills: list[Entry]) -> Iterator[Entry]:
    wanted = Counter(entry.name for entry in skills if entry.status == "active")
    for entry in skills:
        if entry.status == "active" and wanted[entry.name] > 1:
            reason = (
                f"Several skills have this name, so {AGENT} attaches none, unless it is written "
                f"`[${entry.name}]({entry.path})`."
            )
            entry = entry._replace(status="shadowed", reason=reason)
        yield entry
