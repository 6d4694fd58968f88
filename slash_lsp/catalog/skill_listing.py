"""The listing of skills that a host gives the model before anyone types."""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from slash_lsp.catalog.entries import Entry

ListedState = Literal["full", "cut", "name-only", "omitted", "hidden"]


class Listed(NamedTuple):
    """One skill or command, and how much of it the model gets."""

    entry: Entry
    state: ListedState
    size: int
    """What it takes of the listing, in the listing's unit."""
    reason: str | None = None
    """Why it is not `full`, as a sentence."""
    missing: int = 0
    """How much more it would take if the budget had room. A cut by a fixed cap is not counted."""

    @property
    def wanted(self) -> int:
        return self.size + self.missing


class SkillListing(NamedTuple):
    text: str
    """As the model gets it, less the agent's own bundled entries."""
    entries: Sequence[Listed]
    """In the order of the listing. Those that it leaves out come last."""
    used: int
    """What counts against the budget, with the bundled entries."""
    budget: int | None = None
    unit: str = "characters"
    model: str | None = None
    """The model that the budget is for."""
    bundled: int = 0
    """The recorded size of the agent's own entries."""
    excess: int = 0
    """How much must go before no entry is `missing` anything."""
    how_to_hide: str | None = None
    """What keeps a skill out of the listing, such as "`disable-model-invocation: true`"."""
    notes: tuple[str, ...] = ()
    """What else the outcome depends on, such as the skills that a user has run before."""

    @property
    def squeezed(self) -> list[Listed]:
        """The entries that lose some text for lack of room."""
        return [each for each in self.entries if each.missing]


Lister = Callable[[Sequence[Entry], str | None], SkillListing]
"""Lists a catalog's entries, of any kind and status, for a model or else the agent's own choice.

It reads no file, and runs after each keystroke, so keep what an entry gives with its file.
"""
