"""Which listing of skills a file belongs to, and where to act when one is over its budget."""

from typing import NamedTuple

from slash_lsp.catalog.entries import Entry
from slash_lsp.catalog.scan import is_within
from slash_lsp.catalog.skill_listing import Listed, SkillListing
from slash_lsp.project.project import Project
from slash_lsp.project.view import HostView


class Overflow(NamedTuple):
    """A listing that is over its budget."""

    view: HostView
    listing: SkillListing
    place: Listed
    """The entry whose change helps most."""


def listing_of(
    view: HostView, entry: Entry | None = None, model: str | None = None
) -> SkillListing | None:
    """Return the listing that holds an entry. In a marketplace, each plugin has its own."""
    package = entry.origin.package if entry and view.package else None
    return view.catalog.skill_listing(model or view.settings.model, package)


def listed_as(view: HostView, entry: Entry) -> tuple[SkillListing, Listed] | None:
    """Return an entry's row in its listing; None if the host does not list such a thing."""
    if not entry.file or not (listing := listing_of(view, entry)):
        return None
    rows = (row for row in listing.entries if row.entry.path == entry.path)
    return next(((listing, row) for row in rows if row.entry.name == entry.name), None)


def overflowing_files(project: Project) -> set[str]:
    """Return the key of the file to change for each overflow, in packages too."""
    places = (each.place for view in project.all_views for each in overflows_in(view))
    return {place.entry.file.key for place in places if place.entry.file}


def overflows_in(view: HostView) -> list[Overflow]:
    def find() -> list[Overflow]:
        # People pick from a folder of loose skills, so it has no listing of its own.
        packages = [*view.catalog.package_names] if view.package else [None]
        listings = (view.catalog.skill_listing(view.settings.model, name) for name in packages)
        places = ((each, _place(view, each)) for each in listings if each and each.excess)
        return [Overflow(view, listing, place) for listing, place in places if place]

    return [] if view.is_guest else view.catalog.current(overflows_in, find)


def _place(view: HostView, listing: SkillListing) -> Listed | None:
    """Return the largest entry of the nearest group that loses text, or could make the room."""
    rows = [row for row in listing.entries if row.entry.file and row.wanted]
    editable = [row for row in rows if not row.entry.origin.is_installed]
    own = [row for row in editable if is_within(row.entry.path or "", view.environment.cwd)]
    for group in (own, editable, rows) if listing.squeezed else ():
        if any(row.missing for row in group) or sum(row.wanted for row in group) >= listing.excess:
            return max(group, key=lambda row: row.wanted)
    return None


def description_losses(listing: SkillListing) -> str:
    """Return what the budget does, such as "lists 35 of 80 skills by name only"."""
    states: list[str] = [row.state for row in listing.squeezed]
    total = f" of {sum(row.state != 'hidden' for row in listing.entries)} skills"
    forms = {
        "name-only": "lists {} without a description",
        "omitted": "leaves out {}",
        "cut": "shortens the descriptions of {}",
    }
    found = [(form, count) for state, form in forms.items() if (count := states.count(state))]
    return " and ".join(
        form.format(f"{count}{'' if at else total}") for at, (form, count) in enumerate(found)
    )


def can_shorten(listing: SkillListing) -> bool:
    """Whether shorter descriptions alone could make everything fit."""
    shown = [row for row in listing.entries if row.wanted]
    has_enough = sum(row.wanted - len(f"- {row.entry.name}: ") for row in shown) > listing.excess
    return has_enough and all(row.state != "omitted" for row in shown) and has_room(listing)


def has_room(listing: SkillListing) -> bool:
    """Whether the agent's own entries leave any, so that hiding some skills helps the others."""
    return listing.excess < sum(row.wanted for row in listing.entries)
