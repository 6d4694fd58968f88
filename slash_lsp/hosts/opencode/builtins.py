"""The names of OpenCode's built-in commands."""

from slash_lsp.hosts.opencode import AGENT
from slash_lsp.hosts.shared.builtins import named_builtins

BUILTINS = named_builtins(
    AGENT,
    """init review customize-opencode agents compact connect copy debug diff editor exit export fork
    help mcps models move new org redo rename sessions skills status themes thinking timeline
    timestamps undo update variants warp workspaces
    clear continue mo orgs q quit resume summarize switch-org toggle-thinking toggle-timestamps""",
)
