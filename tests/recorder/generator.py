"""Seeded bodies and argument strings, made of the pieces that agents treat specially.

No piece is a program or an absolute path, since an agent may run what it takes for shell.
"""

import random
from typing import NamedTuple

_SPACES = (" ", " ", " ", " ", "  ", "\t", "\n", "\u00a0", "\u3000")
_WORDS = ("x", "yy", "Z", "US", "7", "10", "é", "日本", "😀", "k=v", "it's")
_MARKS = tuple("\"\"''\\\\$`!#*-_.,:;=()[]{}")
_PLACEHOLDERS = (
    *"$0 $1 $1 $2 $3 $9 $10 $01 $@ $$ $& ${1} $ARGUMENTS $ARGUMENTS $ARGUMENTS[0]".split(),
    "{{args}}",
)
_BODY = (*_SPACES, *_WORDS, *_MARKS, *_PLACEHOLDERS, "\n\n", "\r\n", "\n```\n", "\n---\n")
_ARGUMENTS = (
    *_SPACES * 3,
    *_WORDS * 2,
    *_MARKS,
    *("$1", "$ARGUMENTS", "{{args}}", "$$", "$&", "$'", '""', '"v w"', "'v w'", "\\ ", '\\"'),
)


class Trial(NamedTuple):
    name: str
    text: str
    arguments: str


def trials(driver, seed):
    """Yield trials without end. The same seed gives the same ones."""
    chance = random.Random(seed)
    number = 0
    while True:
        text = chance.choice(driver.headers) + _join(chance, _BODY, driver.body_pieces, 1, 14)
        arguments = _join(chance, _ARGUMENTS, driver.argument_pieces, 0, 10)
        if driver.is_comparable(text, arguments):
            yield Trial(f"g{number}", text, arguments)
            number += 1


def _join(chance, common, own, least, most):
    return "".join(
        chance.choice(own if own and chance.random() < 0.25 else common)
        for _ in range(chance.randint(least, most))
    )
