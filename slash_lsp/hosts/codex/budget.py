"""How much room Codex gives its listing of skills, and how it shares that out."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from slash_lsp.hosts.codex.settings import Settings

DEFAULT_MODEL = "gpt-6.3-astra"
_LARGEST_SETTING = 10_000
_USUAL_WINDOW = 272_000
# Each model's context window, and the most that `model_context_window` can make of it.
_WINDOWS = {
    **dict.fromkeys(
        f"""{DEFAULT_MODEL} gpt-6.2-astra gpt-6-astra gpt-6-sol gpt-6-luna gpt-5.6-sol gpt-5.6-terra
        gpt-5.6-luna gpt-daybreak-blue-latest codex-auto-review""".split(),
        (_USUAL_WINDOW, 872_000),
    ),
    **dict.fromkeys(("gpt-6.2-sol", "gpt-6.1-sol", "gpt-6.1-terra"), (500_000, 872_000)),
    "gpt-daybreak-red-latest": (372_000, 372_000),
    "gpt-5.5": (_USUAL_WINDOW, _USUAL_WINDOW),
}


class Line(NamedTuple):
    bare_size: int
    """In bytes, with its line break and no description."""
    description: str

    def cost(self, kept: int | None = None) -> int:
        """Return its tokens with so many characters of the description, or else with all."""
        text = self.description[:kept]
        return tokens(self.bare_size + (byte_size(text) + 1 if text else 0))


def byte_size(text: str) -> int:
    return len(text.encode(errors="replace"))


def tokens(size: int) -> int:
    """Codex takes each four bytes for a token, and rounds up."""
    return -(-size // 4)


def known_model(model: str) -> str | None:
    """Return the model that Codex takes a name for. It may have a suffix, and one `provider/`."""
    name = re.sub(r"\A[\w-]+/(?!.*/)", "", model)
    return next(filter(name.startswith, _WINDOWS), None)


def budget_for(model: str, settings: Settings) -> int:
    if settings.budget:
        return min(settings.budget, _LARGEST_SETTING)
    window, largest = _WINDOWS.get(known_model(model) or "", (_USUAL_WINDOW, _USUAL_WINDOW))
    return max(min(settings.context_window or window, largest) * 2 // 100, 1)


def share_out(lines: Sequence[Line], room: int) -> Sequence[int | None]:
    """Return how many characters of its description each line keeps; None if it is left out."""
    costs = [line.cost(0) for line in lines]
    if sum(costs) > room:
        names: list[int | None] = []
        for cost in costs:
            names.append(0 if cost <= room else None)
            room -= cost if cost <= room else 0
        return names
    if sum(line.cost() for line in lines) <= room:
        return [len(line.description) for line in lines]
    # A character to each in turn. The steps are bounded by the room, not by the descriptions.
    room -= sum(costs)
    kept, sizes = [0] * len(lines), [line.bare_size + 1 for line in lines]
    growing = list(range(len(lines)))
    while growing:
        turn, growing = growing, []
        for at in turn:
            character = lines[at].description[kept[at] : kept[at] + 1]
            size = sizes[at] + byte_size(character)
            if character and (more := tokens(size) - costs[at]) <= room:
                room -= more
                kept[at], sizes[at], costs[at] = kept[at] + 1, size, costs[at] + more
                growing.append(at)
    return kept
