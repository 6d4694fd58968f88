"""Where a Markdown file's header ends, and the comments that are deleted before that."""

from slash_lsp.base.text import Edit, Excerpt, Span
from slash_lsp.formats import javascript
from slash_lsp.formats.frontmatter import Fence

# Whatever follows the opening dashes is skipped unseen, and the closing ones need not end a line.
FENCE = Fence(r"---[\s\S]?", r"\n---")


def comment_spans(text: str) -> list[Span]:
    spans: list[Span] = []
    if "!" not in text:  # Many times quicker than the search below.
        return spans
    position = 0
    while (start := text.find("<!--", position)) >= 0:
        if (end := text.find("-->", start + 4)) < 0:
            break
        spans.append(Span(start, position := end + 3))
    return spans


def separate(file: Excerpt) -> tuple[Excerpt | None, Excerpt]:
    """Return the header's text, if there is one, and the body. Only then is the body trimmed."""
    file = file.with_line_feeds()
    if comments := comment_spans(file.text):
        file = file.edited(Edit(span, "") for span in comments)
    source, body = FENCE.separate(file)
    return source, body.stripped(javascript.WHITESPACE) if source else body
