"""The shell commands that Claude Code runs while it expands a prompt."""

import re
from collections.abc import Iterator

from slash_lsp.base.text import Span
from slash_lsp.prompts.inclusions import ShellCommand

_SHELL = r"```!\s*+((?:[^`]|`(?!``))*+)```|!(?<!\S!)`([^`]++)`"
_LOOK_BACK = 2000


def shell_commands(text: str) -> Iterator[ShellCommand]:
    has_sign = "!" in text and ("!`" in text or "`!" in text)
    for match in re.finditer(_SHELL, text) if has_sign else ():
        command = (match[1] or match[2] or "").strip()
        if command and (match[1] or not _is_in_code_span(text, match.start())):
            start = text.index(command, match.start(match.lastindex or 0))
            yield ShellCommand(Span(*match.span()), command, Span(start, start + len(command)))


def _is_in_code_span(text: str, offset: int) -> bool:
    """Whether single backticks protect the offset. Longer runs and fences protect nothing."""
    before = text[max(0, offset - _LOOK_BACK) : offset].rpartition("\n")[2]
    return re.findall("`+", before).count("`") % 2 == 1
