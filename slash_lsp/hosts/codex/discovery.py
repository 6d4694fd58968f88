"""Where Codex finds skills, and what it does when two share a name."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from functools import partial

from slash_lsp.catalog.discovery import Discovery, Source
from slash_lsp.catalog.entries import Entry
from slash_lsp.catalog.parts import Part
from slash_lsp.catalog.scan import Scan
from slash_lsp.catalog.shadowing import without_repeats
from slash_lsp.catalog.walk import Found, Layout, without_byte_order_mark
from slash_lsp.hosts.codex import AGENT, HOST, OWN_SKILLS, SHARED_SKILLS
from slash_lsp.hosts.codex.claude_features import ignored_claude_features
from slash_lsp.hosts.codex.dialect import (
    CONVERTED,
    CONVERTED_PREFIX,
    LONGEST_NAME,
    SKILL,
    Treatment,
    converted_dialect,
    skill_dialect,
    why_unmentionable,
)
from slash_lsp.hosts.codex.plugins import (
    PORTABLE_LAYOUT,
    enabled_plugins,
    plugin_sources,
    published_plugins,
)
from slash_lsp.hosts.codex.policy import read_policy
from slash_lsp.hosts.codex.roots import root_rank
from slash_lsp.hosts.codex.settings import Configuration
from slash_lsp.hosts.codex.subagents import Roles
from slash_lsp.hosts.shared.builtins import named_builtins
from slash_lsp.prompts.prompt import Prompt, name_and_refusal

_BUILTINS = named_builtins(
    AGENT,
    """agents approve archive cd compact config copy daemon delete diff exit experimental export
    feedback fork goal hooks ide import init keymap logout mcp memories mention model new
    permissions pets plan plugins presets ps pwd raw rc recap rename resume review side skills
    status statusline theme title tui vim voice warnings worktree""",
)
_OLD_PROMPTS = Layout(AGENT)
_NO_LISTING = "`skills.include_instructions = false` in config.toml keeps it from the model."
_BY_POLICY = "The policy in its `agents/openai.yaml` keeps it from the model."
_OTHER_PRODUCTS = "`policy.products` in its `agents/openai.yaml` leaves Codex out."
_origin = partial(HOST.origin, OWN_SKILLS)


class CodexDiscovery(Discovery):
    def __init__(self, scan: Scan) -> None:
        super().__init__(scan)
        self._config = Configuration(scan)
        self._settings = self._config.settings
        self._bar = None if self._settings.lists_skills else _NO_LISTING
        self._roles = Roles(scan)

    def sources(self) -> Iterator[Source]:
        scan, home = self.scan, self._config.home
        for project in self._config.projects:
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
        for plugin in enabled_plugins(scan, home, self._config.user):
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
            if is_named_well and not found.file.fact(CONVERTED.why_skipped):
                dialect = converted_dialect(Treatment(self._bar))
                entry = found.entry(source.origin.prefix + stem, source.origin, dialect)
                yield self._switched(entry, found)
        elif source.layout is _OLD_PROMPTS:
            reason = f"{AGENT} no longer has custom prompts. Make it a skill in ~/.agents/skills."
            yield Entry(found.parts[-1], source.origin, found.path, found.file).not_loaded(reason)
        elif found.parts[0] != ".system" or not found.skipped:  # That has a source of its own.
            yield self._skill(source, without_byte_order_mark(self.scan, AGENT, found))

    def resolve(self, entries: list[Entry]) -> list[Entry]:
        # Of the paths that lead to one file, Codex keeps that in the root which it reads first.
        firsts = without_repeats(sorted(entries, key=lambda entry: root_rank(entry.origin)))
        kept = set(map(id, firsts))
        return [*_BUILTINS, *_without_clashes([entry for entry in entries if id(entry) in kept])]

    def load_parts(self, source: Source, found: Found) -> Iterator[Part]:
        return self._roles.load(source, found)

    def resolve_parts(self, parts: list[Part]) -> list[Part]:
        return self._roles.resolve(parts)

    def _skill(self, source: Source, found: Found) -> Entry:
        scan, origin = self.scan, source.origin
        name, refusal = found.file.prompt_fact(SKILL, _name_and_refusal)
        policy = read_policy(scan, os.path.dirname(found.path), is_installed=origin.is_installed)
        bar = self._bar if policy.is_implicit else _BY_POLICY
        is_described = not (bar or self._settings.omits_descriptions)
        treatment = Treatment(bar, is_described, is_portable=source.layout is PORTABLE_LAYOUT)
        dialect = skill_dialect(ignored_claude_features(scan, origin, found, bar), treatment)
        entry = found.entry(origin.prefix + (name or _folder_name(found)), origin, dialect)
        if not policy.is_for_codex:
            return entry.not_loaded(_OTHER_PRODUCTS, deliberate=True)
        entry, reason = self._switched(entry, found), refusal or why_unmentionable(entry.name)
        return entry.not_loaded(reason) if reason and entry.status == "active" else entry

    def _switched(self, entry: Entry, found: Found) -> Entry:
        reason = self._settings.why_off(entry.name, found.file.key, entry.origin.level)
        return entry.not_loaded(reason, deliberate=True) if reason else entry


def _name_and_refusal(prompt: Prompt) -> tuple[str, str | None]:
    """Take a `name` that looks like a number or a boolean as it is written."""
    name, refusal = name_and_refusal(prompt)
    if isinstance(prompt.value("name"), int | float) and (span := prompt.span_of("name")):
        name = prompt.text[span.start : span.end]
    return name or "", refusal


def _folder_name(found: Found) -> str:
    """Return the name of a skill's real folder: that of a link to it plays no part."""
    if found.skipped or found.file.fault:
        return found.parts[-1]
    return os.path.basename(os.path.dirname(found.file.key))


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
