"""The points on which xcsh's documented design and its releases differ."""

from typing import NamedTuple

from slash_lsp.catalog.walk import Layout
from slash_lsp.formats.javascript import WHITESPACE
from slash_lsp.hosts.shared.omp_family.folders import Folders, make_folders

AGENT = "xcsh"
ROOT = ".xcsh"


class Edition(NamedTuple):
    """The behaviour of one edition of xcsh. The defaults are the documented design."""

    providers: tuple[str, ...] = ("native", "claude", "claude-plugins", "codex")
    reads_subfolders: bool = False
    plugin_names_are_bare: bool = True
    gitignore_needs_repository: bool = False
    negation_unhides: bool = False
    native_yaml_is_fatal: bool = True
    trims_fallback_description: bool = True
    cuts_renamed_header_twice: bool = False
    cleans_request: bool = False
    name_separators: str = WHITESPACE
    file_can_shadow_itself: bool = False
    bundled_extensions: tuple[tuple[str, str], ...] = ()
    """The name and description of each bundled extension command."""
    bundled_custom_commands: tuple[tuple[str, str], ...] = ()

    @property
    def folders(self) -> Folders:
        layout = Layout(
            AGENT,
            hidden="unless-listed" if self.negation_unhides else "skipped",
            ignore_files="in-repository" if self.gitignore_needs_repository else "anywhere",
            follows_folder_links=False,
            skips_node_modules=True,
        )
        layout = layout if self.reads_subfolders else layout._replace(depths=range(1))
        return make_folders(AGENT, ROOT, dict.fromkeys(self.providers, layout))


RELEASE_17 = Edition(
    providers=("native", "claude", "claude-plugins", "agents", "codex", "opencode"),
    reads_subfolders=True,
    plugin_names_are_bare=False,
    gitignore_needs_repository=True,
    negation_unhides=True,
    native_yaml_is_fatal=False,
    trims_fallback_description=False,
    cuts_renamed_header_twice=True,
    cleans_request=True,
    name_separators=" ",
    file_can_shadow_itself=True,
    bundled_extensions=(("autoresearch", "Run experiments in a loop"),),
    bundled_custom_commands=(("green", "Work on CI until it passes"), ("review", "Review code")),
)
