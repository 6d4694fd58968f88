"""The diagnostic rules for Claude Code's commands and skills."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import TYPE_CHECKING, NamedTuple

from slash_lsp.base.limits import EXAMINED, examined
from slash_lsp.base.problems import Fault, Fix, Problem, quoted
from slash_lsp.base.text import Edit, Span, line_around
from slash_lsp.formats.markdown import CodeRegions
from slash_lsp.hosts.claude import AGENT, DESCRIPTION_CAP
from slash_lsp.hosts.claude.arguments import argument_names
from slash_lsp.hosts.claude.inclusions import shell_commands
from slash_lsp.hosts.shared.shell_checks import accidental_shell, is_example
from slash_lsp.prompts.dialect import Flaw
from slash_lsp.prompts.header_edits import add_list_items
from slash_lsp.prompts.inclusions import ShellCommand
from slash_lsp.prompts.prompt import Prompt

if TYPE_CHECKING:
    from slash_lsp.hosts.claude.permissions import Refusal

_ARGUMENT = r"\$(?:ARGUMENTS(?:\[\d+\])?|\d+)"
_LONGEST_COMMAND = 10_000
_TOO_LONG = (
    f"This shell command has over {_LONGEST_COMMAND:,} characters, more than slash-lsp checks. "
    "Move it into a script."
)
_VARIABLE = r"\$(\{)?(CLAUDE_(?:SKILL|PLUGIN|PROJECT|COMMAND|SESSION(?!_DIR))[A-Z_]*+)(?(1)\})"
_SPOKEN_OF = r"(?i)\b(?:replaced (?:with|by)|variable) \Z"
# Each ends with the folder that is nearest to the file.
_EVERYWHERE = ("CLAUDE_SESSION_ID", "CLAUDE_PROJECT_DIR")
_PLUGIN_DATA = "CLAUDE_PLUGIN_DATA"
_IN_PLUGINS = (_PLUGIN_DATA, "CLAUDE_PLUGIN_ROOT")
_SKILL_DIR = "CLAUDE_SKILL_DIR"
_HOMES = {_SKILL_DIR: "this skill's folder", _IN_PLUGINS[-1]: "this plugin"}


class Context(NamedTuple):
    """What bears on a command beyond its own text."""

    is_skill: bool
    is_in_plugin: bool = False
    is_published: bool = False
    """It keeps a loose skill's findings apart from a project's, which are cached by dialect."""
    granted: tuple[str, ...] = ()
    """The permission rules in the user's and the project's settings."""
    description: str | None = None
    hint: str | None = None
    content: Span | None = None
    """For a command that is written inside a manifest, the span of its JSON string."""
    is_switched_off: bool = False
    model_bar: str | None = None
    """The setting that keeps it from the model, as a sentence."""
    is_name_only: bool = False
    description_cap: int = DESCRIPTION_CAP
    has_workflow_guide: bool = True
    """Whether the model can load the bundled skill `workflow-authoring`."""


def inline_shell(context: Context, prompt: Prompt) -> Iterator[Problem]:
    """Report the commands that are only examples, and those that lack permission."""
    text = prompt.body.text
    if not (found := list(examined(shell_commands(text), "shell commands"))):
        return
    from slash_lsp.hosts.claude.permissions import split_rules

    code = CodeRegions(text)
    own = split_rules(prompt.value("allowed-tools"))
    includes = any(
        each.command.startswith("cat ") and not code.at(each.span.start) for each in found
    )
    for shell in found:
        command = _with_plain_placeholders(prompt, shell.command)
        if len(command) > _LONGEST_COMMAND:
            yield Problem("limit", prompt.body.locate(*shell.span), _TOO_LONG)
            continue
        refusal = _refusal(context, prompt, command)
        # A rule that names the program shows that the author means it to run.
        is_meant = any(rule.startswith(f"Bash({command.split()[0]}") for rule in own)
        # So does a file's text on a line of its own, where others are included in earnest.
        if includes and command.startswith("cat "):
            line = line_around(text, shell.span.start).of(text).strip()
            is_meant |= line == f"!`{shell.command}`"
        if not is_meant and is_example(text, code, shell):
            then = ", and aborts the command for lack of permission" if refusal else ""
            effect = f"{AGENT} takes {quoted(shell.command)} for shell to run, even in code{then}."
            yield accidental_shell(prompt, shell, effect, is_skill=context.is_skill)
        elif refusal:
            yield _refused(prompt, shell, refusal.cause, refusal.rules)


def shell_flaw(context: Context, prompt: Prompt) -> Flaw | None:
    """Return the first shell command that aborts every call, or else one that aborts some."""
    flaw = None
    for shell in islice(shell_commands(prompt.body.text), EXAMINED):
        command = _with_plain_placeholders(prompt, shell.command)
        if refusal := _refusal(context, prompt, command):
            fault = _abortion(shell, refusal)._replace(span=prompt.body.locate(*shell.span))
            bare = re.sub(_ARGUMENT, "", command).strip()
            if bare == command or _refusal(context, prompt, bare):
                return Flaw(fault)
            flaw = flaw or Flaw(fault, is_certain=False)
    return flaw


def shell_denial(context: Context, prompt: Prompt, filled: str) -> Fault | None:
    """Say why a call is aborted. `filled` is the body with the call's arguments in it."""
    for shell in islice(shell_commands(filled), EXAMINED):
        if refusal := _refusal(context, prompt, shell.command):
            return _abortion(shell, refusal)
    return None


def _with_plain_placeholders(prompt: Prompt, command: str) -> str:
    names = "|".join(map(re.escape, argument_names(prompt))) or "ARGUMENTS"
    return re.sub(rf"\$(?:{names})\b", "$ARGUMENTS", command)


def _refusal(context: Context, prompt: Prompt, command: str) -> "Refusal | None":
    # Its shell parser takes long to import, and few files need it.
    from slash_lsp.hosts.claude.permissions import find_refusal, split_rules

    if len(command) > _LONGEST_COMMAND or prompt.value("shell") == "powershell":
        return None
    return find_refusal(command, (*split_rules(prompt.value("allowed-tools")), *context.granted))


def _abortion(shell: ShellCommand, refusal: "Refusal") -> Fault:
    message = f"{AGENT} refuses to run {quoted(shell.command)} and aborts the whole command"
    rules = quoted(", ".join(refusal.rules), 200)
    advice = f" Add {rules} to `allowed-tools`." if refusal.rules else ""
    return Fault("shell-refused", f"{message}: {refusal.cause}.{advice}")


def _refused(prompt: Prompt, shell: ShellCommand, cause: str, rules: Sequence[str]) -> Problem:
    advice = "Simplify it, or move it into a script and allow that."
    fixes: tuple[Fix, ...] = ()
    if prompt.header and prompt.header.error:
        advice = "The header is invalid, so none of its rules count."
    elif "`@{" in cause:
        advice = "Put that word in single quotes."
    elif rules:
        listed = quoted(", ".join(rules), 200)
        advice = f"Add {listed} to `allowed-tools`."
        if edit := add_list_items(prompt, "allowed-tools", rules):
            fixes = (Fix(f"Allow {listed}", (edit,)),)
    message = f"{AGENT} refuses to run this and aborts the whole command: {cause}. {advice}"
    return Problem("shell-refused", prompt.body.locate(*shell.span), message, fixes=fixes)


def known_variables(context: Context) -> list[str]:
    return [*_EVERYWHERE, *_IN_PLUGINS * context.is_in_plugin, *[_SKILL_DIR] * context.is_skill]


def unreplaced_variables(context: Context, prompt: Prompt) -> Iterator[Problem]:
    text = prompt.body.text
    if "CLAUDE_" not in text:
        return
    known = known_variables(context)
    code = CodeRegions(text)
    matches = list(examined(re.finditer(_VARIABLE, text), "variables"))
    # A file that shows a variable by itself, or in configuration, is explaining it.
    explained = {match[2] for match in matches if _is_explanation(text, code, match)}
    explained.update(re.findall(r"\b(CLAUDE_\w++)=", text))
    for match in matches:
        name, region = match[2], code.at(match.start())
        # In a script, a name without braces may be a variable that a hook is given.
        is_quiet = name in known if match[1] else region and region.language is not None
        if not is_quiet and name not in explained:
            problem = _unreplaced(prompt.body.locate(*match.span()), match[0], name, known)
            yield problem._replace(cause=match[0])


def _is_explanation(text: str, code: CodeRegions, match: re.Match[str]) -> bool:
    region, (start, end) = code.at(match.start()), match.span()
    if re.search(_SPOKEN_OF, text[max(0, start - 20) : start]) and text[end : end + 1] != "/":
        return True
    if region and region.language is None:
        return region.span.of(text).strip("`") == match[0]
    return bool(region and region.language in ("json", "jsonc", "markdown", "md", "yaml"))


def _unreplaced(span: Span, written: str, name: str, known: Sequence[str]) -> Problem:
    if name in known:
        cause = "it replaces only the form with braces"
    elif name in _IN_PLUGINS:
        cause = "it replaces that only in a plugin"
    elif name == _SKILL_DIR:
        cause = "it replaces that only in a skill"
    else:
        cause = "it has no such variable"
    message = f"{AGENT} sends {quoted(written)} as it is: {cause}."
    same_kind = [item for item in known[::-1] if item.split("_")[1] in name]
    if not (meant := next(chain(filter(name.startswith, known), same_kind), None)):
        home = _HOMES.get(known[-1], "the project")
        advice = f"Keep the file in {home}, and write its path from `${{{known[-1]}}}`."
        if name == _PLUGIN_DATA:
            advice = "Name a folder to write to, such as one below `${CLAUDE_PROJECT_DIR}`."
        return Problem("not-replaced", span, f"{message} {advice}")
    fix = Fix(f"Change to `${{{meant}}}`", (Edit(span, f"${{{meant}}}"),))
    return Problem("not-replaced", span, f"{message} Use `${{{meant}}}`.", fixes=(fix,))
