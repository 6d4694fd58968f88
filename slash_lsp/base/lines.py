"""Conversion between offsets and LSP line and column positions."""

import re
from bisect import bisect_right

from slash_lsp.base.text import Span

# Not str.splitlines: it also breaks at U+2028 and form feeds, which editors do not.
_LINE_END = r"\r\n?|\n"
_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


class Lines:
    def __init__(self, text: str, encoding: str = "utf-16") -> None:
        self.text = text
        self.encoding = encoding
        self._codec, self._unit = _CODECS[encoding]
        self._starts = [0, *map(re.Match.end, re.finditer(_LINE_END, text))]
        # Many problems on one long line would otherwise each count it from its start.
        self._counted = (0, 0, 0)

    def number(self, offset: int) -> int:
        return bisect_right(self._starts, offset) - 1

    def span(self, number: int) -> Span:
        """Return a line's span, without its line ending."""
        start = self._starts[number]
        if number + 1 == len(self._starts):
            return Span(start, len(self.text))
        after = self._starts[number + 1]
        return Span(start, after - (2 if self.text.endswith("\r\n", start, after) else 1))

    def position(self, offset: int) -> tuple[int, int]:
        number = self.number(offset)
        line = self.span(number)
        offset = min(offset, line.end)
        counted_line, known, column = self._counted
        if counted_line != number or known > offset:
            known, column = line.start, 0
        column += self._width(self.text[known:offset])
        self._counted = (number, offset, column)
        return number, column

    def range_as_json(self, span: Span) -> dict[str, dict[str, int]]:
        """Return a span as the protocol spells a range, for reports."""
        start, end = (
            dict(zip(("line", "character"), self.position(at), strict=True)) for at in span
        )
        return {"start": start, "end": end}

    def offset(self, number: int, column: int) -> int:
        """Return the offset of a position, clamped to the end of its line or of the text."""
        if number >= len(self._starts):
            return len(self.text)
        line = self.span(number)
        before = line.of(self.text)[:column]
        if before.isascii():
            return line.start + len(before)
        fitting = bisect_right(
            range(len(before) + 1), column, key=lambda n: self._width(before[:n])
        )
        return line.start + fitting - 1

    def _width(self, text: str) -> int:
        return len(text.encode(self._codec, "surrogatepass")) // self._unit
