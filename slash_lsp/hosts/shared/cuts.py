"""Text that a host cuts short, and where in the file the cut falls."""

import re
from collections.abc import Iterator

from slash_lsp.base.text import Span
from slash_lsp.formats import javascript
from slash_lsp.prompts.prompt import Prompt

# A tag or an anchor, then a quote or the line that opens a block.
_OPENING = r"""(?:[!&]\S*+\s++)*+(?:(["'])|[|>][-+\d]*+[ \t]*+(?:#.*+)?\r?\n)?"""
_PAIR = r"\\u[dD][89abAB]\w\w\\u\w{4}"
_BLANK_ESCAPE = r"\\(?:[\stnvfrN_LP]|(?:x|u00|U000000)(?:0[9a-dA-D]|20|[aA]0))"
_CHARACTER = {
    '"': rf"{_BLANK_ESCAPE}|({_PAIR}|\\(?:x\w\w|u\w{{4}}|U\w{{8}}|.)|\S)",
    "'": r"(''|\S)",
    None: r"(\S)",
}


def first_units(text: str, count: int) -> str:
    """Return the whole characters within so many UTF-16 code units, as JavaScript counts."""
    return javascript.code_units(text[:count])[: 2 * count].decode("utf-16-be", "ignore")


def first_bytes(text: str, count: int) -> str:
    """Return the whole characters within so many bytes of UTF-8."""
    return text[:count].encode(errors="replace")[:count].decode(errors="ignore")


def lost_span(prompt: Prompt, key: str, kept: str) -> Span:
    """Return the part of a header's value that follows `kept`, the start that a host keeps.

    Blanks are not compared, so `kept` may be trimmed or have its lines joined. It must not hold
    what the host adds, such as an ellipsis. A value that is a YAML alias is returned whole.
    """
    if not (span := prompt.span_of(key)):
        return Span(0, 0)
    written = span.of(prompt.text).rstrip()
    passed = len("".join(kept.split()))
    starts = (start for at, start in enumerate(_character_starts(written)) if at == passed)
    return Span(next(starts, 0), len(written)).shifted(span.start)


def _character_starts(written: str) -> Iterator[int]:
    """Yield where each character of a YAML scalar is written, less the blank ones."""
    opening = re.match(_OPENING, written)
    assert opening, "the pattern matches empty text"
    characters = re.compile(_CHARACTER[opening[1]]).finditer(written, opening.end())
    return (match.start() for match in characters if match.lastindex)
