"""A listing of skills that is over its budget: one finding for a project or a package."""

from collections.abc import Iterator

from slash_lsp.base.problems import Problem, quoted
from slash_lsp.index.budgets import (
    Overflow,
    can_shorten,
    description_losses,
    has_room,
    overflows_in,
)
from slash_lsp.index.precedence import name_span
from slash_lsp.project.view import HostView


def listing_budget(view: HostView, key: str) -> Iterator[Problem]:
    """Not a file's rule, since the host that runs out of room need not be the file's judge."""
    for overflow in overflows_in(view):
        place = overflow.place.entry
        # The listing outlives an edit of the body, so its entry may hold an older text.
        own = (e for e in view.catalog.in_file(key) if (e.path, e.name) == (place.path, place.name))
        if entry := next(own, None):
            field = entry.read().field("description") if entry.dialect and not entry.span else None
            span = field.key_span if field else name_span(entry)
            yield Problem("listing-budget", span, _message(overflow))


def _message(overflow: Overflow) -> str:
    view, listing, place = overflow
    origin = place.entry.origin
    conditions = [f"on {listing.model}"] if listing.model else []
    if view.package:
        conditions.insert(0, f"with only {quoted(origin.package or '')} installed")
    opening = ", ".join((*conditions, view.host.agent))
    hide = f"hide some with {listing.how_to_hide}" if listing.how_to_hide else "remove some"
    if not has_room(listing):
        advice = "raise the budget, which the agent's own entries fill"
    elif origin.is_installed:
        advice = f"turn off a package, such as {quoted(origin.package or '')}"
    else:
        advice = f"shorten descriptions, or {hide}" if can_shorten(listing) else hide
        advice += ", or split the package" if view.package else ""
    command = "`slash-lsp context`"
    if view.package:
        command = "in the package's folder, `slash-lsp context --installed --no-home`"
    return (
        f"{opening[0].upper()}{opening[1:]} {description_losses(listing)} for lack of room, so the "
        f"model may not know when to use them. Free {listing.excess:,} {listing.unit}: {advice}. "
        f"This one takes the most, {place.wanted:,}; {command} shows the rest."
    )
