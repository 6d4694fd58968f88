"""Where a Markdown text has code. Fences may be indented, as they often are inside lists."""

import re
from bisect import bisect_right
from functools import cached_property
from typing import NamedTuple

from slash_lsp.base.text import Span, find_all, line_around

_FENCE = re.compile(r"(`{3,}+(?![^\n`]*+`)|~{3,}+)[ \t]*+([\w+-]*)")
_INLINE = re.compile(r"(?<!`)(?:`[^`\n]++`|``(?!`)(?:[^`\n]|`(?!`))++``)")
_DEEPEST_INDENT = 40
_NOWHERE = Span(0, 0)


class CodeRegion(NamedTuple):
    span: Span
    language: str | None
    """The fence's language: empty if it names none, and None for inline code."""


class CodeRegions:
    """The code spans and fences of a text, found lazily because most files need few or none."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._line = _NOWHERE
        self._inline: list[CodeRegion] = []

    def at(self, offset: int) -> CodeRegion | None:
        if fenced := _holding(self._fences, offset):
            return fenced
        if not self._line.start <= offset < self._line.end:
            text = self._text
            self._line = line_around(text, offset)
            self._inline = [
                CodeRegion(Span(*m.span()), None) for m in _INLINE.finditer(text, *self._line)
            ]
        return _holding(self._inline, offset)

    def is_fenced(self, offset: int) -> bool:
        return _holding(self._fences, offset) is not None

    @cached_property
    def _fences(self) -> list[CodeRegion]:
        text = self._text
        fences = []
        opening: re.Match[str] | None = None
        for at in sorted([*find_all(text, "```"), *find_all(text, "~~~")]):
            before = text[max(0, at - _DEEPEST_INDENT) : at].rstrip(" \t>")
            if before[-1:] not in "\n" or not (fence := _FENCE.match(text, at)):
                continue
            if not opening:
                opening = fence
            elif fence[1].startswith(opening[1]) and not fence[2]:
                fences.append(CodeRegion(Span(opening.end(), at), opening[2].lower()))
                opening = None
        if opening:
            fences.append(CodeRegion(Span(opening.end(), len(text)), opening[2].lower()))
        return fences


def _holding(regions: list[CodeRegion], offset: int) -> CodeRegion | None:
    index = bisect_right(regions, offset, key=lambda code: code.span.start) - 1
    return regions[index] if index >= 0 and offset < regions[index].span.end else None
