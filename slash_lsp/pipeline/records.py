"""Results: the shapes that the Python API, the command line and the server share."""

import dataclasses
from dataclasses import dataclass
from typing import Any, Literal

from slash_lsp.catalog.entries import Entry, Kind, Status
from slash_lsp.catalog.parts import Definition
from slash_lsp.pipeline.requests import camel_case
from slash_lsp.pipeline.routing import Router
from slash_lsp.pipeline.verdict import State, verdict_on
from slash_lsp.prompts.dialect import Caller

Outcome = Literal["expanded", "passthrough", "handled", "not-run", "error"]
Delivery = Literal["send", "steer", "followUp"]


@dataclass(frozen=True, kw_only=True)
class Command:
    """One row of a listing."""

    name: str
    typed: str
    """The name with its `/` or `$`."""
    aliases: tuple[str, ...]
    kind: Kind
    status: Status
    description: str
    argument_hint: str | None
    source: str
    provider: str
    level: str | None
    path: str | None
    shadowed_by: str | None
    intercepted_by: Kind | None
    """The kind of command that an earlier pipeline step finds under this name."""
    reason: str | None
    """Why it is shadowed or not loaded."""
    host: str = ""
    verdict: State = "runs"
    verdict_reason: str | None = None
    """Why it does not simply run, or else why one of its usual callers is shut out."""
    callers: tuple[Caller, ...] = ("user",)


@dataclass(frozen=True)
class Failure:
    code: str
    message: str


@dataclass(frozen=True)
class Stage:
    """One pipeline step that was tried, and what it did."""

    stage: str
    result: str
    detail: str


@dataclass(frozen=True, kw_only=True)
class ExpandResult:
    outcome: Outcome
    text: str | None = None
    """What the model gets."""
    command: Command | None = None
    """The first command that matched."""
    delivery: Delivery | None = None
    error: Failure | None = None
    stages: tuple[Stage, ...] = ()
    warnings: tuple[str, ...] = ()


def describe(router: Router, entry: Definition) -> Command:
    command = entry if isinstance(entry, Entry) else None
    interceptor = router.interceptor(command) if command else None
    verdict = verdict_on(router, entry)
    return Command(
        name=entry.name,
        typed=router.route.spelling(entry),
        aliases=command.aliases if command else (),
        kind=entry.kind,
        status=entry.status,
        description=entry.description,
        argument_hint=command.hint if command else None,
        source=entry.origin.source,
        provider=entry.origin.provider,
        level=entry.origin.level,
        path=entry.path,
        shadowed_by=entry.shadowed_by,
        intercepted_by=interceptor.kind if interceptor else None,
        reason=entry.reason,
        host=router.host,
        verdict=verdict.state,
        verdict_reason=verdict.reason,
        callers=verdict.callers,
    )


def failed(code: str, message: str) -> ExpandResult:
    return ExpandResult(outcome="error", error=Failure(code, message))


TOO_LARGE = failed("limit", "The message is larger than 2 MiB.")


def to_json(record: object) -> Any:
    """Convert a record to the JSON that the command line and the server send."""
    if isinstance(record, tuple | list):
        return [to_json(item) for item in record]
    if dataclasses.is_dataclass(record):
        return {camel_case(name): to_json(value) for name, value in vars(record).items()}
    return record
