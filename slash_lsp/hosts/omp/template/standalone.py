"""Removing the lines that hold only a block's tag or a comment, which omp does before parsing."""

import re
from collections.abc import Iterator
from itertools import islice

from slash_lsp.base import limits
from slash_lsp.base.text import Edit, Excerpt, Span, line_around
from slash_lsp.formats.javascript import WHITESPACE, trim

_BLANK = f"[{WHITESPACE.replace(chr(10), '')}]*+"
_OPENING = re.compile(rf"(?am)^{_BLANK}(\{{\{{(?:[#/^!]|else\b))")
_REST = re.compile(rf"[^{{}}\n]*+\}}\}}({_BLANK}(?:\n|\Z))")


def without_standalone_lines(source: str) -> Excerpt:
    # The parser refuses a template with more tags than this.
    return Excerpt(source).edited(islice(_cuts(source), 2 * limits.TEMPLATE_STEPS))


def _cuts(source: str) -> Iterator[Edit]:
    position = 0
    comment_end = Span(-1, -1)
    """The rest of the line of the next `--}}`. It is kept, so that the scan stays linear."""
    is_last_on_line = False
    while opening := _OPENING.search(source, position):
        position = line_around(source, opening.start(1)).end
        if source.startswith("{{!--", opening.start(1)):
            if comment_end.start < opening.start():
                at = source.find("--}}", opening.start())
                at = len(source) if at < 0 else at
                comment_end = Span(at, line_around(source, at).end)
                is_last_on_line = trim(comment_end.of(source)) == "--}}"
            if comment_end.start >= position:
                if is_last_on_line:
                    position = min(comment_end.end + 1, len(source))
                    yield Edit(Span(opening.start(), position), "")
                continue
        if rest := _REST.match(source, opening.end()):
            around = (Span(opening.start(), opening.start(1)), Span(*rest.span(1)))
            yield from (Edit(span, "") for span in around if span.start < span.end)
