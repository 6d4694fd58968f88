"""Listing and expanding: what the server, the command line and the Python API ask of a view."""

from threading import Event
from typing import Any

from slash_lsp.pipeline import run
from slash_lsp.pipeline.records import Command, ExpandRequest, ExpandResult, describe, to_json
from slash_lsp.pipeline.replies import Trust
from slash_lsp.project.view import HostView
from slash_lsp.prompts.inclusions import Inclusions


def commands(view: HostView, *, include_inactive: bool = False) -> list[Command]:
    router, entries = view.router, view.catalog.entries
    return [describe(router, e) for e in entries if include_inactive or e.status == "active"]


def listing(view: HostView, *, include_inactive: bool = False) -> dict[str, Any]:
    rows = to_json(commands(view, include_inactive=include_inactive))
    return {"host": view.host.name, "commands": rows, "warnings": view.warnings()}


def expand(view: HostView, request: ExpandRequest, cancelled: Event | None = None) -> ExpandResult:
    """An expansion that the user asked for, which runs scripts if they are trusted."""
    trust = Trust(view.environment.cwd, cancelled) if view.settings.trust_scripts else None
    return run.expand(view.router, request, trust)


def preview(view: HostView, message: str | ExpandRequest) -> ExpandResult:
    """An expansion that nobody asked for, which therefore never runs a script."""
    request = ExpandRequest(message) if isinstance(message, str) else message
    return run.expand(view.router, request)


def inclusions_of(view: HostView, result: ExpandResult) -> Inclusions:
    """Return what the host would put into a result's text, besides the arguments."""
    named = view.catalog.named(result.command.name) if result.command else []
    dialects = (e.dialect for e in named if result.command and e.path == result.command.path)
    return dialect.inclusions if (dialect := next(dialects, None)) else Inclusions()


def unrun_shell(view: HostView, result: ExpandResult) -> list[str]:
    """Return the shell commands that the host would have run, and the text still holds."""
    return [command for _, command in inclusions_of(view, result).shell_commands(result.text or "")]
