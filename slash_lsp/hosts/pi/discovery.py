"""Which of the files in pi's places load, and which of them wins a name."""

import os
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from slash_lsp.catalog.discovery import Discovery, Source
from slash_lsp.catalog.entries import Entry, Kind, Origin
from slash_lsp.catalog.links import WITHHELD
from slash_lsp.catalog.scan import Scan
from slash_lsp.catalog.shadowing import first_wins, without_repeats
from slash_lsp.catalog.walk import SKILL_FILE, Found
from slash_lsp.hosts.pi import AGENT, PROMPTS, SKILLS
from slash_lsp.hosts.pi.dialect import SKILL, TEMPLATE, UNREADABLE_SKILL
from slash_lsp.hosts.pi.filters import Filter, is_override
from slash_lsp.hosts.pi.packages import package_places, published_places
from slash_lsp.hosts.pi.places import Place, configured_places, origin_for, standard_places
from slash_lsp.hosts.pi.settings import can_read_files, is_trusted, project_scope, user_scope
from slash_lsp.hosts.pi.tree import Tree
from slash_lsp.hosts.shared.builtins import named_builtins

# With anything after the name, pi does not recognise these, and tries the templates.
_BARE = """arminsayshi changelog clone copy debug dementedelves fork hotkeys logout new quit radius
    reload resume scoped-models session settings share tree trust"""
_BUILTINS = (
    *named_builtins(AGENT, "bug compact export import login model name thinking"),
    *named_builtins(AGENT, _BARE, takes_arguments=False),
)
# These come from bundled extensions, and so work outside the terminal too.
_BUNDLED = {"llama": "builtin:llama.cpp", "mcp": "builtin:mcp"}
_UNTRUSTED = f"{AGENT} is set not to trust this project. Run `/trust` in it."
_SWITCHED_OFF = f"A pattern in settings.json switches it off. Run `{AGENT} config` to change that."
_Position = tuple[int, int, list[bytes]]
"""A file's rank, its place's number, and its path, which together give the order of loading."""


class _Search(NamedTuple):
    """One place, as it is being read."""

    place: Place
    number: int
    tree: Tree | None
    loose: Collection[str]


class PiDiscovery(Discovery):
    def __init__(self, scan: Scan) -> None:
        super().__init__(scan)
        user = user_scope(scan)
        self._is_trusted = is_trusted(scan, user)
        self._scopes = (project_scope(scan, is_trusted=self._is_trusted), user)
        self._can_read = can_read_files(*self._scopes)
        self._searches: dict[object, _Search] = {}
        self._reached: dict[tuple[Kind, str | None], tuple[_Position, Entry]] = {}
        """The files that pi comes upon, whether or not they then load."""

    def sources(self) -> Iterator[Source]:
        # A file that several places offer belongs to the first, which is not the strongest.
        places = list(package_places(self.scan, self._scopes))
        for find in (configured_places, standard_places):
            places += (place for scope in self._scopes for place in find(self.scan, scope))
        return self._sources_in(places)

    def package_sources(self, directory: str) -> Iterator[Source]:
        return self._sources_in(published_places(self.scan, directory))

    def _sources_in(self, places: Iterable[Place]) -> Iterator[Source]:
        for place in places:
            loose = self._search(place).loose
            yield place.source
            yield from (Source(place.source.origin, file=path) for path in loose)

    def bare_source(self, kind: Kind, directory: str) -> Source:
        folder = SKILLS if kind == "skill" else PROMPTS
        shown = os.path.relpath(directory, self.scan.cwd).replace(os.sep, "/")
        origin = origin_for(folder, "pi", "project", f"folder {shown}")
        origin = origin._replace(directory=directory, is_published=True)
        return Source(origin, folder.layout._replace(skips_node_modules=True))

    def _search(self, place: Place) -> _Search:
        """Return the search that a place is part of. The first to name a folder starts it."""
        origin, lookalike = place.source.origin, place.source.lookalike
        path = lookalike or origin.directory or place.source.file
        key = (origin.kind, origin.level, origin.source, path)
        if key not in self._searches:
            tree = Tree(self.scan, origin.directory) if origin.directory and not lookalike else None
            has_loose = origin.kind == "skill" and (origin.package or not origin.is_published)
            loose = tree.loose_files(is_shared=place.is_shared) if tree and has_loose else ()
            self._searches[key] = _Search(place, len(self._searches), tree, dict.fromkeys(loose))
        return self._searches[key]

    def load(self, source: Source, found: Found) -> Iterator[Entry]:
        search = self._search(Place(source))
        origin, path, tree = source.origin, found.path, search.tree
        is_skill_walk = source.layout and origin.kind == "skill"
        if tree and is_skill_walk and (path in search.loose or tree.is_inside_a_skill(path)):
            return
        if tree and not found.skipped:
            found = found._replace(skipped=tree.why_ignored(path))
        entry, fault = _entry(origin, found)
        if entry.dialect is SKILL and not self._can_read and not origin.is_published:
            entry = entry._replace(dialect=UNREADABLE_SKILL)
        is_document = origin.kind == "skill" and os.path.basename(path) != SKILL_FILE
        # Loose Markdown that does not even try to be a skill is passed over without a word.
        if is_document and tree and fault and not found.file.fact(_declares_a_skill):
            return
        if found.skipped:
            yield entry
            return
        is_on = search.place.selection(path)
        if is_on is None and origin.is_published:
            yield entry.not_loaded("A pattern in package.json leaves it out.", deliberate=True)
        if is_on is None or (origin.kind, path) in self._reached:
            return
        if not self._is_trusted and origin.level == "project" and not origin.is_published:
            yield entry.not_loaded(_UNTRUSTED, deliberate=True)
            return
        if not is_on:
            entry = entry.not_loaded(_SWITCHED_OFF, deliberate=True)
        elif fault:
            entry = entry.not_loaded(fault)
        position = (_rank(origin), search.number, os.fsencode(path).split(os.sep.encode()))
        self._reached[origin.kind, path] = (position, entry)
        yield entry

    def resolve(self, entries: list[Entry]) -> list[Entry]:
        reached = [entry for _, entry in sorted(self._reached.values(), key=lambda item: item[0])]
        # What one place skips, another may load.
        missed = [entry for entry in entries if (entry.kind, entry.path) not in self._reached]
        ranked = first_wins(_once_per_file(reached), _why_it_wins)
        names = " ".join(name for name, path in _BUNDLED.items() if self._loads_extension(path))
        bundled = named_builtins(AGENT, names, "extension")
        return [*_BUILTINS, *bundled, *ranked, *without_repeats(missed)]

    def _loads_extension(self, path: str) -> bool:
        """Whether a bundled extension is on. The project's last pattern beats all the user's."""
        project, user = (
            Filter(list(filter(is_override, scope.entries("extensions"))), os.curdir, self.scan)
            for scope in self._scopes
        )
        verdict = project.last_verdict(path)
        return user.allows(path) if verdict is None else verdict


def _entry(origin: Origin, found: Found) -> tuple[Entry, str | None]:
    """Return a file's entry, and what in its text makes pi skip it."""
    dialect = SKILL if origin.kind == "skill" else TEMPLATE
    name, fault = found.file.prompt_fact(dialect, dialect.name_and_fault)
    if fault and found.file.fault is WITHHELD:  # What was judged is an empty stand-in.
        fault = WITHHELD.message
    # Even a skill that is a loose file is named after its folder.
    is_named_by_folder = origin.kind == "skill" and not found.proper_path
    folder = os.path.basename(os.path.dirname(found.path))
    default = folder if is_named_by_folder else found.parts[-1]
    return found.entry(origin.prefix + (name or default), origin, dialect), fault


def _declares_a_skill(text: str) -> bool:
    return text.startswith("---") and "\ndescription:" in text.partition("\n---")[0]


def _rank(origin: Origin) -> int:
    if origin.provider == "pi-packages":
        return 4
    return 2 * (origin.level == "user") + (origin.provider == "pi")


def _once_per_file(entries: list[Entry]) -> Iterator[Entry]:
    """Keep each file under the first of the paths that lead to it, as pi does."""
    firsts: dict[object, Entry] = {}
    for entry in entries:
        first = firsts.setdefault((entry.kind, entry.file and entry.file.key), entry)
        if first is entry:
            yield entry
        elif first.name != entry.name:
            yield entry.not_loaded(
                f"{AGENT} loads a file only once, and reaches this one first as {first.path}. "
                "Make a copy instead of a link."
            )


def _why_it_wins(winner: Entry, loser: Entry) -> str:
    if _rank(winner.origin) == _rank(loser.origin):
        return f"{AGENT} keeps the first that it finds."
    if loser.origin.package:
        return f"{AGENT} ranks a package's last."
    if winner.origin.level != loser.origin.level:
        return f"{AGENT} ranks the project's above the user's."
    return f"{AGENT} ranks a path in settings.json above its own folders."
