"""Discovery in three steps: where to look, what each file defines, and which command wins."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from slash_lsp.catalog.entries import Entry, Origin
from slash_lsp.catalog.scan import Scan
from slash_lsp.catalog.walk import Found, Layout, misplaced, single_file, walk


class Source(NamedTuple):
    """One place to look: the origin's directory, or a single file."""

    origin: Origin
    layout: Layout | None = None
    """How to walk the directory. None for a single file."""
    file: str | None = None
    lookalike: str | None = None
    """A directory to walk instead, which the host does not read but people mistake for it."""

    def files(self, scan: Scan) -> Iterable[Found]:
        if self.layout and self.lookalike:
            return misplaced(scan, self.lookalike, self.origin, self.layout)
        if self.layout:
            return walk(scan, self.origin, self.layout)
        return single_file(scan, self.file) if self.file else ()


class Discovery:
    """One host's search for commands, during one scan. Hosts subclass this."""

    def __init__(self, scan: Scan) -> None:
        self.scan = scan

    def sources(self) -> Iterable[Source]:
        """Say where to look."""
        raise NotImplementedError

    def load(self, source: Source, found: Found) -> Iterable[Entry]:
        """Turn one file into the commands that it defines, usually one."""
        raise NotImplementedError

    def resolve(self, entries: list[Entry]) -> Iterable[Entry]:
        """Decide which entries win, add the built-ins, and order them all by precedence."""
        raise NotImplementedError


def discover(scan: Scan, begin: Callable[[Scan], Discovery]) -> list[Entry]:
    """Run the three steps. A failure is reported where it happens, and costs nothing else."""
    entries: list[Entry] = []
    with scan.isolated(scan.cwd):
        discovery = begin(scan)
        with scan.isolated(scan.cwd):
            for source in discovery.sources():
                with scan.isolated(source.file or source.origin.directory or scan.cwd):
                    _load(discovery, source, entries)
        return list(discovery.resolve(entries))
    return entries


def _load(discovery: Discovery, source: Source, entries: list[Entry]) -> None:
    for found in source.files(discovery.scan):
        try:
            entries += discovery.load(source, found)
        except Exception as error:
            discovery.scan.report_failure(found.path, error)
