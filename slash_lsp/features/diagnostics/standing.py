"""Whether a file is the one that runs, and if not, why."""

from collections.abc import Iterator

from slash_lsp.catalog.entries import Entry, Kind
from slash_lsp.snapshot import Snapshot
from slash_lsp.syntax.problems import Problem, Related, quoted
from slash_lsp.syntax.text import Span, first_line

_MOST_NAMED = 3
KIND_NAMES: dict[Kind, str] = {
    "builtin": "built-ins",
    "extension": "extension commands",
    "custom": "custom commands",
    "skill": "skills",
    "file": "file commands",
    "bundled": "bundled commands",
    "template": "prompt templates",
}


def standing_problems(snapshot: Snapshot, entry: Entry) -> Iterator[Problem]:
    fault = entry.file.fault if entry.file else None
    if fault:
        yield Problem(fault.code, Span(0, 0), fault.message)
    if entry.status == "shadowed":
        if not entry.is_deliberate and (problem := _shadowed(snapshot, entry)):
            yield problem
    elif interceptor := snapshot.router.interceptor(entry):
        yield _intercepted(snapshot, entry, interceptor)
    elif entry.status == "active" and (problem := shadows(snapshot, entry)):
        yield problem._replace(span=name_span(entry))


def name_span(entry: Entry) -> Span:
    """Where a file says its name, or else its first line."""
    if entry.declaration.span:
        return entry.declaration.span
    if not (prompt := entry.prompt) or not entry.dialect:
        return Span(0, 0)
    return entry.dialect.name_span(prompt) or first_line(prompt.text)


def label(snapshot: Snapshot, entry: Entry) -> str:
    source = entry.origin.label
    return (
        f"{snapshot.place.shorten(entry.path)} ({source})"
        if entry.path
        else f"the {source} {quoted(snapshot.host.route.spelling(entry))}"
    )


def shadows(snapshot: Snapshot, winner: Entry) -> Problem | None:
    """Without a span: it is shown both on the winning file and where that is called."""
    if not (losers := snapshot.router.losers(winner)):
        return None
    labels = [label(snapshot, loser) for loser in losers[:_MOST_NAMED]]
    if len(losers) > _MOST_NAMED:
        labels.append(f"{len(losers) - _MOST_NAMED} more")
    typed = quoted(snapshot.host.route.spelling(winner))
    message = f"{typed} runs {label(snapshot, winner)}, which shadows {', '.join(labels)}."
    related = tuple(Related(loser.path, "Shadowed copy") for loser in losers[:20] if loser.path)
    return Problem("shadows", Span(0, 0), message, related=related)


def winner_over(snapshot: Snapshot, loser: Entry) -> Entry | None:
    rivals = snapshot.catalog.named(loser.name)
    winners = (e for e in rivals if (e.path, e.kind) == (loser.shadowed_by, loser.kind))
    return next(winners, None) if loser.status == "shadowed" else snapshot.router.interceptor(loser)


def _shadowed(snapshot: Snapshot, loser: Entry) -> Problem | None:
    winner = winner_over(snapshot, loser)
    if winner and winner.file is loser.file:
        return None
    route = snapshot.host.route
    typed = quoted(route.spelling(loser))
    sentences = [f"{typed} does not run this file.", loser.reason]
    if winner:
        verb = "runs" if winner.status == "active" else "is taken by"
        sentences[0] = f"{typed} {verb} {label(snapshot, winner)}, not this file."
    if loser.aliases:
        sentences.append(f"Call it as {quoted(route.spelling(loser, loser.aliases[0]))}.")
    else:
        sentences.append("Rename or remove one of them.")
    related = (Related(winner.path, "The copy that wins"),) if winner and winner.path else ()
    return Problem("shadowed", name_span(loser), " ".join(filter(None, sentences)), related=related)


def _intercepted(snapshot: Snapshot, loser: Entry, winner: Entry) -> Problem:
    route = snapshot.host.route
    typed = quoted(route.spelling(loser))
    message = (
        f"{typed} runs {label(snapshot, winner)}, not this file: {snapshot.host.agent} tries "
        f"{KIND_NAMES[winner.kind]} before {KIND_NAMES[loser.kind]}. "
    )
    if not winner.declaration.takes_arguments:
        message += "This one runs only when it is given arguments. "
    message += "Rename this one."
    related = (Related(winner.path, "The command that wins"),) if winner.path else ()
    return Problem("shadowed", name_span(loser), message, related=related)
