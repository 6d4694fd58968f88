"""Commands that are code: built-ins, extension commands and custom commands."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from typing import TYPE_CHECKING, Literal, NamedTuple

from slash_lsp.pipeline.routing import Match

if TYPE_CHECKING:
    from threading import Event

_NO_TRUST = (
    "It is a script, and scripts run only with your trust. "
    "Pass --trust, or set trustScripts in your editor's own settings."
)
_NEEDS_AGENT = "Its handler needs the running agent, so slash-lsp does not run it."


class Trust(NamedTuple):
    """Leave to run a project's scripts. Only the user gives it: never a file, never a preview."""

    cwd: str
    cancelled: Event | None = None


class Reply(NamedTuple):
    kind: Literal["text", "nothing", "threw", "absent", "not-run", "error"]
    """`absent`: once run, the module turned out not to have the command."""
    text: str = ""
    """The new message, or else an explanation."""
    code: str | None = None
    caveat: str | None = None
    is_supplied: bool = False
    """A module was run, and did have the command."""


def handle(match: Match, trust: Trust | None) -> Reply:
    entry, arguments = match.entry, match.invocation.arguments
    handler, caveat = entry.declaration.handler, entry.declaration.caveat
    if entry.kind == "builtin":
        return Reply("nothing", "The agent runs it itself.", caveat=caveat)
    words = [word.text for word in match.step.split(arguments)] if match.step.split else []
    if handler and entry.kind == "extension":
        return _call(lambda: handler(arguments))
    if handler:
        return _call(lambda: handler(words))
    if entry.kind == "extension" or not entry.path:
        return Reply("nothing", _NEEDS_AGENT, caveat=_NEEDS_AGENT)
    if not trust:
        return Reply("not-run", _NO_TRUST)
    from slash_lsp.pipeline.scripts import run_script

    return run_script(entry.path, match.invocation.name, words, trust.cwd, trust.cancelled)


def _call(handler: Callable[[], object]) -> Reply:
    try:
        result = handler()
    except Exception as error:
        return Reply("threw", str(error) or repr(error), "handler-error")
    if inspect.iscoroutine(result):
        result.close()
        return Reply("threw", "it returned a coroutine, which is never awaited", "handler-error")
    if result is None or isinstance(result, str):
        return Reply("nothing") if result is None else Reply("text", result)
    return Reply("threw", f"it returned {type(result).__name__}, not a string", "handler-error")
