"""Replies from commands that are code, and the permission that a script needs."""

from collections.abc import Callable
from threading import Event
from types import CoroutineType
from typing import Literal, NamedTuple

from slash_lsp.catalog.entries import Entry
from slash_lsp.prompts.invocations import Invocation


class Trust(NamedTuple):
    """Permission to run a project's scripts. Only the user gives it, never a file or a preview."""

    cwd: str
    cancelled: Event | None = None


class Reply(NamedTuple):
    kind: Literal["text", "nothing", "threw", "absent", "not-run", "error"]
    """The outcome. `absent` means that the module ran and did not define the command."""
    text: str = ""
    """The new message, or else an explanation."""
    code: str | None = None
    caveat: str | None = None
    is_supplied: bool = False
    """Whether a module ran and did define the command."""


def builtin_reply(entry: Entry, invocation: Invocation, trust: Trust | None) -> Reply:
    """Return the reply for a built-in command, which the agent runs itself."""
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
