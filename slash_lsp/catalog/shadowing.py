"""Choosing the winner among commands with the same name."""

from collections.abc import Callable, Iterable

from slash_lsp.catalog.entries import Entry
from slash_lsp.catalog.parts import AnyDefinition


def first_wins(
    entries: Iterable[AnyDefinition], rule: Callable[[AnyDefinition, AnyDefinition], str]
) -> list[AnyDefinition]:
    """Mark each later entry of a kind and name as shadowed by the first. `rule` says why."""
    winners: dict[tuple[str, str], AnyDefinition] = {}
    settled = []
    for entry in entries:
        if entry.status != "active":
            settled.append(entry)
        elif winner := winners.get((entry.origin.kind, entry.name)):
            reason = rule(winner, entry)
            settled.append(
                entry._replace(status="shadowed", shadowed_by=winner.path, reason=reason)
            )
        else:
            winners[entry.origin.kind, entry.name] = entry
            settled.append(entry)
    return settled


def without_repeats(entries: Iterable[Entry]) -> list[Entry]:
    """Drop repeated entries, so that a file reached twice under one name does not shadow itself."""
    seen = set()
    kept = []
    for entry in entries:
        identity = (entry.file or entry.path, entry.name, entry.aliases, entry.status)
        if identity not in seen:
            seen.add(identity)
            kept.append(entry)
    return kept


def outranking(registered: list[Entry], discovered: list[Entry]) -> list[Entry]:
    """Merge registered and discovered entries. A registered one beats one of its kind and name."""
    if not registered:
        return discovered
    taken = {(entry.kind, entry.name) for entry in registered}
    reason = "A command that the program registered has the same name."
    return registered + [
        entry._replace(status="shadowed", reason=reason)
        if entry.status == "active" and (entry.kind, entry.name) in taken
        else entry
        for entry in discovered
    ]
