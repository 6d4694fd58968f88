"""The names of Gemini CLI's built-in commands."""

from slash_lsp.hosts.gemini import AGENT
from slash_lsp.hosts.shared.builtins import named_builtins

BUILTINS = named_builtins(
    AGENT,
    """about agents auth bug bug-memory chat clear commands compress copy corgi directory docs
    editor export-session extensions footer gemma help hooks ide init mcp memory model oncall
    permissions plan policies privacy profile quit restore resume rewind settings setup-github
    shortcuts skills stats tasks terminal-setup theme tools upgrade vim voice background bg
    compact dir exit new statusline summarize usage""",
)
