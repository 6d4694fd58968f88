"""Where xcsh finds commands, and which one wins."""

import os
from collections.abc import Iterator

from slash_lsp.catalog.config_files import read_config, table_at
from slash_lsp.catalog.discovery import Discovery, Source
from slash_lsp.catalog.entries import Entry, Origin
from slash_lsp.catalog.scan import Scan
from slash_lsp.catalog.shadowing import without_repeats
from slash_lsp.catalog.walk import Found
from slash_lsp.hosts.shared.omp_family import file_commands
from slash_lsp.hosts.shared.omp_family.dialect import RENAMING_PROVIDERS
from slash_lsp.hosts.shared.omp_family.discovery import DiscoveryByKind, Steps
from slash_lsp.hosts.shared.omp_family.installation import Installation, Root
from slash_lsp.hosts.shared.omp_family.registries import Registries, nearest_project
from slash_lsp.hosts.xcsh import skills
from slash_lsp.hosts.xcsh.builtins import BUILTINS
from slash_lsp.hosts.xcsh.dialect import command_dialect
from slash_lsp.hosts.xcsh.edition import AGENT, ROOT, Edition
from slash_lsp.prompts.dialect import Dialect


class XcshInstallation(Installation):
    agent = AGENT
    builtins = BUILTINS

    def __init__(self, scan: Scan, edition: Edition) -> None:
        super().__init__(scan, edition.folders)
        self.edition = edition
        self.bundled_extensions = edition.bundled_extensions
        self.bundled_custom_commands = edition.bundled_custom_commands

    def installed_plugins(self) -> list[Root]:
        project = nearest_project(self.scan, ROOT)
        own = project and os.path.join(project, ROOT)
        found = Registries(self.scan, AGENT).installed(
            self.user_directory_of("claude"), self.user_root, own
        )
        return [Root("claude-plugins", item.level, item.directory, item.name) for item in found]

    def package_directories(self) -> list[str]:
        packages = os.path.join(self.user_root, "plugins")
        manifest = read_config(self.scan, os.path.join(packages, "package.json"))
        names = table_at(manifest, "dependencies")
        folders = [os.path.join(packages, "node_modules", name) for name in names]
        return folders + [plugin.directory for plugin in self.plugins]

    def template_dialect(self, source: str) -> Dialect:
        return command_dialect(self.edition, source=source)

    def passes_over_home(self, provider: str, *, walks: bool) -> bool:
        return provider not in ("native", "agents")


def begin(edition: Edition, scan: Scan) -> Discovery:
    of_skills = Steps[XcshInstallation](skills.sources, skills.load, skills.resolve)
    of_commands = Steps(_sources, _load, _resolve)
    return DiscoveryByKind(XcshInstallation(scan, edition), of_skills, of_commands)


def _sources(installation: XcshInstallation) -> Iterator[Source]:
    for root in file_commands.roots(installation):
        yield from file_commands.sources(installation, root)


def _load(installation: XcshInstallation, origin: Origin, found: Found) -> list[Entry]:
    edition, renames = installation.edition, origin.provider in RENAMING_PROVIDERS
    dialect = command_dialect(edition, is_native=origin.provider == "native", renames=renames)
    name = file_commands.name_of(found, dialect)
    if origin.package and edition.plugin_names_are_bare:
        return [found.entry(name, origin, dialect, f"{origin.package}:{name}")]
    return [found.entry(f"{origin.package}:{name}" if origin.package else name, origin, dialect)]


def _resolve(installation: XcshInstallation, entries: list[Entry]) -> list[Entry]:
    if not installation.edition.file_can_shadow_itself:
        entries = without_repeats(entries)
    return file_commands.resolve(installation, entries, command_dialect(Edition()))
