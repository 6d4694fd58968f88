"""Where OpenCode finds commands and skills, and which one wins."""

import os
from collections.abc import Iterable, Iterator
from functools import partial

from slash_lsp.base.problems import Problem, quoted
from slash_lsp.catalog.config_files import json_location, strings, table_at
from slash_lsp.catalog.discovery import Discovery, Source
from slash_lsp.catalog.entries import Declaration, Entry, Kind, Origin
from slash_lsp.catalog.scan import Scan
from slash_lsp.catalog.shadowing import first_wins, without_repeats
from slash_lsp.catalog.walk import Found
from slash_lsp.hosts.opencode import AGENT, CLAUDE_SKILLS, COMMANDS, SHARED_SKILLS, SKILLS
from slash_lsp.hosts.opencode.agents import known_agents
from slash_lsp.hosts.opencode.builtins import BUILTINS
from slash_lsp.hosts.opencode.dialect import (
    Context,
    Declared,
    Markdown,
    opencode_dialect,
    read_facts,
)
from slash_lsp.hosts.opencode.installation import Installation
from slash_lsp.hosts.opencode.references import REFERENCE, Filled, References
from slash_lsp.hosts.opencode.vocabulary import wrongly_typed

_SKILL = opencode_dialect(Context(is_skill=True))


class OpenCodeDiscovery(Discovery):
    def __init__(self, scan: Scan) -> None:
        super().__init__(scan)
        self._installation = Installation(scan)
        self._dialect = opencode_dialect(Context(agents=known_agents(scan, self._installation)))
        self._references = References(scan)
        self._repaired: set[str | None] = set()
        self._faults: list[str] = []
        """What makes the configuration invalid. One is enough to break every command."""

    def sources(self) -> Iterator[Source]:
        installation = self._installation
        for path, (level, values) in installation.configs.items():
            if table_at(values, "command"):
                yield Source(_origin("file", level), file=path)
        for level, root in installation.roots:
            for folder in COMMANDS:
                yield from folder.sources(root, _origin("file", level))
        for level, root in reversed(installation.roots):
            for folder in SKILLS:
                yield from folder.sources(root, _origin("skill", level))
        yield from self._external_skills()

    def load(self, source: Source, found: Found) -> Iterable[Entry]:
        if source.file and source.origin.kind == "file":
            return self._declared_commands(source.origin, found)
        load = _skill if source.origin.kind == "skill" else self._command
        return [load(source.origin, found)]

    def resolve(self, entries: list[Entry]) -> list[Entry]:
        commands = [entry for entry in reversed(entries) if entry.kind == "file"]
        skills = [entry for entry in entries if entry.kind == "skill"]
        entries = first_wins(without_repeats([*commands, *skills]), _rule)
        if self._faults:
            entries = [_broken(entry, self._faults[0]) for entry in entries]
        return [*entries, *BUILTINS]

    def _external_skills(self) -> Iterator[Source]:
        installation, scan = self._installation, self.scan
        folders = [CLAUDE_SKILLS, SHARED_SKILLS]
        if any(
            installation.is_set(f"OPENCODE_DISABLE_CLAUDE_CODE{end}") for end in ("", "_SKILLS")
        ):
            folders.remove(CLAUDE_SKILLS)
        levels = (*(("project", path) for path in installation.projects), ("user", scan.home))
        for folder in [] if installation.is_set("OPENCODE_DISABLE_EXTERNAL_SKILLS") else folders:
            for level, path in levels:
                yield from folder.sources(os.path.join(path, folder.root), _origin("skill", level))
        for _, values in installation.configs.values():
            for path in strings(table_at(values, "skills").get("paths")):
                origin = _origin("skill", "user")._replace(directory=scan.configured_path(path))
                yield Source(origin, SHARED_SKILLS.layout)

    def _command(self, origin: Origin, found: Found) -> Entry:
        dialect = self._dialect
        facts = found.file.prompt_fact(dialect, read_facts)
        is_repeat = facts.repaired_text is not None and facts.repaired_text in self._repaired
        self._repaired.add(facts.repaired_text)
        name = ("" if is_repeat else facts.name) or "/".join(found.parts)
        if is_repeat:
            dialect = opencode_dialect(dialect.context._replace(is_repeat=True))
        entry = found.entry(name, origin, dialect)
        if facts.dropped:
            return entry.not_loaded(facts.dropped)
        if facts.has_wrong_type and entry.status == "active":
            self._faults.append(f"a value of the wrong type in {found.path}")
        return entry

    def _declared_commands(self, origin: Origin, found: Found) -> Iterator[Entry]:
        path = found.path
        for name, command in table_at(self._installation.configs[path].values, "command").items():
            locate = partial(json_location, self.scan, path, "command", name)
            values = table_at(command)
            texts = {key: value for key, value in values.items() if isinstance(value, str)}
            if key := wrongly_typed(values) or (None if "template" in texts else "template"):
                self._faults.append(f"a value of the wrong type in {path}")
                message = (
                    f"The `{key}` of {quoted(name)} is missing or of the wrong type, so "
                    f"{AGENT} fails on every command."
                )
                span = locate(key).value if key in values else locate().key
                self.scan.report(path, Problem("frontmatter-value", span, message, "error"))
            if "template" in texts:
                filled = self._filled(path, name, texts)
                declared = Declared(
                    template_span=locate("template").value,
                    settings=tuple(
                        (k, text, locate(k).value) for k, text in texts.items() if k not in filled
                    ),
                    summary=filled.get("description", Filled(texts.get("description", ""))).text,
                    filled=filled.get("template"),
                )
                dialect = opencode_dialect(self._dialect.context._replace(declared=declared))
                entry = found.entry(name, origin, dialect)
                yield entry._replace(declaration=Declaration(span=locate().key))

    def _filled(self, path: str, name: str, texts: dict[str, str]) -> dict[str, Filled]:
        """Fill in those of a command's values that have references, and report missing files."""
        filled = {
            k: self._references.fill(path, t) for k, t in texts.items() if REFERENCE.search(t)
        }
        for key, value in filled.items():
            if value.missing and self._installation.configs[path].level == "project":
                self._faults.append(f"a reference to a missing file in {path}")
                message = (
                    f"{quoted(value.missing[0], 80)} does not exist, so {AGENT} fails on every "
                    "command. Add it; the path counts from this file's folder."
                )
                span = json_location(self.scan, path, "command", name, key).value
                self.scan.report(path, Problem("missing-file", span, message, "error"))
        return filled


def _origin(kind: Kind, level: str) -> Origin:
    separator = "/" if kind == "file" else None
    return Origin(kind, "opencode", level, f"via {AGENT} {level.title()}", separator=separator)


def _skill(origin: Origin, found: Found) -> Entry:
    facts = found.file.prompt_fact(_SKILL, read_facts)
    entry = found.entry(facts.name or found.parts[-1], origin, _SKILL)
    if facts.name or found.skipped:
        return entry
    cause = (
        "whose header is invalid YAML" if facts.has_invalid_yaml else "that has no `name`. Add one"
    )
    return entry.not_loaded(facts.dropped or f"{AGENT} skips a skill {cause}.")


def _broken(entry: Entry, culprit: str) -> Entry:
    if not isinstance(entry.dialect, Markdown):  # A stray file that OpenCode does not read.
        return entry
    context = entry.dialect.context._replace(broken_by=culprit)
    return entry._replace(dialect=opencode_dialect(context))


def _rule(winner: Entry, loser: Entry) -> str:
    if loser.kind == "skill":
        return f"{AGENT} loads skills concurrently, so in fact either may win."
    return (
        f"{AGENT} lets the last one loaded win: "
        "its config folder, the project's upwards, then ~/.opencode."
    )
