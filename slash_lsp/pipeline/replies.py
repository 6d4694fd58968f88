"""What a command that is code answers, and the permission that a script needs."""

from __future__ import annotations

from collections.abc import Callable
from types import CoroutineType
from typing import TYPE_CHECKING, Literal, NamedTuple

from slash_lsp.catalog.entries import Entry
from slash_lsp.prompts.invocations import Invocation

if TYPE_CHECKING:
    from threading import Event


class Trust(NamedTuple):
    """Permission to run a project's scripts. Only the user gives it, never a file or a preview."""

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


def leave_to_agent(entry: Entry, invocation: Invocation, trust: Trust | None) -> Reply:
    """Answer for a built-in command."""
    return Reply("nothing", "The agent runs it itself.", caveat=entry.declaration.caveat)


def call_handler(handler: Callable[..., object], argument: object) -> Reply:
    """Call a handler that was registered through the Python API."""
    try:
        result = handler(argument)
    except Exception as error:
        return Reply("threw", str(error) or repr(error), "handler-error")
    if isinstance(result, CoroutineType):
        result.close()
        return Reply("threw", "it returned a coroutine, which is never awaited", "handler-error")
    if result is None or isinstance(result, str):
        return Reply("nothing") if result is None else Reply("text", result)
    return Reply("threw", f"it returned {type(result).__name__}, not a string", "handler-error")
