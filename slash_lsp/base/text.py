"""Spans, edits, and text that remembers where in the file it came from."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple
from unicodedata import category, name


class Span(NamedTuple):
    """A half-open range of code points."""

    start: int
    end: int

    def touches(self, offset: int) -> bool:
        """Whether the offset is in the span. A cursor just after the last character counts."""
        return self.start <= offset <= self.end

    def shifted(self, distance: int) -> "Span":
        return Span(self.start + distance, self.end + distance)

    def of(self, text: str) -> str:
        return text[self.start : self.end]


class Edit(NamedTuple):
    span: Span
    text: str


def line_around(text: str, offset: int) -> Span:
    """Return the line that holds the offset, without its line feed."""
    end = text.find("\n", offset)
    return Span(text.rfind("\n", 0, offset) + 1, len(text) if end < 0 else end)


def insertion(offset: int, text: str) -> Edit:
    return Edit(Span(offset, offset), text)


def apply_edits(text: str, edits: Iterable[Edit]) -> str:
    """Apply edits that do not overlap."""
    pieces: list[str] = []
    position = 0
    for (start, end), replacement in sorted(edits):
        pieces += (text[position:start], replacement)
        position = end
    pieces.append(text[position:])
    return "".join(pieces)


def first_line(text: str) -> Span:
    """Return the span of the first line, where a problem with the whole file is shown."""
    return Span(0, len(text[:200].partition("\n")[0].partition("\r")[0]))


def find_all(text: str, needle: str) -> Iterator[int]:
    position = text.find(needle)
    while position >= 0:
        yield position
        position = text.find(needle, position + len(needle))


class _Occurrences(Sequence[Edit]):
    """The edits that replace each occurrence of a string, found lazily as there may be many."""

    def __init__(self, text: str, old: str, new: str) -> None:
        self._text, self._old, self._new = text, old, new

    @cached_property
    def _starts(self) -> list[int]:
        return list(find_all(self._text, self._old))

    def __len__(self) -> int:
        return len(self._starts)

    def __getitem__(self, index: Any) -> Any:
        start = self._starts[index]
        return Edit(Span(start, start + len(self._old)), self._new)


class Excerpt:
    """Text derived from a file by cuts and replacements, with a way back to the file."""

    def __init__(
        self, text: str, parent: "Excerpt | None" = None, edits: Sequence[Edit] = (), shift: int = 0
    ) -> None:
        self.text = text
        self._parent = parent
        self._edits = edits
        self._shift = shift

    def cut(self, start: int, end: int | None = None) -> "Excerpt":
        return Excerpt(self.text[start:end], self, shift=start)

    def edited(self, edits: Iterable[Edit]) -> "Excerpt":
        ordered = sorted(edits)
        return Excerpt(apply_edits(self.text, ordered), self, ordered) if ordered else self

    def replaced(self, old: str, new: str) -> "Excerpt":
        if old not in self.text:
            return self
        return Excerpt(self.text.replace(old, new), self, _Occurrences(self.text, old, new))

    def with_line_feeds(self) -> "Excerpt":
        return self.replaced("\r\n", "\n").replaced("\r", "\n") if "\r" in self.text else self

    def without_first_line_end(self) -> "Excerpt":
        return self.cut(len(self.text) - len(self.text.removeprefix("\r").removeprefix("\n")))

    def left_stripped(self, characters: str) -> "Excerpt":
        return self.cut(len(self.text) - len(self.text.lstrip(characters)))

    def stripped(self, characters: str) -> "Excerpt":
        kept = self.text.strip(characters)
        return Excerpt(kept, self, shift=self.text.index(kept[0]) if kept else len(self.text))

    def locate(self, start: int, end: int) -> Span:
        """Return the span of the file that this text's `start:end` came from."""
        excerpt: Excerpt | None = self
        while excerpt is not None:
            if excerpt._edits:
                start = excerpt._in_parent(start, is_end=False)
                end = max(start, excerpt._in_parent(end, is_end=True))
            start, end, excerpt = start + excerpt._shift, end + excerpt._shift, excerpt._parent
        return Span(start, end)

    def _in_parent(self, offset: int, *, is_end: bool) -> int:
        placed = self._placements
        index = (bisect_left if is_end else bisect_right)(placed, offset) - 1
        if index < 0:
            return offset
        span, replacement = self._edits[index]
        beyond = offset - placed[index] - len(replacement)
        if beyond >= 0:
            return span.end + beyond
        return span.end if is_end else span.start

    @cached_property
    def _placements(self) -> list[int]:
        """Where each replacement starts in this text."""
        placed, growth = [], 0
        for (start, end), replacement in self._edits:
            placed.append(start + growth)
            growth += len(replacement) - (end - start)
        return placed


def visible(text: str) -> str:
    """Escape control and bidirectional characters, so that text is safe to print.

    Lines are kept.
    """
    unsafe = "[\0-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"
    return re.sub(unsafe, lambda match: ascii(match[0])[1:-1], text)


def odd_space(text: str, offset: int) -> str | None:
    """Name the character at an offset, if it only looks like a space or like nothing."""
    character = text[offset : offset + 1]
    if character.isascii() or category(character) not in ("Zs", "Cf"):
        return None
    called = name(character, "hidden character").lower()
    return f"this is a {called} (U+{ord(character):04X}), not a space"


def one_line(text: str, width: int = 10_000) -> str:
    if len(text) <= width and text.isprintable():
        return text.strip()
    line = visible(" ".join(text[: width * 4].split()))
    return line if len(line) <= width else line[: width - 3] + "..."


def is_one_slip_from(typed: str, meant: str) -> bool:
    """Whether one letter added, dropped, changed or swapped turns one word into the other."""
    if abs(len(typed) - len(meant)) > 1 or len(set(typed) ^ set(meant)) > 2:
        return False
    from rapidfuzz.distance import OSA

    return bool(OSA.distance(typed, meant) <= 1)
