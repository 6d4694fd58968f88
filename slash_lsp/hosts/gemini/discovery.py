"""Where Gemini CLI finds commands and skills, and how it renames those that clash."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, count

from slash_lsp.catalog.discovery import Discovery, Source
from slash_lsp.catalog.entries import Entry, Origin
from slash_lsp.catalog.package import Package
from slash_lsp.catalog.parts import Part
from slash_lsp.catalog.scan import Scan
from slash_lsp.catalog.shadowing import first_wins, without_repeats
from slash_lsp.catalog.walk import Found, without_byte_order_mark
from slash_lsp.formats import javascript
from slash_lsp.hosts.gemini import AGENT, AGENTS, COMMANDS, HOST, ROOT, SHARED_SKILLS, SKILLS
from slash_lsp.hosts.gemini.dialect import COMMAND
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
from slash_lsp.hosts.shared.builtins import named_builtins
from slash_lsp.prompts.prompt import Prompt, name_and_refusal

_BUILTINS = named_builtins(
    AGENT,
    """about agents auth bug bug-memory chat clear commands compress copy corgi directory docs
    editor export-session extensions footer gemma help hooks ide init mcp memory model oncall
    permissions plan policies privacy profile quit restore resume rewind settings setup-github
    shortcuts skills stats tasks terminal-setup theme tools upgrade vim voice background bg
    compact dir exit new statusline summarize usage""",
)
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
            name, reason = found.file.prompt_fact(dialect, name_and_refusal)
            name = name or found.parts[-1]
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
        return [*_BUILTINS, *_renamed_apart(commands, skills)]

    def load_parts(self, source: Source, found: Found) -> list[Part]:
        return [load_subagent(found, source.origin)]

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


def _clash_prefix(origin: Origin) -> str:
    if origin.kind == "skill":
        return ""
    if origin.package:
        return f"{origin.package}:"
    return "user." if origin.level == "user" else "workspace."


def _renamed_apart(commands: list[Entry], skills: list[Entry]) -> Iterator[Entry]:
    """Rename every command whose name is wanted twice: none of them keeps it."""
    wanted = Counter(entry.name for entry in (*_BUILTINS, *commands) if entry.status == "active")
    # An extension's skill already has its prefix, and takes no part.
    of_skills = {e.name for e in skills if e.status == "active" and not e.origin.package}
    wanted.update(of_skills)
    taken = set(wanted)
    for entry in (*commands, *skills):
        is_exempt = entry.kind == "skill" and entry.origin.package
        if entry.status != "active" or wanted[entry.name] == 1 or is_exempt:
            yield entry
            continue
        base = _clash_prefix(entry.origin) + entry.name
        candidates = chain([base], (f"{base}{n}" for n in count(1)))
        name = next(name for name in candidates if name not in taken)
        taken.add(name)
        is_built_in = any(builtin.name == entry.name for builtin in _BUILTINS)
        rival = "A built-in command" if is_built_in else "Another command"
        reason = f"{rival} is also called `/{entry.name}`, so {AGENT} calls this one `/{name}`."
        # Under `-p` there are no skills to clash with.
        is_by_skill = entry.kind == "file" and wanted[entry.name] == 2 and entry.name in of_skills
        if is_by_skill:
            reason = (
                f"A skill is also called `/{entry.name}`, so {AGENT}'s terminal calls this "
                f"command `/{name}`."
            )
        renamed = entry._replace(name=name, former_name=entry.name, reason=reason)
        yield renamed._replace(is_renamed_only_interactively=is_by_skill)


def _why_skipped(prompt: Prompt) -> str | None:
    """Return why the host skips a command. A limit of slash-lsp is no such reason."""
    return prompt.refusal.message if prompt.refusal and prompt.refusal.code != "limit" else None
