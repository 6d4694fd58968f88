"""The tools and models that a header names, and who may call its command."""

import re
from collections.abc import Iterator

from slash_lsp.base.limits import EXAMINED, examined
from slash_lsp.base.problems import Fix, Problem, change_to, quoted
from slash_lsp.base.text import Span, is_one_slip_from
from slash_lsp.catalog.config_files import strings
from slash_lsp.formats import javascript
from slash_lsp.hosts.claude import AGENT
from slash_lsp.hosts.claude.inclusions import shell_commands
from slash_lsp.hosts.claude.vocabulary import FALSE_WORDS, MODELS, TOOLS, TRUE_WORDS
from slash_lsp.prompts.prompt import Prompt

_CODE = "frontmatter-value"
_TOOLS_BY_LETTERS = {name.lower(): name for name in (*TOOLS, "Agent", "NotebookEdit")}
_TOLD_OF_NO_TOOLS = (
    r"(?i)\b(?:have|has|with|needs?) no (?!other|more|further|extra|add)(\w+ )?tools"
)
_TOLD_TO_ACT = (
    r"(?m)^[\d.*+\- ]*+(?:Read|Open|Run|Execute|Search|Find|Fetch|Edit|Write|Create|Save)[ *]"
    r"|\b(?:Bash|Grep|Glob|WebFetch|WebSearch|(?:Read|Write|Edit|Task|Agent)\W{0,2} tool)\b"
)
_NO_TOOLS = f"{AGENT} gives this subagent no tools at all, though it tells the model `All tools`."


def command_tools(prompt: Prompt) -> Iterator[Problem]:
    if slips := list(_misspelled_tools(prompt, "allowed-tools", "this allows nothing")):
        runs_shell, is_idle = any(shell_commands(prompt.body.text)), _are_anothers(prompt)
        # Where the body runs shell, `shell-refused` names the rule for `Bash`.
        told = (p for p in slips if not (runs_shell and p.fixes[0].edits[0].text == "Bash"))
        yield from (p._replace(severity="hint") if is_idle else p for p in told)
    yield from _misspelled_tools(prompt, "disallowed-tools", "this forbids nothing")


def _are_anothers(prompt: Prompt) -> bool:
    """Whether most of the allowed tools are unlike any of this agent's, and none is one."""
    names = _tool_names(prompt.value("allowed-tools"))[:EXAMINED]
    unlike = [name for name in names if not _meant_tool(name)]
    are_programs = not any("_" in name for name in unlike)
    return 2 * len(unlike) > len(names) and not (are_programs or any(map(_may_be_tool, unlike)))


def subagent_tools(prompt: Prompt) -> Iterator[Problem]:
    yield from _misspelled_tools(prompt, "disallowedTools", "the subagent keeps that tool")
    if not (field := prompt.field("tools")) or field.value is None:
        return
    slips = list(_misspelled_tools(prompt, "tools", "the subagent lacks it"))
    if not _tool_names(field.value):
        advice = "List them, as in `tools: Read, Grep`, or remove the key to give it all."
        body = prompt.body.text
        is_lock = field.value == [] and not re.search(_TOLD_TO_ACT, body)
        is_meant = is_lock or re.search(_TOLD_OF_NO_TOOLS, body)
        yield Problem(_CODE, field.key_span, f"{_NO_TOOLS} {advice}", "hint" if is_meant else None)
    elif message := why_not_started(prompt):
        edits = tuple(slip.fixes[0].edits[0] for slip in slips)
        fixes = (Fix("Correct the tools' names", edits),) if edits else ()
        yield Problem(_CODE, field.key_span, message, fixes=fixes)
    else:
        yield from slips


def why_not_started(prompt: Prompt) -> str | None:
    names = _tool_names(prompt.value("tools"))[:EXAMINED]
    if not names or any(map(_may_be_tool, names)):
        return None
    return (
        f"{AGENT} knows none of these tools, so it refuses to start this subagent. "
        "Use its own names, such as `Read, Grep, Bash`, in that letter case."
    )


def _tool_names(value: object) -> list[str]:
    """Return the names in a list or text of tools, without their rules in parentheses."""
    text = value if isinstance(value, str) else ",".join(strings(value))
    return re.findall(r"[^\s,]+", _without_rules(text))


def _without_rules(text: str) -> str:
    return re.sub(r"\((?:[^()\n]|\([^()\n]*+\))*+\)?", lambda found: " " * len(found[0]), text)


def _may_be_tool(name: str) -> bool:
    """Whether a name has a tool's form. Each release and each MCP server brings new ones."""
    return bool(re.fullmatch(r"\*|mcp__.+|[A-Z][A-Za-z]+", name)) and not _meant_tool(name)


def _meant_tool(name: str) -> str | None:
    letters = re.sub("[-_]", "", name.lower())
    if tool := _TOOLS_BY_LETTERS.get(letters):
        return None if tool == name else tool
    # A word in lower case, such as `hash`, more likely names a program.
    near = _TOOLS_BY_LETTERS.items() if name[0].isupper() else ()
    return next((tool for own, tool in near if is_one_slip_from(letters, own)), None)


def _misspelled_tools(prompt: Prompt, key: str, effect: str) -> Iterator[Problem]:
    names = _tool_names(prompt.value(key))
    found = {name: _meant_tool(name) for name in examined(names, "tools")}
    # Beside the right name, another is there for another agent.
    whole = set(re.findall(r"\w++(?!\()", str(prompt.value(key))))
    meant = {name: tool for name, tool in found.items() if tool and tool not in whole}
    if not meant or not (value := prompt.span_of(key)):
        return
    written = re.sub(r"\s#.*", lambda comment: " " * len(comment[0]), value.of(prompt.text))
    for word in examined(re.finditer(r"[^\s,\[\]'\"]+", _without_rules(written)), "tools"):
        if tool := meant.get(word[0]):
            span = Span(*word.span()).shifted(value.start)
            message = f"{AGENT} knows no tool {quoted(word[0])}, so {effect}. Write `{tool}`."
            yield Problem(_CODE, span, message, fixes=(change_to(span, tool),))


def misspelled_model(prompt: Prompt) -> Iterator[Problem]:
    """Report a slip in an alias or family, and a display name. Other ids may be a gateway's."""
    if not (name := prompt.string("model")) or not (span := prompt.span_of("model")):
        return
    parts = re.fullmatch(r"(claude-)?([a-z]+)((?(1)-.*|(?:\[1m\])?))", name.lower())
    if parts and parts[2] not in MODELS:
        near = (parts.expand(rf"\1{m}\3") for m in MODELS if is_one_slip_from(parts[2], m))
    else:
        is_display_name = re.fullmatch(r"[\w.() -]+ [\w.()-]+", name)
        near = (model for model in MODELS if is_display_name and model in name.lower().split())
    if meant := next(near, None):
        message = (
            f"{AGENT} asks for the model {quoted(name)} as it is written, and there is none. "
            f"Did you mean {quoted(meant)}?"
        )
        yield Problem(_CODE, span, message, fixes=(change_to(span, meant),))


def nobody_can_call(prompt: Prompt) -> Iterator[Problem]:
    user, model = (
        javascript.to_string(prompt.value(key)).lower()
        for key in ("user-invocable", "disable-model-invocation")
    )
    if user in FALSE_WORDS and model in TRUE_WORDS and (field := prompt.field("user-invocable")):
        message = (
            "Nobody can call this: `user-invocable: false` shuts out the user, and "
            "`disable-model-invocation: true` the model. Remove one of them."
        )
        yield Problem(_CODE, field.key_span, message, shared_cause=message)
