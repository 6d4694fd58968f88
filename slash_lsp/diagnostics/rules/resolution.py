"""Whether a file is the one that runs, and if not, why."""

import contextlib
import os
from collections.abc import Iterator

from slash_lsp.analysis.precedence import interception_rule, label, name_span, winner_over
from slash_lsp.base.problems import Fix, InputError, Problem, Related, quoted
from slash_lsp.base.text import Span
from slash_lsp.catalog.entries import Entry
from slash_lsp.project.snapshot import Snapshot

_MOST_NAMED = 3


def resolution_problems(snapshot: Snapshot, entry: Entry) -> Iterator[Problem]:
    fault = entry.file.fault if entry.file else None
    if fault:
        yield Problem(fault.code, Span(0, 0), fault.message)
    if entry.status == "not-loaded":
        # Where the file's own syntax is the cause, its diagnostic says so, at the right place.
        refusal = entry.read().refusal if entry.dialect else None
        if (
            not fault
            and not entry.is_deliberate
            and not (refusal and refusal.message == entry.reason)
        ):
            yield Problem(
                "not-loaded", name_span(entry), entry.reason or "", fixes=_tidy_file_name(entry)
            )
    elif " " in entry.name and not entry.aliases:
        message = f"A name ends at a space, so nobody can call {quoted(entry.name)}. Rename it."
        fixes = _rename(snapshot, entry, "-".join(entry.name.split()))
        yield Problem("not-loaded", name_span(entry), message, fixes=fixes)
    elif entry.former_name:
        rival = next(
            (e for e in snapshot.catalog.named(entry.former_name) if e is not entry and e.path),
            None,
        )
        related = (Related(rival.path, "The other one"),) if rival and rival.path else ()
        fixes = _rename(snapshot, entry, f"{entry.former_name}-{entry.origin.level}")
        yield Problem(
            "shadowed",
            name_span(entry),
            f"{entry.reason} Rename one of them.",
            None,
            fixes,
            related,
        )
    elif entry.status == "shadowed":
        if not entry.is_deliberate and (problem := _shadowed(snapshot, entry)):
            yield problem
    elif not snapshot.catalog.may_clash(entry.name):  # As for nearly every file.
        return
    elif interceptor := snapshot.router.interceptor(entry):
        yield _intercepted(snapshot, entry, interceptor)
    elif problem := shadows(snapshot, entry):
        yield problem._replace(span=name_span(entry))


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
    return _lost(snapshot, loser, winner, " ".join(filter(None, sentences)))


def _intercepted(snapshot: Snapshot, loser: Entry, winner: Entry) -> Problem:
    typed = quoted(snapshot.host.route.spelling(loser))
    rule = interception_rule(snapshot, winner, loser)
    message = f"{typed} runs {label(snapshot, winner)}, not this file: {rule} Rename this one."
    return _lost(snapshot, loser, winner, message)


def _lost(snapshot: Snapshot, loser: Entry, winner: Entry | None, message: str) -> Problem:
    fixes = _rename(snapshot, loser, f"{loser.name}-{loser.origin.level or 'own'}")
    if not winner or not winner.path:
        return Problem("shadowed", name_span(loser), message, fixes=fixes)
    fixes += (
        Fix(f"Open the winner, {snapshot.environment.shorten(winner.path)}", open=winner.path),
    )
    related = (Related(winner.path, "The copy that wins"),)
    return Problem("shadowed", name_span(loser), message, fixes=fixes, related=related)


def _rename(snapshot: Snapshot, entry: Entry, wanted: str) -> tuple[Fix, ...]:
    """To the first free name of `wanted`, `wanted-2` and so on."""
    from slash_lsp.analysis.naming import renaming

    if not entry.origin.separator:
        wanted = entry.origin.prefix + wanted.removeprefix(entry.origin.prefix).replace(":", "-")
    for name in (wanted, *(f"{wanted}-{number}" for number in range(2, 6))):
        if not snapshot.catalog.named(name):
            with contextlib.suppress(InputError):
                return (renaming(entry, name),)
    return ()


def _tidy_file_name(entry: Entry) -> tuple[Fix, ...]:
    if (
        not entry.path
        or not entry.proper_path
        or os.path.lexists(entry.proper_path)
        or entry.origin.is_installed
    ):
        return ()
    if os.path.islink(entry.path) and os.path.dirname(entry.path) != os.path.dirname(
        entry.proper_path
    ):
        return ()  # A link may break when it is moved.
    place = os.path.relpath(
        entry.proper_path, os.path.dirname(entry.origin.directory or entry.path)
    )
    return (Fix(f"Move to {place}", move=(entry.path, entry.proper_path)),)
