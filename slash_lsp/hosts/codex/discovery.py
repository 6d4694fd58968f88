"""Where Codex finds skills, and what it does when two share a name."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from slash_lsp.base.problems import quoted
from slash_lsp.catalog.config_files import read_config, strings, table_at, tables
from slash_lsp.catalog.discovery import Discovery, Source
from slash_lsp.catalog.entries import Entry, Origin
from slash_lsp.catalog.files import file_key
from slash_lsp.catalog.scan import Scan, lineage
from slash_lsp.catalog.shadowing import without_repeats
from slash_lsp.catalog.walk import Found, Layout, without_byte_order_mark
from slash_lsp.hosts.codex import AGENT, OWN_SKILLS, SHARED_SKILLS
from slash_lsp.hosts.codex.builtins import BUILTINS
from slash_lsp.hosts.codex.dialect import CONVERTED, CONVERTED_PREFIX, SKILL
from slash_lsp.hosts.codex.plugins import Plugin, enabled_plugins, published_plugins
from slash_lsp.prompts.invocations import DOLLAR_MENTION

_VARIABLE_NAMES = frozenset(
    (
        "PATH",
        "HOME",
        "USER",
        "SHELL",
        "PWD",
        "TMPDIR",
        "TEMP",
        "TMP",
        "LANG",
        "TERM",
        "XDG_CONFIG_HOME",
    )
)
_OLD_PROMPTS = Layout(AGENT)
_COMMANDS = Layout(AGENT, finds_near_misses=False)


class CodexDiscovery(Discovery):
    def __init__(self, scan: Scan) -> None:
        super().__init__(scan)
        self._home = scan.directory_from("CODEX_HOME", os.path.join(scan.home, OWN_SKILLS.root))
        self._config = read_config(scan, os.path.join(self._home, "config.toml"))
        self._switches = list(_switches(scan, self._config))

    def sources(self) -> Iterator[Source]:
        scan, home = self.scan, self._home
        for project in self._project_directories():
            for folder in (SHARED_SKILLS, OWN_SKILLS):
                yield from folder.sources(os.path.join(project, folder.root), _origin("project"))
        yield from SHARED_SKILLS.sources(
            os.path.join(scan.home, SHARED_SKILLS.root), _origin("user")
        )
        yield from OWN_SKILLS.sources(home, _origin("user"))
        system = _origin("system", os.path.join(home, OWN_SKILLS.name, ".system"))
        yield Source(system._replace(is_installed=True), OWN_SKILLS.layout)
        if not scan.is_excluded(os.sep):
            yield from OWN_SKILLS.sources(os.path.join(os.sep, "etc", "codex"), _origin("admin"))
        if table_at(self._config, "plugins"):
            for plugin in enabled_plugins(scan, home, self._config):
                yield from _plugin_sources(plugin, is_published=False)
        if scan.exists(prompts := os.path.join(home, "prompts")):
            yield Source(_origin("user", prompts), _OLD_PROMPTS)

    def package_sources(self, directory: str) -> Iterator[Source]:
        for plugin in published_plugins(self.scan, directory):
            yield from _plugin_sources(plugin, is_published=True)

    def load(self, source: Source, found: Found) -> Iterator[Entry]:
        if source.origin.prefix.endswith(CONVERTED_PREFIX):
            stem = re.sub("[^a-z0-9]+", "-", "-".join(found.parts).lower())
            if (
                stem != "readme"
                and len(CONVERTED_PREFIX + stem) <= 64
                and found.file.fact(CONVERTED.converts)
            ):
                yield found.entry(source.origin.prefix + stem, source.origin, CONVERTED)
        elif source.layout is _OLD_PROMPTS:
            reason = f"{AGENT} no longer has custom prompts. Make it a skill in ~/.agents/skills."
            yield Entry(found.parts[-1], source.origin, found.path, found.file).not_loaded(reason)
        elif found.parts[0] != ".system" or not found.skipped:  # That has a source of its own.
            yield self._skill(source.origin, without_byte_order_mark(self.scan, AGENT, found))

    def resolve(self, entries: list[Entry]) -> list[Entry]:
        return [*BUILTINS, *_without_clashes(without_repeats(entries))]

    def _project_directories(self) -> list[str]:
        scan, markers = self.scan, strings(self._config.get("project_root_markers", [".git"]))
        roots = (
            directory
            for directory in lineage(scan.cwd)
            if any(scan.exists(os.path.join(directory, name)) for name in markers)
        )
        return [path for path in scan.upwards(next(roots, scan.cwd)) if path != scan.home]

    def _skill(self, origin: Origin, found: Found) -> Entry:
        name, reason = found.file.prompt_fact(SKILL, SKILL.name_and_fault)
        entry = found.entry(origin.prefix + (name or found.parts[-1]), origin, SKILL)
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
            entry = entry.not_loaded(
                "`skills.config` in config.toml switches it off.", deliberate=True
            )
        return entry.not_loaded(reason) if reason and entry.status == "active" else entry


def _switches(scan: Scan, config: dict[str, Any]) -> Iterator[tuple[tuple[str, str], bool]]:
    """Yield what each `skills.config` rule selects, and whether it is on. It needs one selector."""
    for rule in tables(table_at(config, "skills").get("config")):
        path, name, is_on = rule.get("path"), rule.get("name"), rule.get("enabled") is not False
        if isinstance(path, str) and name is None:
            yield ("path", file_key(scan.configured_path(path))), is_on
        elif isinstance(name, str) and path is None:
            yield ("name", name.strip()), is_on


def _plugin_sources(plugin: Plugin, *, is_published: bool) -> Iterator[Source]:
    origin = _origin("user")._replace(
        provider="codex-plugins",
        source=f"via plugin {plugin.name}",
        prefix=f"{plugin.name}:",
        is_installed=not is_published,
        package=plugin.name,
        is_published=is_published,
        failure=plugin.failure,
    )
    layout = (
        OWN_SKILLS.layout._replace(depths=range(1, 2)) if plugin.is_portable else OWN_SKILLS.layout
    )
    yield from (Source(origin._replace(directory=path), layout) for path in plugin.skills)
    # What Codex runs is its own copy, so there is nothing here to check or to rename.
    origin = origin._replace(prefix=origin.prefix + CONVERTED_PREFIX, is_installed=True)
    for path in plugin.commands:
        is_file = path.endswith(_COMMANDS.ending)
        yield (
            Source(origin, file=path)
            if is_file
            else Source(origin._replace(directory=path), _COMMANDS)
        )


def _origin(level: str, directory: str | None = None) -> Origin:
    return Origin("skill", "codex", level, f"via {AGENT} {level.title()}", directory)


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
