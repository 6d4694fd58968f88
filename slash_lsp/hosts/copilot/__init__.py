"""GitHub Copilot Chat 0.67.0 in VS Code 1.139.1: prompt files and skills."""

from slash_lsp.catalog.discovery import Discovery
from slash_lsp.catalog.scan import Scan
from slash_lsp.catalog.walk import SKILL_FILE, Layout
from slash_lsp.hosts.base import FilePatterns, Folder, Host, Release
from slash_lsp.pipeline.routing import Route, Step
from slash_lsp.prompts.invocations import Invocation

AGENT = "Copilot"
PROMPT_ENDING = ".prompt.md"
_PROMPT_LAYOUT = Layout(AGENT, PROMPT_ENDING, depths=range(1))
_SKILL_LAYOUT = Layout(AGENT, SKILL_FILE, depths=range(1, 2))
PROMPTS = Folder(".github", "prompts", "file", _PROMPT_LAYOUT, ("prompt",), marks_project=False)
SKILLS = Folder(".github", "skills", "skill", _SKILL_LAYOUT, marks_project=False)
_USER_DATA = (".config", "$XDG_CONFIG_HOME", "Library/Application Support", "$APPDATA")


def _discovery(scan: Scan) -> Discovery:
    from slash_lsp.hosts.copilot.discovery import CopilotDiscovery

    return CopilotDiscovery(scan)


def _one_word(text: str) -> list[Invocation]:
    from slash_lsp.hosts.copilot.names import one_word_call

    return one_word_call(text)


def _two_words(text: str) -> list[Invocation]:
    from slash_lsp.hosts.copilot.names import two_word_call

    return two_word_call(text)


HOST = Host(
    "copilot",
    AGENT,
    FilePatterns(
        (
            PROMPTS,
            SKILLS,
            Folder(".agents", "skills", "skill", _SKILL_LAYOUT),
            Folder(".claude", "skills", "skill", _SKILL_LAYOUT),
        ),
        signs=tuple(f"{folder.root}/{folder.name}" for folder in (PROMPTS, SKILLS)),
        home_signs=(".copilot", *(f"{data}/Code/User/prompts" for data in _USER_DATA)),
    ),
    _discovery,
    Route(
        (
            Step("builtin", ("builtin",), _one_word),
            Step("two-word name", ("file", "skill"), _two_words),
            Step("prompt", ("file",), _one_word),
            Step("skill", ("skill",), _one_word),
        )
    ),
    new_file=(PROMPT_ENDING, "---\ndescription: Say what it does\n---\nThe instructions.\n"),
    release=Release("code", "1.139.1"),
    is_vscode_chat=True,
)
