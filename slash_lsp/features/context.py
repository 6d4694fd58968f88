"""What the model is told before anyone types: the listing of skills, as data and for people."""

import textwrap
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

from slash_lsp.base.problems import quoted
from slash_lsp.base.text import one_line, visible
from slash_lsp.catalog.entries import Entry
from slash_lsp.catalog.skill_listing import Listed, SkillListing
from slash_lsp.index.budgets import can_shorten, description_losses, has_room, listed_as, listing_of
from slash_lsp.project.view import HostView

_BAR_WIDTH = 30
_LINE_WIDTH = 100
_MOST_NAMED = 8


class Context(NamedTuple):
    view: HostView
    listing: SkillListing

    def to_json(self) -> dict[str, Any]:
        listing = self.listing
        entries = [
            {"name": row.entry.name, "path": row.entry.path}
            | {"size": row.size, "state": row.state, "reason": row.reason}
            for row in listing.entries
        ]
        return {
            "host": self.view.host.name,
            "model": listing.model,
            "text": listing.text,
            "used": listing.used,
            "budget": listing.budget,
            "unit": listing.unit,
            "entries": entries,
            "notes": list(listing.notes),
        }

    def summary(self) -> list[str]:
        """Return the lines that say whether everything fits, and what to do if not."""
        listing, agent = self.listing, self.view.host.agent
        model = f" on {one_line(listing.model)}" if listing.model else ""
        totals = list(_totals(listing))
        lines = [f"{agent}{model}: {_usage(listing)}", *(("", *totals) if totals else ())]
        paragraphs = (*_advice(agent, listing), *self._packages_alone(), *listing.notes)
        for paragraph in paragraphs:
            lines += ("", *textwrap.wrap(visible(paragraph), _LINE_WIDTH, break_on_hyphens=False))
        return lines

    def _packages_alone(self) -> Iterator[str]:
        """Say how a marketplace's plugins fare one by one, which is how `check` judges them."""
        origins = (row.entry.origin for row in self.listing.entries)
        names = dict.fromkeys(each.package for each in origins if each.is_published)
        if len(names) > 1 and self.listing.squeezed:
            alone = {n: self.view.catalog.skill_listing(self.listing.model, n) for n in names}
            over = [quoted(name or "") for name, each in alone.items() if each and each.squeezed]
            but = f", except {', '.join(over)}" if over else ""
            outcome = "none fits" if len(over) == len(names) else f"each fits{but}"
            yield f"This is with all {len(names)} packages installed. Alone, {outcome}."

    def table(self) -> list[str]:
        """Return a line for each entry. Only a reason that is the entry's own is given."""
        rows, notes = self.listing.entries, self.listing.notes
        names = [one_line(row.entry.name) for row in rows]
        width = min(40, max(map(len, names), default=0))
        lines = (
            f"{row.size:>7,}  {row.state:<9}  {name:<{width}}  {_remark(row, notes)}".rstrip()
            for row, name in zip(rows, names, strict=True)
        )
        return [f"{'Size':>7}  {'State':<9}  Name", *lines] if rows else []

    def quoted_text(self) -> list[str]:
        lines = self.listing.text.replace("\r\n", "\n").strip("\n").split("\n")
        return ["The model gets:", *(f"  {visible(line)}" for line in lines)] if any(lines) else []


def contexts(
    views: Sequence[HostView], key: str | None = None, model: str | None = None
) -> list[Context]:
    """Return the listing of each host that has one, those with skills first.

    `key` names a file, which in a marketplace picks the plugin.
    """
    pairs = ((view, listing_of(view, view.catalog.best_in_file(key), model)) for view in views)
    found = [Context(view, listing) for view, listing in pairs if listing]
    return sorted(found, key=lambda context: not context.listing.entries)


def report(found: Sequence[Context]) -> str:
    """Return a document for an editor, in which the summaries come first."""
    sections = (s for each in found for s in (each.summary(), each.table(), each.quoted_text()))
    return "\n\n".join("\n".join(section) for section in sections if section) + "\n"


def standing(view: HostView, entry: Entry) -> tuple[str, str | None] | None:
    """Return an entry's state and size in words, with the reason; None if it has no such row."""
    if not (found := listed_as(view, entry)):
        return None
    listing, row = found
    wanted = f" of {row.wanted:,}" if row.missing else ""
    size = f", {row.size:,}{wanted} {listing.unit}" if row.wanted else ""
    model = f" on {listing.model}" if row.missing and listing.model else ""
    return f"In the model's listing{model}: {row.state}{size}", row.reason


def _usage(listing: SkillListing) -> str:
    if listing.budget is None:
        return f"{listing.used:,} {listing.unit}, with no budget"
    filled = min(_BAR_WIDTH, round(_BAR_WIDTH * listing.used / max(1, listing.budget)))
    bar = "#" * filled + "." * (_BAR_WIDTH - filled)
    return f"[{bar}] {listing.used:,} of {listing.budget:,} {listing.unit}"


def _remark(row: Listed, notes: Sequence[str]) -> str:
    if row.missing:
        return f"needs {row.wanted:,}"
    return "" if row.reason in notes else one_line(row.reason or "", 200)


def _totals(listing: SkillListing) -> Iterator[str]:
    groups: dict[str, list[Listed]] = {}
    for row in listing.entries:
        origin = row.entry.origin
        groups.setdefault(origin.package or origin.level or origin.label, []).append(row)
    for name, rows in sorted(groups.items(), key=lambda item: -sum(r.wanted for r in item[1])):
        states = [row.state for row in rows]
        counts = ", ".join(f"{states.count(state)} {state}" for state in dict.fromkeys(states))
        size, wanted = sum(row.size for row in rows), sum(row.wanted for row in rows)
        yield f"{size:>7,}  {one_line(name)}: {counts}" + f"; needs {wanted:,}" * (wanted > size)
    if listing.bundled:
        yield f"{listing.bundled:>7,}  the agent's own"


def _advice(agent: str, listing: SkillListing) -> Iterator[str]:
    if not listing.entries:
        yield f"{agent} finds no skill here. `slash-lsp doctor` shows where it looks."
    elif listing.squeezed:
        yield f"{agent} {description_losses(listing)}. {_remedy(listing)}"
    elif listing.budget is not None:
        yield "Everything fits."


def _remedy(listing: SkillListing) -> str:
    excess = f"{listing.excess:,} {listing.unit}"
    if not has_room(listing):
        return f"Its own entries fill the budget. For everything to fit, raise that by {excess}."
    largest = sorted((r for r in listing.entries if r.wanted), key=lambda r: -r.wanted)
    count = bisect_left(list(accumulate(row.wanted for row in largest)), listing.excess) + 1
    names = ", ".join(f"{r.entry.name} ({r.wanted:,})" for r in largest[: min(count, _MOST_NAMED)])
    more = f" and {count - _MOST_NAMED} more" if count > _MOST_NAMED else ""
    hide = f"with {listing.how_to_hide}, hide" if listing.how_to_hide else "remove"
    ways = ["shorten descriptions by that much in all"] if can_shorten(listing) else []
    # An update undoes any edit of an installed package.
    installed = Counter[str]()
    for row in largest:
        if row.entry.origin.is_installed and row.entry.origin.package:
            installed[row.entry.origin.package] += row.wanted
    ways += (
        f"turn off {quoted(package)} ({size:,})"
        for package, size in installed.most_common(1)
        if size >= listing.excess
    )
    ways.append(f"{hide} the largest: {names}{more}")
    return f"For everything to fit, free {excess}: {'; or '.join(ways)}."
