"""The names of the commands that come with VS Code and Copilot Chat."""

from slash_lsp.hosts.copilot import AGENT
from slash_lsp.hosts.shared.builtins import named_builtins

BUILTINS = named_builtins(
    AGENT,
    """agents autoApprove autopilot clear compact debug disableAutoApprove disableYolo exitAutopilot
    explain fix fork hooks instructions models new newNotebook plugins prompts rename setupTests
    skills tests tools vscode-pet yolo""",
)
# These two are files of Copilot Chat's, which come after the user's files of their kind.
BUNDLED_PROMPTS = named_builtins(
    AGENT,
    """chronicle:cost-tips chronicle:improve chronicle:reindex chronicle:search chronicle:standup
    chronicle:tips plan""",
)
BUNDLED_SKILLS = named_builtins(
    AGENT,
    """agent-customization chronicle create-agent create-hook create-instructions create-prompt
    create-skill get-search-view-results init project-setup-info-local troubleshoot""",
)
