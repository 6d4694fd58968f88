"""`$1` and its kin, on a host that has no positional placeholders."""

import re

from slash_lsp.base.limits import examined
from slash_lsp.base.text import Span, matches_at
from slash_lsp.formats.markdown import CodeRegions
from slash_lsp.prompts.literals import literal_dollars
from slash_lsp.prompts.placeholders import Placeholder

_POSITION = re.compile(r"\$([1-9])(?!\w)")
_AMOUNT = re.compile(r"\$[0-9][.,/]?[0-9]")


def written_positions(text: str) -> list[Placeholder]:
    """Return those that read as placeholders, rather than as prices or fenced code."""
    found = [
        Placeholder(Span(*match.span()), int(match[1]) - 1, int(match[1]), is_positional=True)
        for match in examined(matches_at(_POSITION, text, "$"), "placeholders")
    ]
    # A text with sums of money in it has small ones too.
    if not found or _AMOUNT.search(text):
        return []
    literal, code = {item for item, _ in literal_dollars(text, found, None)}, CodeRegions(text)
    return [item for item in found if item not in literal and not code.is_fenced(item.span.start)]
