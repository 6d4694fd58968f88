"""omp's pipeline. Unlike a command, a skill may be called from the middle of a message."""

import re

from slash_lsp.formats.javascript import WHITESPACE, trim
from slash_lsp.hosts.shared.omp_family.routing import make_route
from slash_lsp.pipeline.routing import Step
from slash_lsp.prompts.inclusions import QUOTABLE_PATH
from slash_lsp.prompts.invocations import Invocation, leading_slash

MENTION = QUOTABLE_PATH._replace(
    pattern=r"""@(?<![^\s(\[{<"'`]@)["']?((?<=")[^"\n]++(?=")|(?<=')[^'\n]++(?=')|[^\s@`>}]*)"""
)
_LEADING = f"[{WHITESPACE}]*+/(skill:[^{WHITESPACE}]*+)"
_INSIDE = f"(?<![^{WHITESPACE}])/(skill:[^/{WHITESPACE}]++)(?![^{WHITESPACE}])"
# The rest of such a message belongs to another command, to the shell, or to Python.
_TAKEN = rf"[{WHITESPACE}]*+(?:[/!]|\$\$?(?![^ \t\n\r]))"


def _skill_call(text: str) -> list[Invocation]:
    if "/skill:" not in text:
        return []
    if call := re.match(_LEADING, text):
        start = min(call.end() + 1, len(text))
        return [Invocation(call[1], text[start:], start)]
    if re.match(_TAKEN, text) or not (call := re.search(_INSIDE, text)):
        return []
    return [Invocation(call[1], f"{trim(text[: call.start()])} {trim(text[call.end() :])}")]


ROUTE = make_route(leading_slash(" "), Step("skill", ("skill",), _skill_call))
