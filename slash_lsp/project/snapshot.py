"""One directory as one host sees it at one moment. Everything above this layer reads these."""

import os
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from slash_lsp.catalog.catalog import Catalog
from slash_lsp.catalog.entries import Entry, Origin
from slash_lsp.catalog.files import SourceFile, file_key
from slash_lsp.catalog.scan import Child, Environment, Scan, Signature, is_within
from slash_lsp.catalog.shadowing import outranking
from slash_lsp.catalog.walk import Layout, walk
from slash_lsp.hosts import DEFAULT_HOST, get_host
from slash_lsp.hosts.base import Host
from slash_lsp.pipeline.routing import Router
from slash_lsp.project.settings import Settings, load_settings

_MOST_POLLED = 300


class Footprint(NamedTuple):
    """What a scan looked at. While none of it changes, a new scan would find the same."""

    directories: frozenset[str]
    probes: Mapping[str, Signature]
    routes: Mapping[str, Signature]
    attached: dict[str, bool]
    """Whether each path that a diagnostic asked about was there. It grows as files are checked."""


class Snapshot(NamedTuple):
    environment: Environment
    host: Host
    settings: Settings
    catalog: Catalog
    footprint: Footprint
    others: tuple["Snapshot", ...] = ()
    """The same directory as each `alsoCheck` host sees it."""

    @property
    def router(self) -> Router:
        return Router(self.catalog, self.host.route)

    def warnings(self) -> list[str]:
        faults = (
            f"{entry.path}: {entry.file.fault.message}"
            for entry in self.catalog.entries
            if entry.file and entry.file.fault
        )
        return list(dict.fromkeys((*self.catalog.warnings, *faults)))

    def command_directories(self) -> list[str]:
        """The key of each directory that the host reads, whether or not it exists."""
        origins = self.catalog.origins
        return self.catalog.derived(
            "directories", lambda: [file_key(o.directory) for o in origins if o.directory]
        )

    def reads(self, path: str) -> bool:
        """Whether a path lies in a directory that the host reads from here."""
        return any(o.directory and is_within(path, o.directory) for o in self.catalog.origins)

    def lists_same_as(self, earlier: "Snapshot", changed: set[str] | None) -> bool:
        """Whether a listing is unchanged, given the files that changed, or None after a scan."""
        if changed is None:
            return self.host is earlier.host and self.catalog.entries == earlier.catalog.entries
        now, before = (
            [(e.description, e.hint) for key in changed for e in snapshot.catalog.in_file(key)]
            for snapshot in (self, earlier)
        )
        return now == before

    def has(self, path: str) -> bool:
        """Whether a path exists. The watcher will notice if that changes."""
        exists = os.path.exists(path)
        attached = self.footprint.attached
        attached[path] = attached.pop(path, exists)
        # The paths asked about longest ago make way, such as those typed half-way.
        for stale in list(attached)[:-_MOST_POLLED] if len(attached) > _MOST_POLLED else ():
            attached.pop(stale, None)
        return exists

    def children(self, directory: str) -> list[Child]:
        return Scan(self.environment, {}, {}).children(directory)

    def as_host(self, name: str) -> "Snapshot":
        return take_snapshot(self.environment, {"host": name}, previous=self)

    def supposing(self, file: SourceFile) -> "Snapshot":
        """What a scan would find if this file were there too."""
        unsaved = {key: held for key, held in self.catalog.files.items() if held.data is None}
        return take_snapshot(
            self.environment,
            {"host": self.host.name},
            previous=self,
            unsaved=unsaved | {file.key: file},
        )

    def markdown_files(self) -> Iterator[tuple[str, SourceFile]]:
        """The project's Markdown that is not ignored, and its command files even if they are."""
        cwd = self.environment.cwd
        layout = Layout(
            "",
            ignore_files="anywhere",
            follows_folder_links=False,
            follows_file_links=False,
            skips_node_modules=True,
            finds_near_misses=False,
        )
        scan = Scan(self.environment, self.catalog.files, {})
        yield from (
            (found.path, found.file)
            for found in walk(scan, Origin("file", "", None, "", cwd), layout)
        )
        real = file_key(cwd)
        for entry in self.catalog.entries:
            if entry.dialect and entry.file and entry.path and is_within(entry.file.key, real):
                yield entry.path, entry.file

    def with_file(self, file: SourceFile) -> "Snapshot | None":
        """This snapshot with one file's new content; None if that calls for a new scan."""
        catalog = self.catalog.with_file(file)
        if catalog is self.catalog:
            return self
        others = tuple(filter(None, (other.with_file(file) for other in self.others)))
        is_swapped = catalog and len(others) == len(self.others)
        return self._replace(catalog=catalog, others=others) if catalog and is_swapped else None


def current_environment(
    cwd: str | os.PathLike[str], home: str | os.PathLike[str] | None = None
) -> Environment:
    home = os.path.expanduser("~") if home is None else home
    return Environment(os.path.abspath(cwd), os.path.abspath(home), dict(os.environ))


def take_snapshot(
    environment: Environment,
    overrides: Mapping[str, Any],
    *,
    default_host: str = DEFAULT_HOST,
    previous: Snapshot | None = None,
    changed: Collection[str] | None = None,
    unsaved: Mapping[str, SourceFile] | None = None,
    registered: Sequence[Entry] = (),
    defers_reading: bool = False,
) -> Snapshot:
    """Scan the disk. Files that are unchanged since `previous` are not read again.

    If the keys of all that have `changed` are given, the others are not even looked at.
    """
    known = previous.catalog.files if previous else {}
    scan = Scan(environment, known, unsaved or {}, changed=changed, defers_reading=defers_reading)
    settings = load_settings(scan, overrides)
    host = get_host(settings.host or default_host)
    also = [get_host(name) for name in settings.also_check if name != host.name]
    other_catalogs = [_catalog(scan.for_another_host(), other, ()) for other in also]
    # Built last, so that it knows every file whose change could matter to any of them.
    catalog = _catalog(scan, host, registered)
    footprint = Footprint(frozenset(scan.listed), scan.probes, scan.routes, {})
    others = tuple(
        Snapshot(environment, other, settings, found, footprint)
        for other, found in zip(also, other_catalogs, strict=True)
    )
    return Snapshot(environment, host, settings, catalog, footprint, others)


def _catalog(scan: Scan, host: Host, registered: Sequence[Entry]) -> Catalog:
    entries = scan.isolated(host.name, lambda: host.discover(scan))
    kinds = {kind for step in host.route.steps for kind in step.kinds}
    return Catalog(
        outranking([entry for entry in registered if entry.kind in kinds], entries), scan
    )
