"""The directories in which xcsh looks for commands."""

import os
from functools import cached_property

from slash_lsp.catalog.config_files import read_config, table_at
from slash_lsp.catalog.scan import Scan
from slash_lsp.hosts.shared.omp_family.installation import Installation, Root
from slash_lsp.hosts.shared.omp_family.registries import Plugin, Registries, nearest_project
from slash_lsp.hosts.xcsh.dialect import command_dialect
from slash_lsp.hosts.xcsh.edition import AGENT, Edition
from slash_lsp.hosts.xcsh.folders import FOLDERS, PROVIDER_ROOTS, ROOT, SCRIPT_ROOTS
from slash_lsp.prompts.dialect import Dialect


class XcshInstallation(Installation):
    agent = AGENT
    root = ROOT
    folders = FOLDERS

    def __init__(self, scan: Scan, edition: Edition) -> None:
        super().__init__(scan)
        self.edition = edition
        self.bundled_extensions = edition.bundled_extensions
        self.bundled_custom_commands = edition.bundled_custom_commands

    @cached_property
    def plugins(self) -> list[Plugin]:
        scan = self.scan
        if not self.is_disabled("claude-plugins"):
            with scan.isolated(scan.cwd):
                project = nearest_project(scan, ROOT)
                return Registries(scan, AGENT).installed(
                    os.path.join(scan.home, ".claude"),
                    self.user_root,
                    project and os.path.join(project, ROOT),
                )
        return []

    def custom_command_roots(self) -> list[tuple[str, str]]:
        in_home = (os.path.join(self.scan.home, name) for name in SCRIPT_ROOTS[1:])
        user = [("user", root) for root in (self.user_directory, *in_home)]
        return user + [("project", self.scan.absolute(name)) for name in SCRIPT_ROOTS]

    def package_directories(self) -> list[str]:
        packages = os.path.join(self.user_root, "plugins")
        manifest = read_config(self.scan, os.path.join(packages, "package.json"))
        names = table_at(manifest, "dependencies")
        folders = [os.path.join(packages, "node_modules", name) for name in names]
        return folders + [plugin.directory for plugin in self.plugins]

    def template_dialect(self, source: str) -> Dialect:
        trims = self.edition.trims_fallback_description
        cleans = self.edition.cleans_request
        return command_dialect(trims_fallback=trims, cleans_request=cleans, source=source)

    def roots(self, provider: str, *, walk_up: bool = False) -> list[Root]:
        """Return a provider's directories, strongest first."""
        home = self.scan.home
        if provider == "claude-plugins":
            return [Root(provider, item.level, item.directory, item.name) for item in self.plugins]
        if provider == "agents":
            places = [("project", directory) for directory in self.project_directories()]
            return [
                Root(provider, level, os.path.join(directory, name))
                for level, directory in (*places, ("user", home))
                for name in PROVIDER_ROOTS[provider]
            ]
        (folder,) = PROVIDER_ROOTS[provider]
        special = {
            "native": self.user_directory,
            "opencode": os.path.join(home, ".config", "opencode"),
        }
        user = Root(provider, "user", special.get(provider) or os.path.join(home, folder))
        directories = self.project_directories() if walk_up else [self.scan.cwd]
        project = [Root(provider, "project", os.path.join(place, folder)) for place in directories]
        if provider == "native":
            return [*project, user]
        return [user, *(root for root in project if root.directory != user.directory)]
