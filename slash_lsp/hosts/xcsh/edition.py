"""The points on which xcsh's documented design and its releases differ."""

from typing import NamedTuple

from slash_lsp.formats.javascript import WHITESPACE

AGENT = "xcsh"


class Edition(NamedTuple):
    """The defaults are the documented design."""

    providers: tuple[str, ...] = ("native", "claude", "claude-plugins", "codex")
    reads_subfolders: bool = False
    plugin_names_are_bare: bool = True
    gitignore_needs_repository: bool = False
    negation_unhides: bool = False
    native_yaml_is_fatal: bool = True
    trims_fallback_description: bool = True
    cuts_renamed_header_twice: bool = False
    name_separators: str = WHITESPACE
    file_can_shadow_itself: bool = False
    bundled_extensions: tuple[tuple[str, str], ...] = ()
    """Names and descriptions."""
    bundled_custom_commands: tuple[tuple[str, str], ...] = ()
