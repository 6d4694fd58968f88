"""Claude Code 2.1.358."""

from slash_lsp.catalog.walk import SKILL_FILE, Layout
from slash_lsp.formats.javascript import WHITESPACE
from slash_lsp.hosts.base import FilePatterns, Folder, Host, MessageSyntax, Release, lazy
from slash_lsp.pipeline.routing import Route, Step
from slash_lsp.prompts.inclusions import QUOTABLE_PATH
from slash_lsp.prompts.invocations import leading_slash

AGENT = "Claude Code"
ROOT = ".claude"
MANIFEST_FOLDER = ".claude-plugin"
MARKETPLACE = f"{MANIFEST_FOLDER}/marketplace.json"
MANIFEST = f"{MANIFEST_FOLDER}/plugin.json"
HOOKS = "hooks/hooks.json"
COMMANDS = Folder(
    ROOT, "commands", "file", Layout(AGENT, skips_node_modules=True), ("command",), separator=":"
)
AGENTS = Folder(ROOT, "agents", "agent", Layout(AGENT), lookalikes=("agent",))
_SKILL_LAYOUT = Layout(AGENT, SKILL_FILE, depths=range(1, 2), takes_any_folder=True)
SKILLS = Folder(ROOT, "skills", "skill", _SKILL_LAYOUT, ("skill",))
WORKFLOWS = Folder(
    ROOT, "workflows", "workflow", Layout(AGENT, ".js", depths=range(1), finds_near_misses=False)
)
HOOK_EVENTS = """ConfigChange CwdChanged DirectoryAdded Elicitation ElicitationResult FileChanged
    InstructionsLoaded MessageDisplay Notification PermissionDenied PermissionRequest PostCompact
    PostModelSwitch PostToolBatch PostToolUse PostToolUseFailure PreCompact PreModelSwitch
    PreSkillShellCommand PreToolUse SessionEnd SessionStart Setup Stop StopFailure SubagentStart
    SubagentStop TaskCompleted TaskCreated TeammateIdle UserPromptExpansion UserPromptSubmit
    WorktreeCreate WorktreeRemove"""
BUILTIN_ALIASES = frozenset(
    """allowed-tools android app bg checkpoint checkup continue ios new proactive quit rc reset
    review routines settings share undo""".split()
)
DESCRIPTION_CAP = 1536
_HOOK_KEYS = {
    1: "description hooks",
    2: HOOK_EVENTS,
    4: "matcher hooks",
    6: "type command args timeout async shell if once statusMessage prompt model url server tool",
}
_READ = leading_slash(WHITESPACE)

HOST = Host(
    "claude",
    AGENT,
    FilePatterns(
        (COMMANDS, SKILLS, AGENTS, WORKFLOWS),
        prompt_files=("claude-prompt-*.md",),
        signs=(ROOT,),
        weak_signs=("CLAUDE.md",),
        home_signs=("$CLAUDE_CONFIG_DIR",),
        manifests=(MARKETPLACE, MANIFEST),
        package_files={HOOKS: _HOOK_KEYS},
    ),
    lazy(f"{__name__}.discovery", "ClaudeDiscovery"),
    Route(
        (Step("file", ("skill", "file", "workflow"), _READ), Step("builtin", ("builtin",), _READ)),
        unknown_command="refuses it, or under `-p` sends it as typed",
    ),
    if_subagent_unknown='fails with "Agent type not found"',
    restrictions=lazy(f"{__name__}.settings", "restrictions"),
    messages=MessageSyntax(
        QUOTABLE_PATH,
        most_bytes=256 * 1024,
        denial=lazy(f"{__name__}.settings", "read_denial"),
        subagent_prefix="@agent-",
    ),
    lister=lazy(f"{__name__}.listing", "lister"),
    writer=lazy(f"{__name__}.writer", "ClaudeWriter"),
    release=Release("claude", "2.1.358"),
)
