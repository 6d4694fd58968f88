"""Each index gives what a search of everything would."""

import random

from rapidfuzz.distance import OSA

from slash_lsp.base.globs import GlobIndex, matches_globs
from slash_lsp.index.name_index import NameIndex


def test_the_nearest_name_is_as_near_as_any():
    chance = random.Random(1)
    names = {"".join(chance.choices("abc-", k=chance.randint(2, 14))) for _ in range(400)}
    index = NameIndex(names)
    for name in sorted(names):
        typed = list(name)
        for at in chance.choices(range(len(name) - 1), k=chance.randint(1, 2)):
            typed[at : at + 2] = chance.choice((typed[at : at + 2][::-1], ["x"], ["a", "b", "c"]))
        typed = "".join(typed)
        least = min(OSA.distance(typed, other) for other in names)
        found = index.nearest(typed)
        is_near = least <= (1 if len(typed) <= 6 else 2)
        assert (found and OSA.distance(typed, found)) == (least if is_near else None)


def test_no_glob_that_matches_is_passed_over():
    chance = random.Random(1)
    pieces = ("review", "review", "view.md", ".md", "/", "/", "*", "**", "?", "[rv]", "\\r", "./")
    globs = [
        chance.choice(("", "", "!")) + "".join(chance.choices(pieces, k=3)) for _ in range(300)
    ]
    index, matched = GlobIndex(globs), 0
    for _ in range(100):
        path = "".join(chance.choices(pieces[:6], k=3)).strip("/") or "review"
        matching = [glob for glob in globs if matches_globs((glob.lstrip("!"),), path)]
        assert set(matching) <= set(index.candidates(path))
        matched += len(matching)
    assert matched > 100
