"""The description that Claude Code lists beside a command."""

import re
from itertools import groupby
from unicodedata import category

from slash_lsp.formats import javascript

_LONGEST_OPENING = 100
_TERMINAL_ESCAPE = r"(?:\x1b\[|\x9b)[ -?]*+[@-~]?|\x1b\][^\x07\x1b]*+\x07?|\x1b[ -/]*+[0-~]?"


def opening_line(body: str) -> str:
    """Return the description of a file that gives none: its first line, less a heading's marks."""
    line = javascript.trim(javascript.trim(body).partition("\n")[0])
    line = re.sub(r"^#+\s+", "", line)
    return line if len(line) <= _LONGEST_OPENING else line[: _LONGEST_OPENING - 3] + "..."


def as_listed(description: str) -> str:
    """Remove terminal escapes, and turn each run of invisible characters into a space."""
    if description.isascii() and description.isprintable():
        return description
    runs = groupby(re.sub(_TERMINAL_ESCAPE, "", description), _is_invisible)
    return "".join(" " if is_invisible else "".join(run) for is_invisible, run in runs)


def _is_invisible(character: str) -> bool:
    is_variation_selector = "\ufe00" <= character <= "\ufe0f"
    return is_variation_selector or category(character) in ("Cc", "Cf", "Co", "Zl", "Zp")
