"""Every candidate command and subagent at one moment, indexed."""

from __future__ import annotations

import copy
from collections.abc import Callable, Collection, Iterable
from typing import Any, TypeVar

from slash_lsp.base.problems import Problem
from slash_lsp.catalog.entries import Entry, Kind
from slash_lsp.catalog.files import SourceFile, file_key
from slash_lsp.catalog.parts import Definition, Part
from slash_lsp.catalog.scan import Scan
from slash_lsp.catalog.skill_listing import Lister, SkillListing

_Value = TypeVar("_Value")


def _rank(entry: Definition) -> tuple[int, bool]:
    return ("active", "shadowed", "not-loaded").index(entry.status), not entry.is_blocked


class Catalog:
    """An index of entries by name and by file. It is immutable, so any thread may read it."""

    def __init__(
        self,
        entries: Iterable[Entry],
        scan: Scan,
        parts: Collection[Part] = (),
        lister: Lister | None = None,
    ) -> None:
        self.entries = list(entries)
        """The entries, in order of precedence within each kind."""
        self.hooks = [part for part in parts if part.kind == "hook"]
        self.parts = [part for part in parts if part.kind != "hook"]
        """The subagents, in order of precedence."""
        self.packages = frozenset(scan.packages)
        self.origins = tuple(scan.origins)
        self.problems = {path: tuple(problems) for path, problems in scan.problems.items()}
        self._problems_by_file = {file_key(path): found for path, found in self.problems.items()}
        self._derived: dict[object, Any] = {}
        self._lister = lister
        self._current: dict[object, Any] = {}
        self.warnings = tuple(dict.fromkeys(scan.warnings))
        # Positions, not entries, so that a catalog with one file swapped can share them.
        self._by_name: dict[str, list[int]] = {}
        self._by_file: dict[str, list[int]] = {}
        self._by_package: dict[str, list[int]] = {}
        for position, entry in enumerate(self.entries):
            if entry.origin.package:
                self._by_package.setdefault(entry.origin.package, []).append(position)
            for name in (entry.name, *filter(None, (*entry.aliases, entry.former_name))):
                self._by_name.setdefault(name, []).append(position)
            if entry.file:
                self._by_file.setdefault(entry.file.key, []).append(position)
        self._parts_by_name: dict[str, list[int]] = {}
        self._parts_by_file: dict[str, list[int]] = {}
        for position, part in enumerate(self.parts):
            self._parts_by_name.setdefault(part.name, []).append(position)
            if part.file:
                self._parts_by_file.setdefault(part.file.key, []).append(position)
        self.file_keys: Collection[str | None] = {*self._by_file, *self._parts_by_file}

    @property
    def definitions(self) -> list[Definition]:
        return [*self.entries, *self.parts, *self.hooks]

    def hooks_in(self, key: str | None) -> list[Part]:
        return [hook for hook in self.hooks if hook.file and hook.file.key == key]

    def parts_named(self, name: str) -> list[Part]:
        """Return every subagent with this name, whatever its status."""
        return [self.parts[at] for at in self._parts_by_name.get(name, ())]

    def find_part(self, name: str) -> Part | None:
        """Return the subagent that a name reaches."""
        return next((part for part in self.parts_named(name) if part.status == "active"), None)

    def parts_in(self, key: str | None) -> list[Part]:
        """Return the best part for each subagent that a file defines. Most define one."""
        if key not in self._parts_by_file:
            return []
        parts = (self.parts[at] for at in self._parts_by_file[key])
        return list({part.span: part for part in sorted(parts, key=_rank)[::-1]}.values())

    def all_in(self, key: str | None) -> list[Definition]:
        return [*self.in_file(key), *self.parts_in(key)]

    def defined_by(self, key: str | None) -> Definition | None:
        """Return the command or else the subagent that a file defines."""
        return self.best_in_file(key) or min(self.parts_in(key), key=_rank, default=None)

    def named(self, name: str) -> list[Entry]:
        """Return every entry with this name or alias, whatever its status."""
        return [self.entries[at] for at in self._by_name.get(name, ())]

    def is_contested(self, name: str) -> bool:
        return len(self._by_name.get(name, ())) > 1

    def may_clash(self, name: str) -> bool:
        """Whether typing it might reach another entry. A built-in's name ends at a colon."""
        return ":" in name or self.is_contested(name)

    def in_file(self, key: str | None) -> list[Entry]:
        return [*map(self.entries.__getitem__, self._by_file.get(key or "", ()))]

    def best_in_file(self, key: str | None) -> Entry | None:
        """Return a file's entry with the best status. Several paths may lead to one file."""
        entries = self.in_file(key)
        return entries[0] if len(entries) == 1 else min(entries, key=_rank, default=None)

    def definitions_in(self, key: str) -> list[Entry]:
        """Return the best entry for each command that a file defines. Most define one."""
        worst_first = sorted(self.in_file(key), key=_rank)[::-1]
        return list({entry.declaration.span: entry for entry in worst_first}.values())

    @property
    def faulty_keys(self) -> Collection[str]:
        return self._problems_by_file.keys()

    def problems_in(self, key: str) -> tuple[Problem, ...]:
        """Return the problems that discovery found in a registry, settings file or script."""
        return self._problems_by_file.get(key, ())

    def derived(self, key: object, derive: Callable[[], _Value]) -> _Value:
        """Cache a value that depends only on names and statuses, which edits do not change."""
        if key not in self._derived:
            self._derived[key] = derive()
        value: _Value = self._derived[key]
        return value

    def current(self, key: object, derive: Callable[[], _Value]) -> _Value:
        """Cache a value that depends on the files' headers and descriptions, until one changes."""
        if key not in self._current:
            self._current[key] = derive()
        value: _Value = self._current[key]
        return value

    @property
    def package_names(self) -> Collection[str]:
        return self._by_package.keys()

    def skill_listing(self, model: str | None, package: str | None = None) -> SkillListing | None:
        """Return what the model is told of all skills, or of one package's; None if it is not."""
        if not (lister := self._lister):
            return None
        positions = self._by_package[package] if package else range(len(self.entries))
        return self.current(
            (lister, model, package), lambda: lister([self.entries[at] for at in positions], model)
        )

    def find(self, name: str, kinds: Collection[Kind]) -> Entry | None:
        """Return the entry that a name runs. Within a kind, a name outranks another's alias."""
        answering = [e for e in self.named(name) if e.kind in kinds and name in e.callable_names]
        first_kind = (entry for entry in answering if entry.kind == answering[0].kind)
        return min(first_kind, key=lambda entry: entry.name != name, default=None)

    def shadowed_by(self, winner: Entry) -> list[Entry]:
        return [
            entry
            for entry in self.named(winner.name)
            if entry.status == "shadowed"
            and (entry.name, entry.kind, entry.shadowed_by)
            == (winner.name, winner.kind, winner.path)
            and entry.file is not winner.file
        ]

    def with_file(self, file: SourceFile) -> Catalog | None:
        """Return this catalog with one file's new content; None if that calls for a new scan."""
        if file.key not in self.file_keys:
            return self
        if any(each.status == "not-loaded" for each in self.all_in(file.key)):
            return None  # The cause may lie outside the text, as a byte order mark does.
        changed = copy.copy(self)
        changed.entries, changed.parts = self.entries.copy(), self.parts.copy()
        for position in self._parts_by_file.get(file.key, ()):
            changed.parts[position] = self.parts[position]._replace(file=file)
        for position, old in zip(
            self._by_file.get(file.key, ()), self.in_file(file.key), strict=True
        ):
            changed.entries[position] = entry = old._replace(file=file)
            if entry.is_hidden != old.is_hidden:
                return None  # The names that completion offers are kept with the catalog.
            if not self._current or _as_listed(entry) != _as_listed(old):
                changed._current = {}
        return changed


def _as_listed(entry: Entry) -> object:
    """Return all of a file that a listing of skills may depend on. Most edits leave it."""
    prompt = entry.read() if entry.dialect else None
    header = prompt and prompt.header and prompt.header.source.text
    return header, prompt and prompt.refusal, entry.description, entry.span
