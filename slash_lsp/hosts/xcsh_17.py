"""xcsh 17.4.4 as it runs: the same engine as `xcsh`, with that release's quirks."""

from slash_lsp.hosts.xcsh import make_host
from slash_lsp.hosts.xcsh.edition import Edition

HOST = make_host(
    "xcsh-17",
    Edition(
        providers=("native", "claude", "claude-plugins", "agents", "codex", "opencode"),
        reads_subfolders=True,
        plugin_names_are_bare=False,
        gitignore_needs_repository=True,
        negation_unhides=True,
        native_yaml_is_fatal=False,
        trims_fallback_description=False,
        cuts_renamed_header_twice=True,
        name_separators=" ",
        file_can_shadow_itself=True,
        bundled_extensions=(("autoresearch", "Run experiments in a loop"),),
        bundled_custom_commands=(
            ("green", "Work on CI until it passes"),
            ("review", "Review code"),
        ),
    ),
)
