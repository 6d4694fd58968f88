"""Ordering names by how well they fit what was typed."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

from slash_lsp.catalog.entries import Entry
from slash_lsp.snapshot import Snapshot


class NameIndex:
    """Built once for a catalog, so that a keystroke stays cheap among 10,000 names."""

    def __init__(self, names: Iterable[str]) -> None:
        self._names = sorted(names, key=lambda name: (name.casefold(), name))
        self._folded = [name.casefold() for name in self._names]

    def ranked(self, query: str, limit: int) -> list[str]:
        """Prefixes, then matches at a word's start, anywhere, and as scattered letters."""
        found: dict[int, None] = {}
        for position in self._candidates(query.casefold(), limit):
            found[position] = None
            if len(found) == limit:
                break
        return [self._names[position] for position in found]

    def nearest(self, name: str) -> str | None:
        """The name that this one is probably a slip for."""
        from rapidfuzz import distance, process

        allowed = 1 if len(name) <= 6 else 2
        best = process.extractOne(
            name.casefold(), self._folded, scorer=distance.OSA.distance, score_cutoff=allowed
        )
        return self._names[best[2]] if best else None

    def _candidates(self, query: str, limit: int) -> Iterator[int]:
        folded = self._folded
        containing = [position for position, name in enumerate(folded) if query in name]
        yield from islice((at for at in containing if folded[at].startswith(query)), limit)
        word_start = re.compile(r"[\W_]" + re.escape(query))
        yield from (at for at in containing[: limit * 10] if word_start.search(folded[at]))
        yield from containing
        if query:
            from rapidfuzz import distance, process

            scorer = distance.LCSseq.similarity
            scattered = process.extract(
                query, folded, scorer=scorer, score_cutoff=len(query), limit=limit * 2
            )
            yield from sorted((at for _, _, at in scattered), key=lambda at: len(folded[at]))


def name_index(snapshot: Snapshot, sigil: str) -> NameIndex:
    """Every name that a person can type after this sigil."""
    kinds = {
        kind for step in snapshot.host.route.steps if step.sigil == sigil for kind in step.kinds
    }

    def build() -> NameIndex:
        entries = (
            entry
            for entry in snapshot.catalog.entries
            if entry.origin.kind in kinds and not entry.declaration.is_hidden
        )
        names = {name for entry in entries for name in _offered_names(entry)}
        return NameIndex(name for name in names if name.isprintable() and " " not in name)

    return snapshot.catalog.derived(("names", sigil), build)


def _offered_names(entry: Entry) -> tuple[str, ...]:
    """The agents do not list their built-ins' aliases either."""
    return entry.callable_names[:1] if entry.kind == "builtin" else entry.callable_names
