"""Every candidate command at one moment, indexed."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable
from typing import Any, TypeVar

from slash_lsp.base.problems import Problem
from slash_lsp.catalog.entries import Entry, Kind
from slash_lsp.catalog.files import SourceFile, file_key
from slash_lsp.catalog.scan import Scan

_Value = TypeVar("_Value")
_STATUS_RANKS = {"active": 0, "shadowed": 1, "not-loaded": 2}


class Catalog:
    """An index of entries by name and by file. It is immutable, so any thread may read it."""

    def __init__(self, entries: Iterable[Entry], scan: Scan) -> None:
        self.entries = list(entries)
        """The entries, in order of precedence within each kind."""
        self.packages = frozenset(scan.packages)
        self.origins = tuple(scan.origins)
        self.problems = {path: tuple(problems) for path, problems in scan.problems.items()}
        self._problems_by_file = {file_key(path): found for path, found in self.problems.items()}
        self._derived: dict[object, Any] = {}
        self.warnings = tuple(dict.fromkeys(scan.warnings))
        # Positions, not entries, so that a catalog with one file swapped can share them.
        self._by_name: dict[str, list[int]] = {}
        self._by_file: dict[str, list[int]] = {}
        self.file_keys: Collection[str | None] = self._by_file.keys()
        for position, entry in enumerate(self.entries):
            self._by_name.setdefault(entry.name, []).append(position)
            for alias in (
                (*entry.aliases, entry.former_name) if entry.former_name else entry.aliases
            ):
                self._by_name.setdefault(alias, []).append(position)
            if entry.file:
                self._by_file.setdefault(entry.file.key, []).append(position)

    def named(self, name: str) -> list[Entry]:
        """Return every entry with this name or alias, whatever its status."""
        return [self.entries[position] for position in self._by_name.get(name, ())]

    def is_contested(self, name: str) -> bool:
        return len(self._by_name.get(name, ())) > 1

    def may_clash(self, name: str) -> bool:
        """Whether typing it might reach another entry. A built-in's name ends at a colon."""
        return ":" in name or len(self._by_name.get(name, ())) > 1

    def in_file(self, key: str | None) -> list[Entry]:
        positions = self._by_file.get(key or "", ())
        if len(positions) == 1:  # As for nearly every file, and this is asked many times for each.
            return [self.entries[positions[0]]]
        return [self.entries[position] for position in positions]

    def best_in_file(self, key: str | None) -> Entry | None:
        """Return a file's entry with the best status. Several paths may lead to one file."""
        entries = self.in_file(key)
        if len(entries) < 2:
            return entries[0] if entries else None
        return min(entries, key=lambda entry: _STATUS_RANKS[entry.status])

    def definitions_in(self, key: str) -> list[Entry]:
        """Return the best entry for each command that a file defines. Most define one."""
        entries = self.in_file(key)
        if len(entries) < 2:
            return entries
        worst_first = sorted(entries, key=lambda entry: _STATUS_RANKS[entry.status])[::-1]
        return list({entry.declaration.span: entry for entry in worst_first}.values())

    def problems_in(self, key: str) -> tuple[Problem, ...]:
        """Return the problems that discovery found in a registry, settings file or script."""
        return self._problems_by_file.get(key, ())

    def derived(self, key: object, derive: Callable[[], _Value]) -> _Value:
        """Cache a value that depends only on names and statuses, which edits do not change."""
        if key not in self._derived:
            self._derived[key] = derive()
        value: _Value = self._derived[key]
        return value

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
        if file.key not in self._by_file:
            return self
        if any(entry.status == "not-loaded" for entry in self.in_file(file.key)):
            return None  # The cause may lie outside the text, as a byte order mark does.
        import copy

        changed = copy.copy(self)
        changed.entries = self.entries.copy()
        for position in self._by_file.get(file.key, ()):
            changed.entries[position] = entry = self.entries[position]._replace(file=file)
            if entry.is_hidden != self.entries[position].is_hidden:
                return None  # The names that completion offers are kept with the catalog.
        return changed
