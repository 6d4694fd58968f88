"""Finding another agent's syntax, which a host sends to the model as text."""

import re
from collections.abc import Callable

from slash_lsp.base.limits import examined
from slash_lsp.base.text import Span
from slash_lsp.formats.markdown import CodeRegions
from slash_lsp.prompts.literals import literal_dollars
from slash_lsp.prompts.placeholders import Placeholder
from slash_lsp.prompts.prompt import Prompt

ARGUMENTS = re.compile(r"\$ARGUMENTS\b")
SHELL = re.compile(r"!(?<!\S!)`([^`\n]++)`")
_POSITION = re.compile(r"\$([1-9])(?!\w)")
_AMOUNT = re.compile(r"\$[0-9][.,/]?[0-9]")


def in_prose(
    prompt: Prompt, pattern: re.Pattern[str], what: str = "uses of another agent's syntax"
) -> list[tuple[Span, str]]:
    """Return each match in the body with its span in the file. One in code is only an example."""
    body, code = prompt.body, CodeRegions(prompt.body.text)
    found = examined(pattern.finditer(body.text), what)
    return [(body.locate(*m.span()), m[0]) for m in found if not code.at(m.start())]


def written_positions(text: str, is_code: Callable[[int], object]) -> list[Placeholder]:
    """Return each `$1` and its kin that reads as a placeholder, rather than as a price or code."""
    found = [
        Placeholder(Span(*match.span()), int(match[1]) - 1, int(match[1]), is_positional=True)
        for match in examined(_POSITION.finditer(text), "placeholders")
    ]
    # A text with sums of money in it has small ones too.
    if not found or _AMOUNT.search(text):
        return []
    literal = {item for item, _ in literal_dollars(text, found, None)}
    meant = [item for item in found if item not in literal and not is_code(item.span.start)]
    # Without a `$1`, the others are no list of arguments.
    return meant if any(item.start == 0 for item in meant) else []
