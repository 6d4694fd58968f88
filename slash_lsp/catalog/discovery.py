"""Discovery in three steps: where to look, what each file defines, and which command wins."""

import os
from collections.abc import Callable, Iterable
from typing import NamedTuple

from slash_lsp.catalog.entries import Entry, Kind, Origin
from slash_lsp.catalog.files import SourceFile
from slash_lsp.catalog.links import WITHHELD, is_personal
from slash_lsp.catalog.parts import PART_KINDS, AnyDefinition, Part
from slash_lsp.catalog.scan import Scan, is_within
from slash_lsp.catalog.shadowing import first_wins
from slash_lsp.catalog.walk import Found, Layout, misplaced, single_file, walk


class Source(NamedTuple):
    """One place to look: the origin's directory, or a single file."""

    origin: Origin
    layout: Layout | None = None
    """How to walk the directory. None for a single file."""
    file: str | None = None
    lookalike: str | None = None
    """A directory to walk instead, which the host does not read but people mistake for it."""
    reason: str | None = None
    """Why the host does not read the file or lookalike, in place of the usual words."""
    declared: Entry | None = None
    """The command that a manifest declares for the file, complete but for that file."""

    def files(self, scan: Scan) -> Iterable[Found]:
        if self.layout and self.lookalike:
            return misplaced(scan, self.lookalike, self.origin, self.layout, self.reason)
        if self.layout:
            return walk(scan, self.origin, self.layout)
        found = single_file(scan, self.file) if self.file else ()
        return (each._replace(skipped=self.reason) for each in found)


class Discovery:
    """One host's search for commands, during one scan. Hosts subclass this."""

    def __init__(self, scan: Scan) -> None:
        self.scan = scan
        self.hooks: list[Part] = []
        """Those of the packages whose sources were asked for."""

    def sources(self) -> Iterable[Source]:
        """Say where to look."""
        raise NotImplementedError

    def package_sources(self, directory: str) -> Iterable[Source]:
        """Say where to look in a package, and note each plugin of it in `scan.packages`."""
        return ()

    def bare_source(self, kind: Kind, directory: str) -> Source:
        """Return a source that reads a directory as if it were the host's own of this kind."""
        folders = (source for source in self.sources() if source.layout and not source.lookalike)
        own = next(source for source in folders if source.origin.kind == kind)
        assert own.layout
        shown = os.path.relpath(directory, self.scan.cwd).replace(os.sep, "/")
        origin = own.origin._replace(
            level="project", source=f"via folder {shown}", directory=directory, is_published=True
        )
        return Source(origin, own.layout._replace(skips_node_modules=True))

    def load(self, source: Source, found: Found) -> Iterable[Entry]:
        """Turn one file into the commands that it defines, usually one."""
        raise NotImplementedError

    def resolve(self, entries: list[Entry]) -> Iterable[Entry]:
        """Decide which entries win, add the built-ins, and order them all by precedence."""
        raise NotImplementedError

    def load_parts(self, source: Source, found: Found) -> Iterable[Part]:
        """As `load`, for a source of subagents."""
        raise NotImplementedError

    def resolve_parts(self, parts: list[Part]) -> Iterable[Part]:
        """As `resolve`, for subagents. It is called before `resolve`."""
        return first_wins(parts, lambda winner, loser: "The first of a name wins.")


def discover(
    scan: Scan, begin: Callable[[Scan], Discovery], sources: Callable[[Discovery], Iterable[Source]]
) -> tuple[list[Entry], list[Part]]:
    """Run the three steps. A failure is reported where it happens, and costs nothing else."""
    entries: list[Entry] = []
    parts: list[Part] = []
    with scan.isolated(scan.cwd):
        discovery = begin(scan)
        with scan.isolated(scan.cwd):
            for source in sources(discovery):
                with scan.isolated(source.file or source.origin.directory or scan.cwd):
                    if source.origin.kind in PART_KINDS:
                        _load(scan, discovery.load_parts, source, parts)
                    else:
                        _load(scan, discovery.load, source, entries)
        with scan.isolated(scan.cwd):
            parts = [*discovery.resolve_parts(parts), *discovery.hooks]
        return list(discovery.resolve(entries)), parts
    return entries, parts


def _load(
    scan: Scan,
    load: Callable[[Source, Found], Iterable[AnyDefinition]],
    source: Source,
    entries: list[AnyDefinition],
) -> None:
    origin = source.origin
    is_projects = origin.level == "project" and not (origin.is_published or origin.is_installed)
    may_be_personal = is_projects and not is_within(source.file or origin.directory or "", scan.cwd)
    for each in source.files(scan):
        found = each
        if may_be_personal and is_personal(scan, each.path):
            # Under a key of its own, so that no report or editor finds the real text by it.
            found = each._replace(file=SourceFile(each.path + os.sep, fault=WITHHELD))
        try:
            loaded = load(source, found)
            if found.file.fault is WITHHELD and not found.skipped:
                loaded = map(_unread, loaded)
            entries += map(_blocked, loaded) if source.origin.failure else loaded
        except Exception as error:
            scan.report_failure(found.path, error)


def _unread(entry: AnyDefinition) -> AnyDefinition:
    """Give the true reason where a host has judged the empty stand-in for a file."""
    is_judged = entry.status == "not-loaded" and not entry.is_deliberate
    return entry.not_loaded(WITHHELD.message) if is_judged else entry


def _blocked(entry: AnyDefinition) -> AnyDefinition:
    if entry.status != "active":
        return entry
    reason = f"Its package does not load. {entry.origin.failure}"
    return entry.not_loaded(reason, deliberate=True)._replace(is_blocked=True)
