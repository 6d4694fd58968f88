"""How xcsh takes a Markdown file apart."""

from slash_lsp.base.text import Edit, Excerpt, Span
from slash_lsp.formats import javascript
from slash_lsp.formats.frontmatter import Fence, Header, limit_refusal, read_line_by_line
from slash_lsp.prompts.header_checks import header_problems
from slash_lsp.prompts.prompt import Prompt

# Whatever follows the opening dashes is skipped unseen, and the closing ones need not end a line.
FENCE = Fence(r"---[\s\S]?", r"\n---")
_FATAL = "xcsh refuses to run this command."
_FALLBACK = "xcsh falls back to reading `key: value` lines as raw text, quotes and `#` included."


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


def split(file: Excerpt) -> tuple[Header | None, Excerpt]:
    file = file.with_line_feeds()
    if comments := comment_spans(file.text):
        file = file.edited(Edit(span, "") for span in comments)
    source, body = FENCE.separate(file)
    if source is None:
        return None, body
    header = FENCE.read(source.replaced("\t", "  "))
    if header.error:
        header = header._replace(written=read_line_by_line(source), traced=source)
    return header, body.stripped(javascript.WHITESPACE)


def read(text: str, *, yaml_is_fatal: bool = False) -> Prompt:
    header, body = split(Excerpt(text))
    if yaml_is_fatal:
        problems = header_problems(text, header, _FATAL, "error")
    else:
        problems = header_problems(text, header, _FALLBACK)
    refusal = limit_refusal(header)
    if header and header.error and yaml_is_fatal:
        refusal = problems[0].as_fault()
    return Prompt(text, header, body, problems, refusal)
