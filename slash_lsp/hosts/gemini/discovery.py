"""Where Gemini CLI finds commands and skills, and which skill wins."""

import os
import re
from collections.abc import Iterator

from slash_lsp.catalog.discovery import Discovery, Source
from slash_lsp.catalog.entries import Entry
from slash_lsp.catalog.package import Package
from slash_lsp.catalog.parts import Part
from slash_lsp.catalog.scan import Scan
from slash_lsp.catalog.shadowing import first_wins, without_repeats
from slash_lsp.catalog.walk import Found, without_byte_order_mark
from slash_lsp.formats import javascript
from slash_lsp.hosts.gemini import AGENT, AGENTS, COMMANDS, HOST, ROOT, SHARED_SKILLS, SKILLS
from slash_lsp.hosts.gemini.dialect import COMMAND
from slash_lsp.hosts.gemini.names import with_builtins
from slash_lsp.hosts.gemini.plugins import enabled_extensions, read_extension
from slash_lsp.hosts.gemini.settings import SkillSettings, home_of
from slash_lsp.hosts.gemini.skills import (
    INSTALLED_SKILL,
    OWN_SKILL,
    SKILL,
    command_name,
    known_as,
    stored_name,
)
from slash_lsp.hosts.gemini.subagents import BUILT_IN_SUBAGENTS, load_subagent, subagent_rule
from slash_lsp.prompts.prompt import Prompt, name_and_refusal

_LONGEST_PART = 50


class GeminiDiscovery(Discovery):
    def __init__(self, scan: Scan) -> None:
        super().__init__(scan)
        self._home = home_of(scan)
        self._settings = SkillSettings(scan)

    def sources(self) -> Iterator[Source]:
        scan, home = self.scan, self._home
        levels = [("user", home), *([("project", scan.cwd)] if scan.cwd != home else [])]
        for level, directory in levels:
            yield from COMMANDS.sources(os.path.join(directory, ROOT), HOST.origin(COMMANDS, level))
        for level, directory in reversed(levels):
            for folder in (SHARED_SKILLS, SKILLS, AGENTS):
                root = os.path.join(directory, folder.root)
                yield from folder.sources(root, HOST.origin(folder, level))
        if scan.exists(root := os.path.join(home, ROOT, "extensions")):
            for extension in sorted(enabled_extensions(scan, root), key=lambda each: each.name):
                yield from _extension_sources(extension)

    def package_sources(self, directory: str) -> Iterator[Source]:
        if extension := read_extension(self.scan, directory, is_published=True):
            self.scan.packages.add(directory)
            yield from _extension_sources(extension)

    def load(self, source: Source, found: Found) -> list[Entry]:
        origin = source.origin
        if origin.kind == "skill":
            # Elsewhere, or through a link, its keys may be meant for another agent.
            is_own = not origin.package and ROOT in found.file.key.split(os.sep)
            dialect = OWN_SKILL if is_own else INSTALLED_SKILL if origin.is_installed else SKILL
            name, reason = found.file.prompt_fact(dialect, _name_and_refusal)
            name = found.parts[-1] if name is None else name
            entry = found.entry(origin.prefix + command_name(name), origin, dialect)
            why_off = self._settings.why_off(stored_name(name))
            if why_off and not (origin.is_published or reason or found.skipped):
                entry = entry.not_loaded(why_off, deliberate=True)
        else:
            found = without_byte_order_mark(self.scan, AGENT, found)
            entry = found.entry(":".join(map(_cleaned, found.parts)), origin, COMMAND)
            if found.skipped or found.file.fault:
                return [entry]
            reason = found.file.prompt_fact(COMMAND, _why_skipped)
        return [entry.not_loaded(reason) if reason and not found.skipped else entry]

    def resolve(self, entries: list[Entry]) -> list[Entry]:
        commands = [entry for entry in entries if entry.kind == "file"]
        skills = without_repeats(entry for entry in entries if entry.kind == "skill")
        skills = list(_without_overridden(first_wins(skills, _why_it_wins)))
        return with_builtins(commands, skills)

    def load_parts(self, source: Source, found: Found) -> list[Part]:
        return [load_subagent(self.scan, found, source.origin)]

    def resolve_parts(self, parts: list[Part]) -> list[Part]:
        return first_wins([*BUILT_IN_SUBAGENTS, *parts], subagent_rule)


def _extension_sources(extension: Package) -> Iterator[Source]:
    for folder in (COMMANDS, SKILLS):
        origin = extension.origin(HOST.origin(folder, extension.level), "extension")
        origin = origin if folder is SKILLS else origin._replace(prefix="")
        # In a repository, a folder such as `command` may be another agent's.
        yield from folder._replace(lookalikes=()).sources(extension.directory, origin)
    # An extension's other files may be meant for other agents, so none is a near miss.
    directory = os.path.join(extension.directory, AGENTS.name)
    origin = extension.origin(HOST.origin(AGENTS, extension.level), "extension")
    layout = AGENTS.layout._replace(finds_near_misses=False)
    yield Source(origin._replace(directory=directory, prefix=""), layout)


def _why_it_wins(winner: Entry, loser: Entry) -> str:
    if winner.origin.directory == loser.origin.directory:
        return f"Both declare this `name`, and {AGENT} keeps only one in a folder."
    if winner.origin.level != loser.origin.level:
        return f"{AGENT} ranks the project's skills above the user's."
    return f"{AGENT} ranks `.agents` above `.gemini`."


def _without_overridden(skills: list[Entry]) -> Iterator[Entry]:
    """Shadow an extension's skill whose `name` another has: its prefix is only for typing."""
    loaded = [e for e in skills if e.status == "active" and not e.origin.is_published]
    winners = {known_as(e): e for e in sorted(loaded, key=lambda e: not e.origin.package)}
    reason = f"{AGENT} keeps one skill of a `name`, and ranks an extension's last."
    for entry in skills:
        is_rival = entry.status == "active" and entry.origin.is_installed
        if is_rival and (winner := winners.get(known_as(entry), entry)) is not entry:
            yield entry._replace(status="shadowed", shadowed_by=winner.path, reason=reason)
        else:
            yield entry


def _cleaned(part: str) -> str:
    part = re.sub(r"[^A-Za-z0-9_.-]", lambda match: "_" * javascript.length(match[0]), part)
    return part if len(part) <= _LONGEST_PART else part[: _LONGEST_PART - 3] + "..."


def _name_and_refusal(prompt: Prompt) -> tuple[str | None, str | None]:
    return prompt.untrimmed("name"), name_and_refusal(prompt)[1]


def _why_skipped(prompt: Prompt) -> str | None:
    """Return why the host skips a command. A limit of slash-lsp is no such reason."""
    return prompt.refusal.message if prompt.refusal and prompt.refusal.code != "limit" else None
