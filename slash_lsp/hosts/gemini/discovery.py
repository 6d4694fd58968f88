"""Where Gemini CLI finds commands and skills, and how it renames those that clash."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, count

from slash_lsp.catalog.discovery import Discovery, Source
from slash_lsp.catalog.entries import Entry, Origin
from slash_lsp.catalog.scan import Scan
from slash_lsp.catalog.shadowing import first_wins, without_repeats
from slash_lsp.catalog.walk import Found, without_byte_order_mark
from slash_lsp.formats import javascript
from slash_lsp.hosts.base import Folder
from slash_lsp.hosts.gemini import AGENT, COMMANDS, ROOT, SHARED_SKILLS, SKILLS
from slash_lsp.hosts.gemini.builtins import BUILTINS
from slash_lsp.hosts.gemini.dialect import COMMAND
from slash_lsp.hosts.gemini.plugins import Extension, enabled_extensions, read_extension
from slash_lsp.hosts.gemini.settings import SkillSettings
from slash_lsp.hosts.gemini.skills import SKILL, command_name, stored_name
from slash_lsp.prompts.prompt import Prompt

_LONGEST_PART = 50
_SKILL_RULE = f"{AGENT} ranks the project's skills above the user's, and `.agents` above `.gemini`."


class GeminiDiscovery(Discovery):
    def __init__(self, scan: Scan) -> None:
        super().__init__(scan)
        self._home = scan.directory_from("GEMINI_CLI_HOME", scan.home)
        self._skill_settings = SkillSettings(scan, (self._home, scan.cwd))

    def sources(self) -> Iterator[Source]:
        scan, home = self.scan, self._home
        levels = [("user", home), *([("project", scan.cwd)] if scan.cwd != home else [])]
        for level, directory in levels:
            yield from COMMANDS.sources(os.path.join(directory, ROOT), _origin(COMMANDS, level))
        for level, directory in reversed(levels):
            for folder in (SHARED_SKILLS, SKILLS):
                yield from folder.sources(
                    os.path.join(directory, folder.root), _origin(folder, level)
                )
        if scan.exists(root := os.path.join(home, ROOT, "extensions")):
            for extension in sorted(enabled_extensions(scan, root), key=lambda each: each.name):
                yield from _extension_sources(extension, is_published=False)

    def package_sources(self, directory: str) -> Iterator[Source]:
        if extension := read_extension(self.scan, directory, is_published=True):
            self.scan.packages.add(directory)
            yield from _extension_sources(extension, is_published=True)

    def load(self, source: Source, found: Found) -> Iterator[Entry]:
        origin = source.origin
        if origin.kind == "skill":
            name, reason = found.file.prompt_fact(SKILL, SKILL.name_and_fault)
            name = name or found.parts[-1]
            entry = found.entry(origin.prefix + command_name(name), origin, SKILL)
            why_off = self._skill_settings.why_off(stored_name(name))
            if why_off and not (origin.is_published or reason or found.skipped):
                entry = entry.not_loaded(why_off, deliberate=True)
        else:
            found = without_byte_order_mark(self.scan, AGENT, found)
            entry = found.entry(":".join(map(_cleaned, found.parts)), origin, COMMAND)
            is_parsed = not (found.skipped or found.file.fault)
            reason = found.file.prompt_fact(COMMAND, _why_skipped) if is_parsed else None
        yield entry.not_loaded(reason) if reason and not found.skipped else entry

    def resolve(self, entries: list[Entry]) -> list[Entry]:
        commands = [entry for entry in entries if entry.kind == "file"]
        skills = without_repeats(entry for entry in entries if entry.kind == "skill")
        return [*BUILTINS, *_renamed_apart(commands, first_wins(skills, lambda *_: _SKILL_RULE))]


def _extension_sources(extension: Extension, *, is_published: bool) -> Iterator[Source]:
    for folder in (COMMANDS, SKILLS):
        origin = _origin(folder, "user")._replace(
            provider="gemini-extensions",
            source=f"via extension {extension.name}",
            prefix=f"{extension.name}:" if folder is SKILLS else "",
            is_installed=not is_published,
            package=extension.name,
            is_published=is_published,
            failure=extension.failure,
        )
        yield from folder.sources(extension.directory, origin)


def _origin(folder: Folder, level: str) -> Origin:
    separator = ":" if folder is COMMANDS else None
    return Origin(folder.kind, "gemini", level, f"via {AGENT} {level.title()}", separator=separator)


def _cleaned(part: str) -> str:
    part = re.sub(r"[^A-Za-z0-9_.-]", lambda match: "_" * javascript.length(match[0]), part)
    return part if len(part) <= _LONGEST_PART else part[: _LONGEST_PART - 3] + "..."


def _why_skipped(prompt: Prompt) -> str | None:
    return prompt.refusal.message if prompt.refusal else None


def _clash_prefix(origin: Origin) -> str:
    if origin.kind == "skill":
        return ""
    if origin.package:
        return f"{origin.package}:"
    return "user." if origin.level == "user" else "workspace."


def _renamed_apart(commands: list[Entry], skills: list[Entry]) -> Iterator[Entry]:
    """Rename every command whose name is wanted twice: none of them keeps it."""
    wanted = Counter(entry.name for entry in (*BUILTINS, *commands) if entry.status == "active")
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
        name = next(
            name for name in chain([base], (f"{base}{n}" for n in count(1))) if name not in taken
        )
        taken.add(name)
        is_built_in = any(builtin.name == entry.name for builtin in BUILTINS)
        rival = "A built-in command" if is_built_in else "Another command"
        reason = f"{rival} is also called `/{entry.name}`, so {AGENT} calls this one `/{name}`."
        # Under `-p` there are no skills to clash with.
        is_by_skill = entry.kind == "file" and wanted[entry.name] == 2 and entry.name in of_skills
        if is_by_skill:
            reason = (
                f"A skill is also called `/{entry.name}`, so {AGENT}'s terminal calls this "
                f"command `/{name}`."
            )
        yield entry._replace(
            name=name,
            former_name=entry.name,
            reason=reason,
            is_renamed_only_interactively=is_by_skill,
        )
