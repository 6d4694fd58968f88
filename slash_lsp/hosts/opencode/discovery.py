"""Where OpenCode finds commands and skills, and which one wins."""

import os
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import groupby
from operator import itemgetter

from slash_lsp.base.problems import Problem, quoted
from slash_lsp.catalog.config_files import json_location, strings, table_at
from slash_lsp.catalog.discovery import Discovery, Source
from slash_lsp.catalog.entries import Declaration, Entry, Origin
from slash_lsp.catalog.files import file_key
from slash_lsp.catalog.parts import Part
from slash_lsp.catalog.scan import Scan
from slash_lsp.catalog.shadowing import first_wins, without_repeats
from slash_lsp.catalog.walk import Found
from slash_lsp.hosts.opencode import AGENT, CLAUDE_SKILLS, COMMANDS, HOST, SHARED_SKILLS, SKILLS
from slash_lsp.hosts.opencode.dialect import Declared, Markdown, Situation, dialect_for, read_facts
from slash_lsp.hosts.opencode.installation import Installation
from slash_lsp.hosts.opencode.permissions import SkillPermissions
from slash_lsp.hosts.opencode.references import REFERENCE, Filled, References
from slash_lsp.hosts.opencode.subagents import Subagents
from slash_lsp.hosts.opencode.vocabulary import wrongly_typed
from slash_lsp.hosts.shared.builtins import named_builtins

_BUILTINS = named_builtins(
    AGENT,
    """init review customize-opencode agents compact connect copy debug diff editor exit export fork
    help mcps models move new org redo rename sessions skills status themes thinking timeline
    timestamps undo update variants warp workspaces
    clear continue mo orgs q quit resume summarize switch-org toggle-thinking toggle-timestamps""",
)
_NO_CLAUDE_SKILLS = ("OPENCODE_DISABLE_CLAUDE_CODE", "OPENCODE_DISABLE_CLAUDE_CODE_SKILLS")
_COMMAND = dialect_for(Situation())
_SKILL = dialect_for(Situation(is_skill=True))


class OpenCodeDiscovery(Discovery):
    def __init__(self, scan: Scan) -> None:
        super().__init__(scan)
        self._installation = Installation(scan)
        self._permissions = SkillPermissions(scan, self._installation)
        self._references = References(scan)
        self._repaired: set[str | None] = set()
        self._faults: list[str] = []
        """What makes the configuration invalid. One is enough to break every command."""
        self._subagents = Subagents(scan, self._installation, self._faults)
        self._agent_names: frozenset[str] | None = None

    def sources(self) -> Iterator[Source]:
        installation = self._installation
        # A folder's own configuration is read just before its files.
        turns = {root: 2 * at for at, (_, root) in enumerate(installation.roots)}
        commands = [
            (
                turns.get(os.path.dirname(path), 0),
                Source(HOST.origin(COMMANDS[0], config.level), file=path),
            )
            for path, config in installation.configs.items()
            if table_at(config.values, "command")
        ]
        for level, root in installation.roots:
            for folder in reversed(COMMANDS):
                commands += (
                    (turns[root] + 1, s) for s in folder.sources(root, HOST.origin(folder, level))
                )
        yield from (source for _, source in sorted(commands, key=itemgetter(0)))
        for level, root in reversed(installation.roots):
            for folder in SKILLS:
                yield from folder.sources(root, HOST.origin(folder, level))
        yield from self._external_skills()
        yield from self._subagents.sources()

    def load(self, source: Source, found: Found) -> Iterable[Entry]:
        if source.file and source.origin.kind == "file":
            return self._declared_commands(source.origin, found)
        load = _skill if source.origin.kind == "skill" else self._command
        return [load(source.origin, found)]

    def resolve(self, entries: list[Entry]) -> list[Entry]:
        commands = _merged([entry for entry in entries if entry.kind == "file"])[::-1]
        skills = [entry for entry in entries if entry.kind == "skill"]
        entries = first_wins(without_repeats([*commands, *skills]), _rule)
        entries = [e._replace(is_deliberate=True) if _includes_winner(e) else e for e in entries]
        return [*map(self._situated, entries), *_BUILTINS]

    def load_parts(self, source: Source, found: Found) -> Iterator[Part]:
        return self._subagents.load(source, found)

    def resolve_parts(self, parts: list[Part]) -> list[Part]:
        parts = list(self._subagents.resolve(parts))
        self._agent_names = self._subagents.names(parts)
        return parts

    def _situated(self, entry: Entry) -> Entry:
        if not isinstance(entry.dialect, Markdown):  # A stray file that OpenCode does not read.
            return entry
        culprit = next(iter(self._faults), None)
        situation = entry.dialect.situation._replace(broken_by=culprit, agents=self._agent_names)
        if entry.kind == "skill" and not entry.origin.is_published:
            action, owner = self._permissions.action(entry.name)
            denied_by = owner if action == "deny" else None
            situation = situation._replace(denied_by=denied_by, is_unguarded=action == "allow")
        return entry._replace(dialect=dialect_for(situation))

    def _external_skills(self) -> Iterator[Source]:
        installation, scan = self._installation, self.scan
        folders = [CLAUDE_SKILLS, SHARED_SKILLS]
        if any(map(installation.is_set, _NO_CLAUDE_SKILLS)):
            folders.remove(CLAUDE_SKILLS)
        levels = (*(("project", path) for path in installation.projects), ("user", scan.home))
        for folder in [] if installation.is_set("OPENCODE_DISABLE_EXTERNAL_SKILLS") else folders:
            for level, path in levels:
                root = os.path.join(path, folder.root)
                yield from folder.sources(root, HOST.origin(folder, level))
        tables = (table_at(config.values, "skills") for config in installation.configs.values())
        lists: list[object] = [[], *(table["paths"] for table in tables if "paths" in table)]
        for path in strings(lists[-1]):  # A later list replaces an earlier one.
            origin = HOST.origin(SHARED_SKILLS, "user", scan.configured_path(path))
            yield Source(origin, SKILLS[0].layout)

    def _command(self, origin: Origin, found: Found) -> Entry:
        dialect = _COMMAND
        facts = found.file.prompt_fact(dialect, read_facts)
        is_repeat = facts.repaired_text is not None and facts.repaired_text in self._repaired
        self._repaired.add(facts.repaired_text)
        name = "/".join(found.parts) if is_repeat or facts.command is None else facts.command
        if is_repeat:
            dialect = dialect_for(dialect.situation._replace(is_repeat=True))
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
                plain = tuple((k, v, locate(k).value) for k, v in texts.items() if k not in filled)
                summary = filled.get("description", Filled(texts.get("description", ""))).text
                span = locate("template").value
                declared = Declared(span, plain, summary, filled.get("template"))
                dialect = dialect_for(Situation(declared=declared))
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


def _skill(origin: Origin, found: Found) -> Entry:
    facts = found.file.prompt_fact(_SKILL, read_facts)
    entry = found.entry(found.parts[-1] if facts.name is None else facts.name, origin, _SKILL)
    if found.skipped or (facts.name is not None and not facts.has_odd_description):
        return entry
    if facts.name is not None:
        return entry.not_loaded(f"{AGENT} skips a skill whose `description` is not text.")
    cause = (
        "whose header is invalid YAML" if facts.has_invalid_yaml else "that has no `name`. Add one"
    )
    return entry.not_loaded(facts.dropped or f"{AGENT} skips a skill {cause}.")


def _merged(commands: list[Entry]) -> list[Entry]:
    """Put commands in the order of loading, each with the description that it inherits."""
    merged: list[Entry] = []
    described: dict[str, str] = {}
    for _, batch in groupby(commands, _root):
        earlier: dict[str, str] = {}
        # The files under one root replace each other. The deepest tends to be found last.
        for entry in sorted(batch, key=lambda entry: (entry.path or "").count(os.sep)):
            if entry.status == "active" and entry.file and isinstance(entry.dialect, Markdown):
                situation = entry.dialect.situation
                inherited = earlier.setdefault(entry.name, described.get(entry.name, ""))
                declared = situation.declared
                own = (
                    declared.summary
                    if declared
                    else entry.file.prompt_fact(entry.dialect, read_facts).description
                )
                described[entry.name] = own or inherited
                if inherited and not own:
                    entry = entry._replace(
                        dialect=dialect_for(situation._replace(inherited=inherited))
                    )
            merged.append(entry)
    return merged


def _root(entry: Entry) -> str | None:
    """Return the folder above `commands`, or the configuration file that declares it."""
    return os.path.dirname(entry.origin.directory or "") or entry.path


def _includes_winner(entry: Entry) -> bool:
    """Whether a command in the configuration takes its text from the file that shadows it."""
    if not entry.shadowed_by or not isinstance(entry.dialect, Markdown):
        return False
    filled = declared.filled if (declared := entry.dialect.situation.declared) else None
    return bool(filled and file_key(entry.shadowed_by) in filled.included)


def _rule(winner: Entry, loser: Entry) -> str:
    if loser.kind == "skill":
        return f"{AGENT} loads skills concurrently, so in fact either may win."
    if _root(winner) == _root(loser):
        return f"{AGENT} finds these files in no fixed order, so in fact either may win."
    return (
        f"{AGENT} lets the last one loaded win: "
        "its config folder, the project's upwards, then ~/.opencode."
    )
