"""The frontmatter keys and placeholders that Claude Code documents."""

import re
from collections.abc import Iterable

from slash_lsp.formats import javascript
from slash_lsp.hosts.claude.arguments import argument_names
from slash_lsp.prompts.prompt import Prompt
from slash_lsp.prompts.vocabulary import ANYTHING, ARGUMENT_HINT, Key, Term, ValueType, Vocabulary

_TEXT: tuple[ValueType, ...] = ("text", "nothing")
_LIST: tuple[ValueType, ...] = ("text", "list", "nothing")
_MAPPING: tuple[ValueType, ...] = ("mapping", "nothing")
TOOLS = ("Bash", "Edit", "Glob", "Grep", "Read", "Skill", "Task", "WebFetch", "WebSearch", "Write")
_TOOL_KEYS = r"(?i)tools?[-_]?(?:access|allowed)|(?:allow(?:ed)?|permitted)[-_]?tools"
_EFFORTS = ("low", "medium", "high", "xhigh", "max")
MODELS = ("inherit", "haiku", "sonnet", "opus", "fable")
TRUE_WORDS = ("true", "yes", "on", "1")
FALSE_WORDS = ("false", "no", "off", "0")


def _switch(name: str, summary: str, harmless: tuple[str, ...] = ()) -> Key:
    return Key(name, summary, ("boolean",), (*TRUE_WORDS, *FALSE_WORDS), harmless=harmless)


def _is_list_of_tools(key: str, value: object) -> bool:
    """Whether another key was meant as `allowed-tools`. `tools` may also list other programs."""
    tools = r"\b(?:Read|Write|Edit|MultiEdit|Bash|Grep|Glob|Task|Web(?:Fetch|Search)|mcp__\w+)\b"
    if key.lower() == "tools":
        names = " ".join(value) if isinstance(value, dict) else javascript.to_string(value)
        return bool(re.search(tools, names, re.IGNORECASE))
    return bool(re.fullmatch(_TOOL_KEYS, key))


COMMAND_KEYS = (
    Key("description", "What it does. The model reads this to decide when to use it.", _LIST),
    ARGUMENT_HINT,
    Key("arguments", "Names for the arguments, to use as `$name`.", _LIST),
    Key(
        "allowed-tools",
        "Tools that need no approval, such as `Bash(npm run *)`.",
        _LIST,
        mistaken_for=_is_list_of_tools,
        suggestions=TOOLS,
    ),
    Key(
        "disallowed-tools", "Tools that the model may not use meanwhile.", _LIST, suggestions=TOOLS
    ),
    Key(
        "model",
        "A model's alias or id, or `inherit`.",
        _TEXT,
        suggestions=MODELS,
        is_often_shared=True,
    ),
    Key("effort", "How hard the model thinks.", (*_TEXT, "number"), _EFFORTS),
    Key(
        "context", "`fork` runs it in a subagent.", _TEXT, ("fork",), harmless=("inherit", "inline")
    ),
    Key(
        "agent",
        "Which subagent runs it, with `context: fork`.",
        _TEXT,
        refers_to="subagent",
        if_unknown="runs this in `general-purpose`, with all its tools",
        needs=("context", "fork"),
    ),
    Key("shell", "The shell for `!` inclusions.", _TEXT, ("bash", "powershell")),
    Key("when_to_use", "More on when the model should use it.", _TEXT),
    _switch("disable-model-invocation", "Only a person may call it."),
    _switch("user-invocable", "With `false`, only the model may call it.", harmless=TRUE_WORDS),
    _switch("background", "Whether a forked run goes on in the background."),
    Key("hooks", "Hooks that apply while it runs.", _MAPPING),
    Key("metadata", "Anything of your own.", ANYTHING),
    # These are for people, so nothing behaves otherwise if they are ignored.
    Key("license", "Its licence.", _TEXT, severity="hint"),
    Key("compatibility", "What it needs, in at most 500 characters.", _TEXT, severity="hint"),
)
_NAME = Key("name", "A second name, beside the folder's or file's.", (*_TEXT, "number"))
SKILL_KEYS = (
    _NAME,
    *COMMAND_KEYS,
    Key("paths", "Globs for the files that it applies to.", _LIST),
)
_SHARED = {key.name: key for key in COMMAND_KEYS}
SUBAGENT_KEYS = (
    Key("name", "What it is called by. In a plugin, the file's name is the default.", ANYTHING),
    Key("description", "When the model should hand it a task.", ANYTHING),
    Key(
        "tools",
        "The only tools that it has. Without this key it has all.",
        ANYTHING,
        mistaken_for=lambda key, value: key == "tool" or bool(re.fullmatch(_TOOL_KEYS, key)),
        suggestions=TOOLS,
        if_absent="this subagent gets every tool",
    ),
    Key(
        "disallowedTools",
        "Tools that it does not get.",
        _LIST,
        suggestions=TOOLS,
        if_absent="this subagent keeps those tools",
    ),
    *(_SHARED[name] for name in ("model", "effort", "hooks")),
    Key(
        "skills",
        "Skills whose text it starts with.",
        _LIST,
        refers_to="skill",
        if_unknown="starts this subagent without it",
        barred_by="disable-model-invocation",
    ),
    Key(
        "permissionMode",
        "How it asks for permission.",
        _TEXT,
        suggestions=("default", "acceptEdits", "auto", "dontAsk", "bypassPermissions", "plan"),
    ),
    Key("maxTurns", "The most turns that it may take.", ("number", *_TEXT)),
    Key("mcpServers", "The MCP servers that it may use.", ANYTHING),
    Key("memory", "Where it keeps notes.", ANYTHING, suggestions=("user", "project", "local")),
    _switch("background", "Whether it always runs in the background."),
    Key(
        "isolation", "`worktree` gives it a checkout of its own.", _TEXT, suggestions=("worktree",)
    ),
    Key("initialPrompt", "Its first message, when it runs as the main agent.", _TEXT),
    Key(
        "color",
        "Its colour in the interface.",
        ANYTHING,
        suggestions=("red", "blue", "green", "yellow", "purple", "orange", "pink", "cyan"),
    ),
)
LIVE_VARIABLES = ("${CLAUDE_SESSION_ID}", "${CLAUDE_EFFORT}")


class ClaudeVocabulary(Vocabulary):
    def __init__(self, *, is_skill: bool, is_in_plugin: bool) -> None:
        own = (_NAME,) if is_in_plugin else ()
        super().__init__(*(SKILL_KEYS if is_skill else (*COMMAND_KEYS, *own)))
        self._is_skill, self._is_in_plugin = is_skill, is_in_plugin

    def terms(self, prompt: Prompt) -> Iterable[Term]:
        yield Term("$ARGUMENTS", "All the arguments, as typed.")
        for number, name in enumerate(argument_names(prompt), 1):
            yield Term(f"${name}", f"Argument {number}.")
        for at in range(3):
            yield Term(f"${at}", f"Argument {at + 1}; kept as written if missing.")
        yield Term("${CLAUDE_PROJECT_DIR}", "The project's directory.")
        yield from (Term(name, "Filled in by the running agent.") for name in LIVE_VARIABLES)
        if self._is_in_plugin:
            yield Term("${CLAUDE_PLUGIN_ROOT}", "The folder where this plugin is installed.")
        if self._is_skill:
            yield Term("${CLAUDE_SKILL_DIR}", "This skill's folder.")
