"""Size and time limits. A file or request past one is refused, and the rest keep working."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

from slash_lsp.base.problems import Fault, InputError, Problem

INPUT_BYTES = 2 * 1024 * 1024
OUTPUT_BYTES = 8 * 1024 * 1024
NESTING = 100
PATH_LENGTH = 4096
GLOB_LENGTH = 1000
GLOB_ALTERNATIVES = 256
# Counted, not timed, so that an input gets the same answer on every machine.
TEMPLATE_STEPS = 200_000
TOO_MANY_STEPS = f"The template takes over {TEMPLATE_STEPS:,} steps."
YAML_NODES = 50_000
TOML_DOTS = 50_000
PROBLEMS_PER_FILE = 200
EXAMINED = 2000
SCRIPT_SECONDS = 10.0

_Item = TypeVar("_Item")


def examined(items: Iterable[_Item], what: str) -> Iterator[_Item]:
    """Yield the items for a rule to judge. One too many raises InputError, which is reported."""
    for count, item in enumerate(items):
        require_room(count, what)
        yield item


def require_room(count: int, what: str) -> None:
    """Raise InputError if a rule has had as many items as it may judge."""
    if count == EXAMINED:
        raise InputError("limit", _too_many(what, EXAMINED))


def excess(items: Iterable[object], what: str, most: int = EXAMINED) -> Iterator[Problem]:
    """Yield a finding if there are too many items, for work that stops there without an error."""
    for _ in islice(items, most, most + 1):
        yield Fault("limit", _too_many(what, most)).as_problem()


def _too_many(what: str, most: int) -> str:
    return f"This file has over {most:,} {what}, more than slash-lsp checks. Split it."
