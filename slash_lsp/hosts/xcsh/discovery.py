"""Where xcsh finds commands, and which one wins."""

from slash_lsp.catalog.scan import Scan
from slash_lsp.hosts.shared.omp_family.discovery import DiscoveryByKind, Steps
from slash_lsp.hosts.xcsh import commands, skills
from slash_lsp.hosts.xcsh.builtins import BUILTINS
from slash_lsp.hosts.xcsh.edition import Edition
from slash_lsp.hosts.xcsh.installation import XcshInstallation


class XcshDiscovery(DiscoveryByKind[XcshInstallation]):
    builtins = BUILTINS

    def __init__(self, scan: Scan, edition: Edition) -> None:
        super().__init__(
            XcshInstallation(scan, edition),
            Steps(skills.sources, skills.load, skills.resolve),
            Steps(commands.sources, commands.load, commands.resolve),
        )
