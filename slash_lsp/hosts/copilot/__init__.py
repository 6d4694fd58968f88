"""GitHub Copilot Chat 0.67.0 in VS Code 1.139.1: prompt files and skills."""

from slash_lsp.catalog.walk import SKILL_FILE, Layout
from slash_lsp.hosts.base import FilePatterns, Folder, Host, Release, lazy
from slash_lsp.pipeline.routing import Route, Step

AGENT = "Copilot"
PROMPT_ENDING = ".prompt.md"
_PROMPT_LAYOUT = Layout(AGENT, PROMPT_ENDING, depths=range(1))
_SKILL_LAYOUT = Layout(AGENT, SKILL_FILE, depths=range(1, 2))
PROMPTS = Folder(".github", "prompts", "file", _PROMPT_LAYOUT, ("prompt",), marks_project=False)
SKILLS = Folder(".github", "skills", "skill", _SKILL_LAYOUT, ("skill",), marks_project=False)
_AGENT_LAYOUT = Layout(AGENT, depths=range(1), finds_near_misses=False)
AGENTS = Folder(".github", "agents", "agent", _AGENT_LAYOUT, marks_project=False)
AGENT_FOLDERS = (AGENTS, AGENTS._replace(name="chatmodes"), AGENTS._replace(root=".claude"))
_USER_DATA = (".config", "$XDG_CONFIG_HOME", "Library/Application Support", "$APPDATA")
_OTHERS_SKILLS = [Folder(root, "skills", "skill", _SKILL_LAYOUT) for root in (".agents", ".claude")]
_one_word = lazy(f"{__name__}.names", "one_word_call")
_two_words = lazy(f"{__name__}.names", "two_word_call")

HOST = Host(
    "copilot",
    AGENT,
    FilePatterns(
        (PROMPTS, SKILLS, *AGENT_FOLDERS, *_OTHERS_SKILLS),
        signs=tuple(f"{folder.root}/{folder.name}" for folder in (PROMPTS, SKILLS, AGENTS)),
        home_signs=(".copilot", *(f"{data}/Code/User/prompts" for data in _USER_DATA)),
    ),
    lazy(f"{__name__}.discovery", "CopilotDiscovery"),
    Route(
        (
            Step("builtin", ("builtin",), _one_word),
            Step("two-word name", ("file", "skill"), _two_words),
            Step("prompt", ("file",), _one_word),
            Step("skill", ("skill",), _one_word),
        )
    ),
    new_file=(PROMPT_ENDING, "---\ndescription: Say what it does\n---\nThe instructions.\n"),
    writer=lazy(f"{__name__}.writer", "CopilotWriter"),
    release=Release("code", "1.139.1"),
    is_vscode_chat=True,
    lister=lazy(f"{__name__}.listing", "lister"),
)
