"""The keys of a prompt file, a skill and an agent, and the tools that a body can name."""

from slash_lsp.hosts.copilot.tools import TOOLS
from slash_lsp.prompts.vocabulary import ARGUMENT_HINT, Key, Term, Vocabulary

_HINT = ARGUMENT_HINT._replace(types=("text",), otherwise="shows no hint")
_AGENTS = ("agent", "ask", "Plan")
_TOOLS = [Term(f"#tool:{name}", f"Becomes `'{sent}'`.") for name, sent in TOOLS.items()]


PROMPT_VOCABULARY = Vocabulary(
    Key("name", "What is typed after `/`, in place of the file's name."),
    Key("description", "What the prompt does, as shown beside its name."),
    _HINT,
    Key("agent", "The agent that Chat switches to.", suggestions=_AGENTS, refers_to="subagent"),
    Key("mode", "The former name of `agent`.", suggestions=_AGENTS, refers_to="subagent"),
    Key("model", "The model to use, or a list to try.", ("text", "list"), is_often_shared=True),
    Key("tools", "The tools and tool sets that the model may use.", ("text", "list")),
    terms=_TOOLS,
)
SKILL_VOCABULARY = Vocabulary(
    Key("name", "The skill's name. It is typed by its folder's name all the same."),
    Key("description", "When the model should use it."),
    _HINT,
    Key("user-invocable", "`false` hides it from the `/` menu.", ("boolean",)),
    Key("disable-model-invocation", "`true` stops the model from choosing it.", ("boolean",)),
    Key("context", "`fork` runs it in a subagent.", suggestions=("fork",)),
    Key("license", "Its licence.", ("text", "list", "mapping")),
    Key("compatibility", "What it needs from its environment.", ("text", "list", "mapping")),
    Key("metadata", "Further keys and values, for other tools.", ("text", "list", "mapping")),
    terms=_TOOLS,
)
SUBAGENT_VOCABULARY = Vocabulary(
    Key("name", "What handoffs and prompt files call it by, in place of the file's name."),
    Key("description", "What it is for."),
    _HINT,
    Key("model", "The model to use, or a list to try.", ("text", "list"), is_often_shared=True),
    Key(
        "tools",
        "The tools and tool sets that it may use.",
        ("text", "list"),
        otherwise="does not limit the agent's tools",
    ),
    Key(
        "agents",
        "The agents that it may run as subagents, or `['*']` for all.",
        ("list",),
        otherwise="lets it run any agent",
        refers_to="subagent",
        if_unknown="cannot run it from this agent",
    ),
    Key(
        "handoffs",
        "Buttons that switch to another agent: each has a `label`, an `agent` and a `prompt`.",
        ("list",),
        otherwise="shows no handoff",
        refers_to="subagent",
        refers_through="agent",
        if_unknown="does nothing when the handoff's button is pressed",
    ),
    Key("user-invocable", "`false` keeps Chat from switching to it.", ("boolean",)),
    Key("disable-model-invocation", "`true` stops its use as a subagent.", ("boolean",)),
    Key("target", "Where it runs.", suggestions=("vscode", "github-copilot")),
    terms=_TOOLS,
)
