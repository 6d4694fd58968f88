"""Claude Code's syntax in a skill, on a host that fills in nothing there."""

import re
from collections.abc import Iterator

from slash_lsp.base.limits import examined
from slash_lsp.base.problems import Problem, quoted
from slash_lsp.formats.markdown import CodeRegions
from slash_lsp.hosts.shared.foreign_syntax import SHELL
from slash_lsp.prompts.prompt import Prompt

_ARGUMENTS = r"\$(?<!\\\$)ARGUMENTS\b(?:\[[0-9]+\])?"
_SHELL = rf"{SHELL.pattern}|```!(?=\s)"
_VARIABLE = r"\$\{CLAUDE_(?:PLUGIN_ROOT|PLUGIN_DATA|SKILL_DIR|PROJECT_DIR|SESSION_ID)\}"
_SYNTAX = re.compile(f"(?P<arguments>{_ARGUMENTS})|(?P<shell>{_SHELL})|(?P<variable>{_VARIABLE})")
_ADVICE = {
    "arguments": "Refer in words to what the user asked for.",
    "shell": "Tell the model to run the command.",
    "variable": "Say in words what it stands for, or give the path from this skill's folder.",
}
_MARKDOWN, _SETTINGS = ("markdown", "md"), ("json", "jsonc", "yaml", "yml", "toml")
# The blocks in which each is more likely a sample of another file than meant.
_SAMPLES = {"arguments": (*_MARKDOWN, *_SETTINGS), "shell": _MARKDOWN, "variable": _SETTINGS}
_ON_AUTHORING = (
    r"(?i)\b(?:creat|writ|author|build|develop|scaffold)\w*+[ -](?:[\w-]++[ -]){0,3}?"
    r"(?:commands?|hooks?|plugins?|skills?|(?:sub)?agents?)\b|\$ARGUMENTS|\$\{CLAUDE_"
)
_EXPLAINING = (
    r"(?i)\b(?:placeholders?|substitut\w+|interpolat\w+|(?:is|are|gets?) replaced|expands to|"
    r"syntax|literal(?:ly)?|might|hooks?|claude code|codex|gemini)\b(?![/.-]\w)"
)
_DEFINED = (
    r"\b[Tt]reat [^.\n]{0,80} as `\$ARGUMENTS`"
    r"|`\$ARGUMENTS` (?:means|stands for|(?:can be|is optional):)"
)
_NEARBY = 200


def has_told_the_way(body: str) -> bool:
    """Whether it speaks of another agent or of its own folder, and so says where its files are."""
    return bool(re.search(r"(?i)\bcodex\b|\bskill's (?:own )?(?:folder|directory)", body))


def unfilled_syntax(agent: str, prompt: Prompt, *, variables: bool = True) -> Iterator[Problem]:
    """Report what the skill relies on, but not what it only shows or explains."""
    text = prompt.body.text
    if not any(mark in text for mark in ("$ARGUMENTS", "!`", "`!", "${CLAUDE_")):
        return
    code = CodeRegions(text)
    teaches = any(re.search(_ON_AUTHORING, prompt.string(key)) for key in ("name", "description"))
    variables = variables and not has_told_the_way(text)
    is_wanted = {"variable": variables, "arguments": not re.search(_DEFINED, text), "shell": True}
    uses, has_examples = [], False
    for match in examined(_SYNTAX.finditer(text), "uses of another agent's syntax"):
        start, kind = match.start(), match.lastgroup or ""
        region = code.at(start)
        before = text[max(0, start - _NEARBY) : start].rpartition("\n")[2]
        line = before + text[start : start + _NEARBY].partition("\n")[0]
        is_shown = bool(region and region.language in _SAMPLES[kind])
        # Shell in a block runs on Claude Code, but shell in a code span does not.
        is_shown |= kind == "shell" and bool(region and region.language is None and before)
        # A variable by itself leads to no file.
        is_shown |= kind == "variable" and bool(
            region and region.content(text).of(text) == match[0]
        )
        # A line that shows how the skill is called asks nothing of the model.
        is_shown |= kind == "arguments" and before.strip() == f"/{prompt.string('name')}"
        # In parentheses it only labels what the words before it have said.
        is_shown |= kind == "arguments" and before.endswith(" (`")
        if is_shown or re.search(_EXPLAINING, line):
            has_examples = True
        elif is_wanted[kind]:
            uses.append((kind, match, region))
    for kind, match, region in uses:
        if not (teaches and (has_examples or region)):
            message = f"{agent} sends {quoted(match[0])} in a skill as it is. {_ADVICE[kind]}"
            yield Problem("not-replaced", prompt.body.locate(*match.span()), message, cause=kind)
