"""What a name that reaches nothing may mean."""

import re
from collections.abc import Mapping
from itertools import accumulate, islice
from typing import NamedTuple

from slash_lsp.catalog.parts import Definition
from slash_lsp.index.name_index import NameIndex
from slash_lsp.project.view import HostView


class OwnNames(NamedTuple):
    """The commands that the project defines."""

    namespaces: frozenset[str]
    by_last_part: Mapping[str, list[str]]
    by_words: Mapping[str, list[str]]
    """By their names with hyphens for colons."""


class KnownNames:
    """The subagents or the skills of a catalog, indexed for the search for what was meant."""

    def __init__(self, view: HostView, kind: str) -> None:
        skills = (e for e in view.catalog.entries if e.kind in ("skill", "file") and e.path)
        known: list[Definition] = [*view.catalog.parts] if kind == "subagent" else [*skills]
        self.names = {each.name for each in known}
        self.packages = {each.origin.package for each in known}
        self._by_spelling: dict[str, list[Definition]] = {}
        self._by_package: dict[str | None, list[str]] = {}
        self._indexes: dict[str | None, NameIndex] = {}
        for each in (each for each in known if each.status == "active"):
            stem = re.split(r"[\\/]", each.path or "")[-1].partition(".")[0]
            for spelling in {each.name.rpartition(":")[2].casefold(), stem.casefold()}:
                self._by_spelling.setdefault(spelling, []).append(each)
            self._by_package.setdefault(each.origin.package, []).append(each.name)

    def alike(self, last: str) -> list[Definition]:
        """Return those with this name but for a prefix or letter case, or whose file has it."""
        found = self._by_spelling.get(last.casefold(), ())
        return sorted(found, key=lambda each: not each.name.endswith(f":{last}"))

    def near(self, package: str | None, *spellings: str) -> list[str]:
        """Return the likeliest name that a package, or else the project, can rely on."""
        if package not in self._indexes:
            owners = (package, None) if package else self._by_package
            names = (name for owner in owners for name in self._by_package.get(owner, ()))
            self._indexes[package] = NameIndex(names)
        return list(filter(None, map(self._indexes[package].nearest, spellings)))[:1]


def known_names(view: HostView, kind: str) -> KnownNames:
    return view.catalog.derived((KnownNames, kind), lambda: KnownNames(view, kind))


def own_names(view: HostView) -> OwnNames:
    namespaces: set[str] = set()
    by_last_part: dict[str, list[str]] = {}
    by_words: dict[str, list[str]] = {}
    for entry in view.catalog.entries:
        origin = entry.origin
        # The host's prefix for all skills is no namespace of the project's.
        is_hosts = origin.prefix and not origin.package
        if entry.path and entry.status == "active" and not (origin.is_installed or is_hosts):
            *folders, last = entry.name.split(origin.separator or ":")
            by_last_part.setdefault(last, []).append(entry.name)
            for name in {entry.name, entry.name.removeprefix(origin.prefix)}:
                by_words.setdefault(re.sub("[:/]", "-", name), []).append(entry.name)
            if folders and origin.separator != "/":  # There `/dev/null` would be one of ours.
                namespaces.update(accumulate(folders, lambda a, b: f"{a}:{b}"))
    return OwnNames(frozenset(namespaces), by_last_part, by_words)


def nearest_command(view: HostView, name: str) -> list[str]:
    entries = view.catalog.entries
    index = view.catalog.derived(
        nearest_command,
        lambda: NameIndex(e.name for e in entries if e.path and e.status == "active"),
    )
    return list(filter(None, [index.nearest(name)]))


def sibling_command(view: HostView, name: str) -> list[str]:
    """Return the shortest name in the same namespace that has all this one's words."""

    def index() -> dict[tuple[str, str], list[str]]:
        by_word: dict[tuple[str, str], list[str]] = {}
        for other in sorted(
            (e.name for e in view.catalog.entries if e.status == "active"), key=len
        ):
            space, _, own = other.rpartition(":")
            for word in set(own.split("-")):
                by_word.setdefault((space, word), []).append(other)
        return by_word

    namespace, _, last = name.rpartition(":")
    by_word, words = view.catalog.derived(sibling_command, index), set(last.split("-"))
    fewest = min((by_word.get((namespace, word), []) for word in words), key=len)
    alike = (other for other in fewest if words <= set(other.rpartition(":")[2].split("-")))
    return list(islice(alike, 1))
