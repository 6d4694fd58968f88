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
        self._scanned = list(entries)
        self._swapped: dict[int, Entry] = {}
        """The entries whose file has changed since the scan, by position."""
        self.packages = frozenset(scan.packages)
        self.origins = tuple(scan.origins)
        self.problems = {path: tuple(problems) for path, problems in scan.problems.items()}
        self._problems_by_file = {file_key(path): found for path, found in self.problems.items()}
        self._derived: dict[object, Any] = {}
        self.warnings = tuple(dict.fromkeys(scan.warnings))
        # Positions, not entries, so that a catalog with one file swapped can share them.
        self._by_name: dict[str, tuple[int, ...]] = {}
        self._by_file: dict[str, tuple[int, ...]] = {}
        self.file_keys: Collection[str | None] = self._by_file.keys()
        self._index()

    def _index(self) -> None:
        # Nearly every name and file has one entry, for which a tuple takes half a list's memory.
        repeats: tuple[dict[str, list[int]], ...] = ({}, {})
        by_name, by_file = self._by_name, self._by_file
        for position, entry in enumerate(self._scanned):
            only = (position,)
            if by_name.setdefault(entry.name, only) is not only:
                repeats[0].setdefault(entry.name, []).append(position)
            if entry.aliases or entry.former_name:
                for alias in filter(None, (*entry.aliases, entry.former_name)):
                    by_name.setdefault(alias, ())
                    repeats[0].setdefault(alias, []).append(position)
            if entry.file and by_file.setdefault(entry.file.key, only) is not only:
                repeats[1].setdefault(entry.file.key, []).append(position)
        for index, more in zip((by_name, by_file), repeats, strict=True):
            for key, positions in more.items():
                index[key] += tuple(positions)

    @property
    def entries(self) -> list[Entry]:
        """The entries, in order of precedence within each kind."""
        if not self._swapped:
            return self._scanned
        entries = self._scanned.copy()
        for position, entry in self._swapped.items():
            entries[position] = entry
        return entries

    def _at(self, positions: tuple[int, ...]) -> list[Entry]:
        if len(positions) == 1 and not self._swapped:  # This is asked many times for each file.
            return [self._scanned[positions[0]]]
        return [self._swapped.get(at) or self._scanned[at] for at in positions]

    def named(self, name: str) -> list[Entry]:
        """Return every entry with this name or alias, whatever its status."""
        return self._at(self._by_name.get(name, ()))

    def is_contested(self, name: str) -> bool:
        return len(self._by_name.get(name, ())) > 1

    def may_clash(self, name: str) -> bool:
        """Whether typing it might reach another entry. A built-in's name ends at a colon."""
        return ":" in name or len(self._by_name.get(name, ())) > 1

    def in_file(self, key: str | None) -> list[Entry]:
        return self._at(self._by_file.get(key or "", ()))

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
        changed._swapped = self._swapped.copy()
        for position, old in zip(self._by_file[file.key], self.in_file(file.key), strict=True):
            changed._swapped[position] = entry = old._replace(file=file)
            if entry.is_hidden != old.is_hidden:
                return None  # The names that completion offers are kept with the catalog.
        return changed
