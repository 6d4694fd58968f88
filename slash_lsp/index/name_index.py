"""Ordering names by how well they fit what was typed."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import accumulate, product

from slash_lsp.index.vscode_chat import can_send, is_listed_by_chat
from slash_lsp.project.view import HostView


class NameIndex:
    """Names to search. It is built once for a catalog, so a keystroke is cheap among 10,000."""

    def __init__(self, names: Iterable[str], later: Iterable[str] = ()) -> None:
        """Among equally good matches, `later` names follow the others."""
        own = set(names)
        groups = (sorted(sorted(group), key=str.casefold) for group in (own, set(later) - own))
        self._names = [name for group in groups for name in group]
        self._folded = [name.casefold() for name in self._names]
        self._own_count = len(own)
        # One string to search, in which a line end stands on each side of each name.
        self._joined = "".join(f"\n{name}" for name in self._folded) + "\n"
        self._starts = list(accumulate((len(name) + 1 for name in self._folded[:-1]), initial=0))

    def ranked(self, query: str, limit: int) -> list[str]:
        """Return the best names: equal, by prefix, by a word's start, anywhere, then scattered."""
        found: dict[int, None] = {}
        for position in self._candidates(query.casefold(), limit):
            found[position] = None
            if len(found) == limit:
                break
        return [self._names[position] for position in found]

    def nearest(self, name: str) -> str | None:
        """Return the name that this one is probably a slip for. `later` names are tried last."""
        from rapidfuzz import distance, process

        typed, allowed = name.casefold(), 1 if len(name) <= 6 else 2
        for end, slips in product((self._own_count, len(self._names)), range(1, allowed + 1)):
            near = [at for at in self._sharing_runs(typed, slips) if at < end]
            names, scorer = [self._folded[at] for at in near], distance.OSA.distance
            if best := process.extractOne(typed, names, scorer=scorer, score_cutoff=slips):
                return self._names[near[best[2]]]
        return None

    def _sharing_runs(self, typed: str, slips: int) -> Iterable[int]:
        """Return the positions of the names that might be this few slips from a text.

        A slip spoils at most four runs of three characters, so one of the rarest must be shared.
        """
        holders = sorted((self._by_run.get(run, ()) for run in _runs(typed)), key=len)
        if len(holders) <= 4 * slips:
            return range(len(self._names))
        return sorted({at for each in holders[: 4 * slips + 1] for at in each})

    @cached_property
    def _by_run(self) -> dict[str, list[int]]:
        positions: dict[str, list[int]] = {}
        for position, name in enumerate(self._folded):
            for run in _runs(name):
                positions.setdefault(run, []).append(position)
        return positions

    def has_prefix(self, prefix: str) -> bool:
        return f"\n{prefix.casefold()}" in self._joined

    def _candidates(self, query: str, limit: int) -> Iterator[int]:
        """Yield the positions of matching names, best first. The later searches seldom run."""
        if not query:
            yield from range(len(self._names))
            return
        literal = re.escape(query)
        patterns = (f"\n{literal}(?=\n)", f"\n{literal}", rf"{literal}(?<=[\W_]{literal})", literal)
        for pattern in patterns if query in self._joined else ():
            for match in re.finditer(pattern, self._joined):
                yield bisect_right(self._starts, match.start()) - 1
        from rapidfuzz import distance, process

        folded, scorer = self._folded, distance.LCSseq.similarity
        scattered = process.extract(
            query, folded, scorer=scorer, score_cutoff=len(query), limit=limit * 2
        )
        yield from sorted((at for _, _, at in scattered), key=lambda at: len(folded[at]))


def _runs(name: str) -> set[str]:
    padded = f"\n\n{name}\n\n"
    return {padded[at : at + 3] for at in range(len(name) + 2)}


def name_index(
    view: HostView, sigil: str, *, in_vscode_chat: bool = False, only_skills: bool = False
) -> NameIndex:
    """Return every name that a person can type after this sigil, or those to offer in Chat."""
    kinds = {kind for step in view.host.route.steps if step.sigil == sigil for kind in step.kinds}
    kinds &= {"skill"} if only_skills else kinds

    def build() -> NameIndex:
        own: list[str] = []
        built_in: list[str] = []
        for entry in view.catalog.entries:
            if in_vscode_chat and (not can_send(view, entry) or is_listed_by_chat(view, entry)):
                continue
            if entry.origin.kind == "builtin" and "builtin" in kinds:
                built_in.append(entry.name)  # The agents do not list their aliases either.
            elif entry.origin.kind in kinds and not entry.is_hidden:
                own += entry.callable_names
        return NameIndex((name for name in own if name.isprintable() and " " not in name), built_in)

    return view.catalog.derived(("names", sigil, in_vscode_chat, only_skills), build)


def nearest_skill(view: HostView, name: str) -> str | None:
    """Return how to call the skill that a name is a try at, whatever its sigil or prefix."""

    def build() -> tuple[NameIndex, dict[str, str]]:
        calls = {
            each.rpartition(":")[2]: view.host.route.spelling(entry, each)
            for entry in view.catalog.entries
            if entry.kind == "skill" and not entry.is_hidden
            for each in entry.callable_names
        }
        return NameIndex(calls), calls

    index, calls = view.catalog.derived(nearest_skill, build)
    return calls.get(index.nearest(name.rpartition(":")[2]) or "")
