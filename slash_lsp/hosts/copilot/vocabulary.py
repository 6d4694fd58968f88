"""The keys of a prompt file and of a skill, and the tools that a body can name."""

from slash_lsp.hosts.copilot.tools import TOOLS
from slash_lsp.prompts.vocabulary import ARGUMENT_HINT, Key, Term, Vocabulary

_HINT = ARGUMENT_HINT._replace(types=("text",), otherwise="shows no hint")
_AGENTS = ("agent", "ask", "Plan")
_TOOLS = [Term(f"#tool:{name}", f"Becomes `'{sent}'`.") for name, sent in TOOLS.items()]


PROMPT_VOCABULARY = Vocabulary(
    Key("name", "What is typed after `/`, in place of the file's name."),
    Key("description", "What the prompt does, as shown beside its name."),
    _HINT,
    Key("agent", "The agent that Chat switches to.", suggestions=_AGENTS, is_often_shared=True),
    Key("mode", "The former name of `agent`.", suggestions=_AGENTS),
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
