"""The diagnostic rules for OpenCode's commands and skills."""

from collections.abc import Iterator

from slash_lsp.base.problems import Problem, quoted
from slash_lsp.formats.markdown import CodeRegions
from slash_lsp.hosts.opencode import AGENT
from slash_lsp.hosts.opencode.arguments import shell_commands
from slash_lsp.hosts.shared.shell_checks import accidental_shell, is_example
from slash_lsp.prompts.prompt import Prompt


def accidental_commands(prompt: Prompt) -> Iterator[Problem]:
    text, code = prompt.body.text, CodeRegions(prompt.body.text)
    for shell in shell_commands(text):
        at = shell.span.start
        region = code.at(at)
        if text[at - 1 : at].isalnum() or (region and region.language is None):
            what = "the text between these backticks"
        elif is_example(text, code, shell):
            what = f"{quoted(shell.command)}, even in code,"
        else:
            continue
        effect = f"{AGENT} runs {what} in a shell, without asking, and sends the output instead."
        yield accidental_shell(prompt, shell, effect)
