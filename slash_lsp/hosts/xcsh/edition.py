"""The points on which xcsh's documented design and its releases differ."""

from typing import NamedTuple

from slash_lsp.formats.javascript import WHITESPACE

AGENT = "xcsh"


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
