"""One host's view of a project: what editor features and diagnostic rules read."""

from collections.abc import Mapping
from typing import NamedTuple

from slash_lsp.catalog.catalog import Catalog
from slash_lsp.catalog.files import file_key
from slash_lsp.catalog.scan import Child, Environment, ListingStamp, Scan, Signature, is_within
from slash_lsp.hosts.base import Host
from slash_lsp.pipeline.routing import Router
from slash_lsp.project.settings import Settings


class Footprint(NamedTuple):
    """What a scan looked at. While none of it changes, a new scan would find the same."""

    directories: Mapping[str, ListingStamp | None]
    probes: Mapping[str, Signature]
    routes: Mapping[str, Signature]


class HostView(NamedTuple):
    environment: Environment
    settings: Settings
    host: Host
    catalog: Catalog
    package: str | None = None
    """For a view of one package as its users will have it, the package's directory."""
    is_guest: bool = False
    """Whether the project does not use this host, and it is here only for some file's sake."""
    is_peer: bool = False
    """Whether it judges no file of its package, and is only compared with the host that does."""
    is_stand_in: bool = False
    """Whether its loose skills are for another agent, and this host judges them only by default."""
    holds_pages: bool = False
    """Whether its loose skills lie inside another skill, where this host loads none."""

    @property
    def router(self) -> Router:
        return Router(self.catalog, self.host.route, self.host.name)

    @property
    def failures(self) -> list[str]:
        """The internal errors that make this catalog incomplete."""
        return [
            f"{path}: {problem.message}"
            for path, problems in self.catalog.problems.items()
            for problem in problems
            if problem.code == "discovery-failed"
        ]

    def warnings(self) -> list[str]:
        faults = (
            f"{entry.path}: {entry.file.fault.message}"
            for entry in self.catalog.definitions
            if entry.file and entry.file.fault
        )
        return list(dict.fromkeys((*self.catalog.warnings, *faults)))

    def could_hold(self, key: str) -> bool:
        """Whether a new file would lie in a directory that the host reads, links resolved."""
        origins = self.catalog.origins
        directories = self.catalog.derived(
            "directories", lambda: [file_key(o.directory) for o in origins if o.directory]
        )
        return any(is_within(key, directory) for directory in directories)

    def reads(self, path: str) -> bool:
        """Whether a path lies in a directory that the host reads from here."""
        return any(o.directory and is_within(path, o.directory) for o in self.catalog.origins)

    def children(self, directory: str) -> list[Child]:
        """List a directory for an editor feature. A rule asks its `Disk` instead."""
        return Scan(self.environment, {}, {}).children(directory)
