"""The names of Codex's built-in commands."""

from slash_lsp.hosts.codex import AGENT
from slash_lsp.hosts.shared.builtins import named_builtins

BUILTINS = named_builtins(
    AGENT,
    """agents approve archive cd compact config copy daemon delete diff exit experimental export
    feedback fork goal hooks ide import init keymap logout mcp memories mention model new
    permissions pets plan plugins presets ps pwd raw rc recap rename resume review side skills
    status statusline theme title tui vim voice warnings worktree""",
)
