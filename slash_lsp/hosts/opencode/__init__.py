"""OpenCode 1.19.5."""

from slash_lsp.catalog.walk import SKILL_FILE, Layout
from slash_lsp.hosts.base import FilePatterns, Folder, Host, MessageSyntax, Release, lazy
from slash_lsp.pipeline.routing import Route, Step
from slash_lsp.prompts.inclusions import AT_PATH
from slash_lsp.prompts.invocations import reader_for

AGENT = "OpenCode"
ROOT = ".opencode"
CONFIG_FILES = ("opencode.json", "opencode.jsonc")
_COMMANDS = Folder(ROOT, "commands", "file", Layout(AGENT), separator="/")
_SKILL_LAYOUT = Layout(AGENT, SKILL_FILE, takes_any_folder=True)
_SKILLS = Folder(ROOT, "skills", "skill", _SKILL_LAYOUT._replace(hidden="skipped"))
COMMANDS = (_COMMANDS, _COMMANDS._replace(name="command"))
SKILLS = (_SKILLS, _SKILLS._replace(name="skill"))
_AGENTS = Folder(ROOT, "agents", "agent", Layout(AGENT), separator="/")
_MODES = Folder(ROOT, "modes", "agent", Layout(AGENT, depths=range(1)))
AGENTS = (_AGENTS, _AGENTS._replace(name="agent"))
MODES = (_MODES, _MODES._replace(name="mode"))
CLAUDE_SKILLS = _SKILLS._replace(root=".claude", layout=_SKILL_LAYOUT)
SHARED_SKILLS = CLAUDE_SKILLS._replace(root=".agents")
# A space after the name is dropped, but a line end is part of the arguments.
_READ = reader_for(r"/([^ \n]*) ?")

HOST = Host(
    "opencode",
    AGENT,
    FilePatterns(
        (*COMMANDS, *SKILLS, *AGENTS, *MODES, CLAUDE_SKILLS, SHARED_SKILLS),
        definitions=CONFIG_FILES,
        prompt_files=("[0-9]" * 13 + ".md",),
        signs=(ROOT, *CONFIG_FILES),
        home_signs=(".config/opencode", "$XDG_CONFIG_HOME/opencode", "$OPENCODE_CONFIG_DIR"),
    ),
    lazy(f"{__name__}.discovery", "OpenCodeDiscovery"),
    Route(
        (Step("file", ("file", "skill"), _READ), Step("builtin", ("builtin",), _READ)),
        trims_interactive_input=False,
    ),
    restrictions=lazy(f"{__name__}.installation", "restrictions"),
    # It attaches what its own picker chose, and what a command's text names, but no typed path.
    messages=MessageSyntax(
        AT_PATH,
        attaches=False,
        subagent_prefix="@",
        is_addressable=lazy(f"{__name__}.subagents", "is_addressable"),
    ),
    lister=lazy(f"{__name__}.listing", "lister"),
    writer=lazy(f"{__name__}.writer", "OpenCodeWriter"),
    release=Release("opencode", "1.19.5"),
)
