"""The names of Claude Code's built-in commands."""

from slash_lsp.hosts.claude import AGENT
from slash_lsp.hosts.shared.builtins import named_builtins

BUILTINS = named_builtins(
    AGENT,
    """add-dir advisor agents artifacts auto-mode-setup autocompact autofix-pr background batch
    branch btw bug cd chrome claude-api clear code-review color compact config context copy cost
    dataviz debug deep-research design-login design-sync desktop diff doctor effort exit export fast
    feedback fewer-permission-prompts focus fork goal heapdump help hooks ide import init insights
    install-github-app install-slack-app keybindings list-agents login logout loop mcp memory mobile
    model output-style passes permissions plan plugin plugin-authoring powerup privacy-settings
    radio recap release-notes reload-plugins reload-skills remote-control remote-env rename resume
    rewind run run-skill-generator sandbox schedule scroll-speed security-review setup-bedrock
    setup-vertex simplify skills stats status statusline stickers stop subtask tasks team-onboarding
    teleport terminal-setup theme tui ultrareview update-config upgrade usage usage-credits verify
    voice web-setup workflow-authoring workflows
    allowed-tools android app bg checkpoint checkup continue ios new proactive quit rc reset review
    routines settings share undo""",
)
