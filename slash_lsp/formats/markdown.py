"""Where a Markdown text has code, comments and links. What is none of these is prose.

Prompts depart from CommonMark in two ways, which a model reads past: they are divided by tags such
as `<steps>`, with Markdown inside them, and they indent fences and the contents of tags freely.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from slash_lsp.base.text import Edit, Excerpt, Span

_FENCE = re.compile(r"[ \t]*+(`{3,}+|~{3,}+)[ \t]*+([\w+-]*)")
_MOST_SEARCHED = 20_000
_TAG = r"<(?=/?[A-Za-z][\w-]*+[\s/>])(?<!\]\(<)(?<!\]: <)"
_ELEMENT_EDGE = r"(?m)^[ \t]*+<(/?)([A-Za-z][\w-]*+)[\s>]"
_DESTINATION = r"\s*+(?:<(?P<angled>[^<>\n]*+)>|(?P<bare>(?:\\.|[^\s()]|\([^\s()]*+\))++))"
_DEFINITION = rf"(?m)^[ \t>]*+\[(?!\^)[^\[\]\n]++\](?P<colon>:){_DESTINATION}"
_HTML_LINK = r"""<(?:a|img|source)\s[^<>]{0,500}?(?<![\w-])(href|src)=["']([^"'<>\n]++)["']"""


class CodeRegion(NamedTuple):
    span: Span
    """A code span with its backticks, or what a block holds."""
    language: str | None
    """The block's language: empty if it names none, and None for a code span."""

    def content(self, text: str) -> Span:
        """Return the span of the code alone."""
        if self.language is not None:
            return self.span
        written = self.span.of(text)
        start = self.span.end - len(written.lstrip("`").lstrip())
        return Span(start, start + len(written.strip("`").strip()))


class Link(NamedTuple):
    span: Span
    """The destination as written, with any fragment and escapes. A link by reference has it in
    its definition."""
    is_image: bool = False


class Markdown(NamedTuple):
    """Each list is in the order of the text."""

    code: list[CodeRegion]
    comments: list[Span]
    links: list[Link]

    def code_at(self, offset: int) -> CodeRegion | None:
        index = bisect_right(self.code, offset, key=lambda code: code.span.start) - 1
        return self.code[index] if index >= 0 and offset < self.code[index].span.end else None

    def is_comment(self, offset: int) -> bool:
        return _holds(self.comments, offset)

    def is_prose(self, offset: int) -> bool:
        return not self.code_at(offset) and not self.is_comment(offset)


class CodeRegions:
    """The code of a text, which is parsed only when asked about, as most files need not be."""

    def __init__(self, text: str) -> None:
        self._text = text

    def at(self, offset: int) -> CodeRegion | None:
        return self._markdown.code_at(offset) if self._may_be_code(offset) else None

    def _may_be_code(self, offset: int) -> bool:
        """Whether a fence comes before the offset, or a backtick or an indent in its paragraph."""
        if "_markdown" in self.__dict__ or offset > _MOST_SEARCHED:
            return True
        text = self._text
        paragraph = text[text.rfind("\n\n", 0, offset) + 1 : offset + 4]
        if "`" in paragraph or "    " in paragraph or "\t" in paragraph:
            return True
        return text.find("```", 0, offset) >= 0 or text.find("~~~", 0, offset + 3) >= 0

    def is_fenced(self, offset: int) -> bool:
        """Whether the offset is in a block of code."""
        return bool((region := self.at(offset)) and region.language is not None)

    @cached_property
    def _markdown(self) -> Markdown:
        return parse_markdown(self._text)


@lru_cache(maxsize=8)  # The rules for one file ask in turn.
def parse_markdown(text: str) -> Markdown:
    found = _parse(text)
    if found.indented and (margins := list(_margins(text, found.indented))):
        flush = Excerpt(text).edited(margins)
        found = _parse(flush.text)
        return Markdown(
            [code._replace(span=flush.locate(*code.span)) for code in found.markdown.code],
            [flush.locate(*comment) for comment in found.markdown.comments],
            [link._replace(span=flush.locate(*link.span)) for link in found.markdown.links],
        )
    return found.markdown


class _Parsed(NamedTuple):
    markdown: Markdown
    indented: list[Span]
    """What CommonMark takes for code because of its indentation."""


def _parse(text: str) -> _Parsed:
    markdown, indented = Markdown([], [], []), []
    words: list[Span] = []
    has_definitions, reached = "]:" in text, 0
    for event, place in _events(text):
        if isinstance(event, str):
            continue
        [(kind, value)] = event.items()
        start, end = place["start"], place["end"]
        if kind == "Text":
            if has_definitions:
                words.append(Span(start, end))
        elif kind == "Code":
            fence = _FENCE.match(text, start, end)
            if fence and text[fence.end() : fence.end() + 1] in "\r\n":
                markdown.code.append(_fenced(text, start, end))
            else:
                markdown.code.append(CodeRegion(Span(start, end), None))
        elif kind == "InlineHtml" or value == "HtmlBlock":
            if kind != "End" and (opening := text.find("<!--", start, end)) >= 0:
                closing = text.find("-->", opening, end)
                markdown.comments.append(Span(opening, end if closing < 0 else closing + 3))
        elif kind == "Start" and isinstance(value, dict):
            if value.get("CodeBlock") == "Indented":
                indented.append(Span(start, end))
                markdown.code.append(CodeRegion(Span(start, end), ""))
            elif "CodeBlock" in value:
                markdown.code.append(_fenced(text, start, end))
            end = start + 1
        elif kind == "End" and value in ("Link", "Image") and text[end - 1] == ")":
            # The destination follows the last thing in the link's own text.
            opening = text.find("](", max(start, reached), end)
            written = re.compile(_DESTINATION).match(text, opening + 2, end - 1)
            if opening >= 0 and written:
                markdown.links.append(Link(_destination(written), value == "Image"))
        reached = end
    if has_definitions:
        markdown.links.extend(
            Link(_destination(match))
            for match in re.finditer(_DEFINITION, text)
            if markdown.is_prose(at := match.start("colon")) and not _holds(words, at)
        )
    if "href=" in text or "src=" in text:
        markdown.links.extend(
            Link(Span(*match.span(2)), match[1] == "src")
            for match in re.finditer(_HTML_LINK, text)
            if markdown.is_prose(match.start())
        )
    markdown.links.sort()
    return _Parsed(markdown, indented)


def _events(text: str) -> Iterator[tuple[Any, Any]]:
    import pyromark

    # The parser counts bytes, so it is given one byte for each character.
    plain = text.replace("\ufeff", " ").encode("ascii", "replace").decode()
    # A tag would start a block of HTML, in which nothing else is looked for.
    return pyromark.events_with_range(re.sub(_TAG, "?", plain), merge_text=False)


def _fenced(text: str, start: int, end: int) -> CodeRegion:
    opening = _FENCE.search(text, start, end)
    if not opening:
        return CodeRegion(Span(start, end), "")
    inside = text[opening.end() : end].rstrip()
    if inside.endswith(opening[1]):
        end = opening.end() + len(inside.rstrip(opening[1][0]))
    return CodeRegion(Span(opening.end(), end), opening[2].lower())


def _margins(text: str, indented: list[Span]) -> Iterator[Edit]:
    """Cut the indentation that does not mean code: inside a tag, or before a fence."""
    elements: list[Span] = []
    opened: dict[str, int] = {}
    for edge in re.finditer(_ELEMENT_EDGE, text):
        if not edge[1]:
            opened[edge[2]] = edge.start(2)
        elif (start := opened.pop(edge[2], None)) is not None:
            while elements and elements[-1].end > start:
                start = min(start, elements.pop().start)
            elements.append(Span(start, edge.end()))
    for start, end in indented:
        if _holds(elements, start) or re.search(r"(?m)^[ \t]*+(?:```|~~~)", text[start:end]):
            lines = re.compile(r"(?m)^[ \t]+").finditer(text, text.rfind("\n", 0, start) + 1, end)
            yield from (Edit(Span(*margin.span()), "") for margin in lines)


def _destination(match: re.Match[str]) -> Span:
    return Span(*match.span("bare" if match["bare"] else "angled"))


def _holds(spans: list[Span], offset: int) -> bool:
    index = bisect_right(spans, offset, key=lambda span: span.start) - 1
    return index >= 0 and offset < spans[index].end
