"""Where a Markdown text has code. Fences may be indented, as they often are inside lists."""

import re
from bisect import bisect_right
from typing import NamedTuple

from slash_lsp.syntax.text import Span

_FENCE_OR_SPAN = re.compile(
    r"^[ \t>]*+(?P<fence>`{3,}+(?![^\n]*`)|~{3,}+)[ \t]*+(?P<language>[\w+-]*)"
    r"|(?<!`)(?P<ticks>`{1,2}+)(?!`)[^`\n]++(?P=ticks)",
    re.MULTILINE,
)


class Code(NamedTuple):
    span: Span
    language: str | None
    """None for inline code; empty for a fence that names no language."""


class CodeRegions:
    def __init__(self, text: str) -> None:
        self._regions: list[Code] = []
        opening: re.Match[str] | None = None
        for match in _FENCE_OR_SPAN.finditer(text):
            if opening is None and match["fence"]:
                opening = match
            elif opening is None:
                self._regions.append(Code(Span(*match.span()), None))
            elif (
                match["fence"]
                and match["fence"].startswith(opening["fence"])
                and not match["language"]
            ):
                self._regions.append(
                    Code(Span(opening.end(), match.start()), opening["language"].lower())
                )
                opening = None
        if opening:
            self._regions.append(Code(Span(opening.end(), len(text)), opening["language"].lower()))

    def at(self, offset: int) -> Code | None:
        index = bisect_right(self._regions, offset, key=lambda code: code.span.start) - 1
        return (
            self._regions[index] if index >= 0 and offset < self._regions[index].span.end else None
        )
