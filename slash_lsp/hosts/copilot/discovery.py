"""Where Copilot finds prompt files and skills, and which one takes a name."""

import os
from collections.abc import Iterator
from functools import cached_property, partial

from slash_lsp.catalog.discovery import Discovery, Source
from slash_lsp.catalog.entries import Entry
from slash_lsp.catalog.files import SourceFile
from slash_lsp.catalog.parts import Part
from slash_lsp.catalog.scan import Scan
from slash_lsp.catalog.shadowing import first_wins, without_repeats
from slash_lsp.catalog.walk import Found
from slash_lsp.hosts.copilot import AGENT, HOST, PROMPT_ENDING, PROMPTS, SKILLS
from slash_lsp.hosts.copilot.descriptions import RESERVED_ENDING
from slash_lsp.hosts.copilot.dialect import ByteOrderMark, dialect_for, name_and_agent
from slash_lsp.hosts.copilot.names import clean_name
from slash_lsp.hosts.copilot.settings import DEBUG_LOG, ChatSettings, Location
from slash_lsp.hosts.copilot.subagents import (
    load_subagent,
    resolve_subagents,
    selectable_names,
    subagent_sources,
)
from slash_lsp.hosts.shared.builtins import named_builtins

_BUILTINS = named_builtins(
    AGENT,
    """agents autoApprove autopilot clear compact debug disableAutoApprove disableYolo exitAutopilot
    explain fix fork hooks instructions models new newNotebook plugins prompts rename setupTests
    skills tests tools vscode-pet yolo""",
)
# These two are files of Copilot Chat's, which come after the user's files of their kind.
_BUNDLED_PROMPTS = named_builtins(
    AGENT,
    """chronicle:cost-tips chronicle:improve chronicle:reindex chronicle:search chronicle:standup
    chronicle:tips plan""",
)
_BUNDLED_SKILLS = named_builtins(
    AGENT,
    """agent-customization chronicle create-agent create-hook create-instructions create-prompt
    create-skill get-search-view-results init project-setup-info-local troubleshoot""",
)
_SKILL_FOLDERS = [
    f"{root}/skills"
    for root in (".agents", ".github", ".claude", "~/.agents", "~/.copilot", "~/.claude")
]
# VS Code keeps these beside prompt files, so they are no near misses.
_OTHER_ENDINGS = (".instructions.md", ".agent.md", ".chatmode.md")


class CopilotDiscovery(Discovery):
    def __init__(self, scan: Scan) -> None:
        super().__init__(scan)
        self._settings = ChatSettings(scan)
        self._has_debug_log = self._settings.is_on(DEBUG_LOG, default=False)
        self._subagents: list[Part] = []

    def sources(self) -> Iterator[Source]:
        # First, since a prompt file that asks for an unknown agent is not sent.
        yield from subagent_sources(self._settings)
        yield from self._prompt_sources()
        places = self._settings.locations("chat.agentSkillsLocations", _SKILL_FOLDERS)
        for place in sorted(places, key=lambda place: place.level == "user"):
            layout = SKILLS.layout._replace(finds_near_misses=place.is_default)
            source = Source(HOST.origin(SKILLS, place.level, place.path), layout)
            yield source
            for name in SKILLS.lookalikes if place.is_default else ():
                yield source._replace(lookalike=os.path.join(os.path.dirname(place.path), name))

    def load(self, source: Source, found: Found) -> Iterator[Entry]:
        if found.path.endswith(_OTHER_ENDINGS):
            return
        is_skill = source.origin.kind == "skill"
        own = found.parts[-1].removesuffix(".prompt") if source.file else found.parts[-1]
        is_reserved = own.endswith(RESERVED_ENDING) and not self._has_debug_log
        mark = self._mark(found.file)
        choose = partial(dialect_for, is_skill=is_skill, mark=mark, is_reserved=is_reserved)
        dialect = choose(lacks_agent=False)
        declared, agent = found.file.prompt_fact(dialect, name_and_agent)
        name = clean_name(own if is_skill or declared is None else declared)
        if agent and agent not in self._selectable:
            dialect = choose(lacks_agent=True)
        entry = found.entry(name or own, source.origin, dialect)
        if is_skill and not self._settings.is_on("chat.useAgentSkills", default=True):
            entry = entry.not_loaded("`chat.useAgentSkills` is off.", deliberate=True)
        elif not name:
            entry = entry.not_loaded("Its `name` is empty, so it cannot be typed. Remove the key.")
        yield entry

    def resolve(self, entries: list[Entry]) -> list[Entry]:
        files = first_wins(without_repeats(entries), _why_it_wins)
        active = [entry for entry in files if entry.status == "active"]
        prompts = {entry.name for entry in active if entry.kind == "file"}
        taken = {entry.name for entry in active}
        return [
            *_BUILTINS,
            *(entry for entry in _BUNDLED_PROMPTS if entry.name not in prompts),
            *files,
            *(entry for entry in _BUNDLED_SKILLS if entry.name not in taken),
        ]

    def load_parts(self, source: Source, found: Found) -> list[Part]:
        self._subagents += (parts := list(load_subagent(self.scan, source, found)))
        return parts

    def resolve_parts(self, parts: list[Part]) -> list[Part]:
        return resolve_subagents(parts)

    def _prompt_sources(self) -> Iterator[Source]:
        default = f"{PROMPTS.root}/{PROMPTS.name}"
        key = "chat.promptFilesLocations"
        places = list(self._settings.locations(key, (default,), may_be_absolute=True))
        yield from (_added(place) for place in places if place.level == "user")
        profile = os.path.join(self._settings.profile, "prompts")
        yield Source(HOST.origin(PROMPTS, "user", profile), PROMPTS.layout)
        for place in places:
            if place.is_default:
                origin = HOST.origin(PROMPTS, place.level)
                yield from PROMPTS.sources(os.path.dirname(place.path), origin)
            elif place.level == "project":
                yield _added(place)

    def _mark(self, file: SourceFile) -> ByteOrderMark:
        if not self.scan.has_byte_order_mark(file):
            return None
        return "utf-16" if (file.data or b"") >= b"\xfe" else "utf-8"

    @cached_property
    def _selectable(self) -> frozenset[str]:
        return selectable_names(self._subagents)


def _added(place: Location) -> Source:
    """Return the source for a path in a setting. Such a folder may well hold other Markdown."""
    if place.path.endswith(PROMPT_ENDING):
        return Source(HOST.origin(PROMPTS, place.level), file=place.path)
    layout = PROMPTS.layout._replace(finds_near_misses=False)
    return Source(HOST.origin(PROMPTS, place.level, place.path), layout)


def _why_it_wins(winner: Entry, loser: Entry) -> str:
    if winner.origin.level == loser.origin.level:
        return f"{AGENT} takes the first that it finds."
    if winner.kind == "skill":
        return f"{AGENT} prefers the project's skill to the user's."
    return f"{AGENT} prefers the user's prompt file to the project's."
