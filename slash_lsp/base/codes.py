"""The table of diagnostic codes. Settings, reports and the documentation follow from it."""

from typing import Literal, NamedTuple

Severity = Literal["error", "warning", "information", "hint"]
SEVERITIES: tuple[Severity, ...] = ("error", "warning", "information", "hint")
"""From most to least severe."""


class Code(NamedTuple):
    name: str
    severity: Severity
    """The default. A rule may override it, and the settings override both."""
    summary: str

    @property
    def anchor(self) -> str:
        """Its section of the documentation, relative to the repository's root."""
        return f"docs/diagnostics.md#{self.name}"


_TABLE = (
    Code("shadowed", "warning", "Another command takes this file's name"),
    Code("shadows", "information", "This command hides others of its name"),
    Code("not-loaded", "warning", "The host does not load this file"),
    Code("frontmatter-syntax", "warning", "The header is invalid, unclosed or misplaced"),
    Code("frontmatter-value", "warning", "A header key or value is not what the host reads"),
    Code("template-syntax", "error", "The body cannot be rendered"),
    Code("template-drops-text", "warning", "Rendering deletes some of the text"),
    Code("literal-dollar", "warning", "An argument replaces a `$1` that is not a placeholder"),
    Code("argument-mismatch", "warning", "The body, hint and call disagree on the arguments"),
    Code("missing-file", "warning", "A file that the host would attach does not exist"),
    Code("shell-refused", "warning", "Inline shell lacks permission, so the command aborts"),
    Code("accidental-shell", "warning", "The host runs an example or prose as shell"),
    Code("not-replaced", "warning", "The host sends a placeholder or inclusion as it is typed"),
    Code("dead-reference", "warning", "A file names a command, a subagent or a skill wrongly"),
    Code("broken-link", "warning", "A link or path to a bundled file leads nowhere"),
    Code("listing-budget", "warning", "The model is not told of every skill, for lack of room"),
    Code("stray-file", "hint", "A README loads as a command or subagent"),
    Code("unused-suppression", "warning", "An ignore comment hides nothing"),
    Code("portability", "warning", "The file behaves differently on another host"),
    Code("unknown-command", "information", "No command has this name"),
    Code("ambiguous-host", "information", "Several agents in use have this command, and differ"),
    Code("not-at-start", "hint", "The host does not expand a command in this position"),
    Code("argument-altered", "warning", "The host changes the typed arguments"),
    Code(
        "plugin-manifest", "warning", "A package's manifest stops it, or a part of it, from loading"
    ),
    Code("broken-hook", "warning", "A plugin's hook does not load, or cannot start its script"),
    Code("plugin-registry", "warning", "A plugin registry or one of its entries yields nothing"),
    Code("settings", "warning", "A settings file is invalid"),
    Code("unreadable-name", "warning", "A script's command name cannot be read statically"),
    Code("limit", "error", "The input is past a limit"),
    Code("discovery-failed", "error", "An internal error left commands unchecked"),
)
CODES = {code.name: code for code in _TABLE}
PACKAGE_CODES = ("plugin-manifest", "broken-hook")
"""The codes for the JSON files that a package publishes."""
