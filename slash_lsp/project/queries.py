"""Listing and expanding: what the server, the command line and the Python API ask of a snapshot."""

from threading import Event
from typing import Any

from slash_lsp.pipeline import run
from slash_lsp.pipeline.handlers import Trust
from slash_lsp.pipeline.records import Command, ExpandRequest, ExpandResult, describe, to_json
from slash_lsp.project.snapshot import Snapshot


def commands(snapshot: Snapshot, *, include_inactive: bool = False) -> list[Command]:
    router, entries = snapshot.router, snapshot.catalog.entries
    return [describe(router, e) for e in entries if include_inactive or e.status == "active"]


def listing(snapshot: Snapshot, *, include_inactive: bool = False) -> dict[str, Any]:
    rows = to_json(commands(snapshot, include_inactive=include_inactive))
    return {"host": snapshot.host.name, "commands": rows, "warnings": snapshot.warnings()}


def expand(
    snapshot: Snapshot, request: ExpandRequest, cancelled: Event | None = None
) -> ExpandResult:
    """An expansion that the user asked for, which runs scripts if they are trusted."""
    trust = Trust(snapshot.environment.cwd, cancelled) if snapshot.settings.trust_scripts else None
    return run.expand(snapshot.router, request, trust)


def preview(snapshot: Snapshot, message: str | ExpandRequest) -> ExpandResult:
    """An expansion that nobody asked for, which therefore never runs a script."""
    request = ExpandRequest(message) if isinstance(message, str) else message
    return run.expand(snapshot.router, request)
