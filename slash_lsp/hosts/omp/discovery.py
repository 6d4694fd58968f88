"""Where omp finds commands, and which one wins."""

from collections.abc import Iterator

from slash_lsp.catalog.discovery import Source
from slash_lsp.catalog.entries import Entry
from slash_lsp.catalog.scan import Scan
from slash_lsp.catalog.walk import Found
from slash_lsp.hosts.omp import commands, skills
from slash_lsp.hosts.omp.builtins import BUILTINS
from slash_lsp.hosts.omp.installation import OmpInstallation
from slash_lsp.hosts.shared.omp_family.discovery import DiscoveryByKind, Steps

_IN_HOME = "Started in the home directory, omp moves to a temporary one, so home is no project."


class OmpDiscovery(DiscoveryByKind[OmpInstallation]):
    builtins = BUILTINS

    def __init__(self, scan: Scan) -> None:
        super().__init__(
            OmpInstallation(scan),
            Steps(skills.sources, skills.load, skills.resolve),
            Steps(commands.sources, commands.load, commands.resolve),
        )

    def load(self, source: Source, found: Found) -> Iterator[Entry]:
        is_left = source.origin.level == "project" and self.scan.cwd == self.scan.home
        for entry in super().load(source, found):
            yield entry.not_loaded(_IN_HOME, deliberate=True) if is_left else entry
