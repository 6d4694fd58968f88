"""Reading an `argument-hint` such as `<file> [focus...]`."""

import re
from functools import lru_cache
from typing import NamedTuple

_OPENERS, _CLOSERS = "<[({", ">])}"
_LONGEST_HINT = 500


class Parameter(NamedTuple):
    text: str

    @property
    def name(self) -> str:
        return self.text.strip(_OPENERS + _CLOSERS + ".\"'") or self.text

    @property
    def is_required(self) -> bool:
        return self.text.startswith("<") and "optional" not in self.text.lower()

    @property
    def is_flag(self) -> bool:
        return self.name.startswith("-")

    @property
    def alternatives(self) -> list[str]:
        """The values of a part such as `[add|remove]` or `<level: low|high>`."""
        values = [value.strip() for value in self.name.rpartition(": ")[2].split("|")]
        return [v for v in values if re.fullmatch(r"[\w.-]+", v)] if len(values) > 1 else []

    @property
    def is_repeated(self) -> bool:
        return "..." in self.text or "\u2026" in self.text


class Hint(NamedTuple):
    parameters: tuple[Parameter, ...]
    is_plain: bool
    """Each part stands for one word in a fixed place, so the parts can be counted."""
    is_open_ended: bool


@lru_cache(maxsize=256)
def parse_hint(text: str | None) -> Hint:
    parts, depth = [""], 0
    for character in (text or "")[:_LONGEST_HINT]:
        depth = max(0, depth + (character in _OPENERS) - (character in _CLOSERS))
        if character == " " and not depth:
            parts.append("")
        else:
            parts[-1] += character
    parameters = tuple(Parameter(part) for part in parts if part)
    is_plain = bool(parameters) and all(
        part.text[0] in "<[" and not part.is_flag and not re.search(r"[<\[]", part.text[1:])
        for part in parameters
    )
    return Hint(parameters, is_plain, any(part.is_repeated for part in parameters))
