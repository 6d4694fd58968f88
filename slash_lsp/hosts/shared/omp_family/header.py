"""Taking a Markdown file apart. Its comments are deleted before its header is looked for."""

from collections.abc import Callable

from slash_lsp.base.text import Edit, Excerpt, Span
from slash_lsp.formats import javascript
from slash_lsp.formats.frontmatter import Fence, Header, limit_refusal
from slash_lsp.prompts.header_checks import header_problems
from slash_lsp.prompts.prompt import Prompt

# Whatever follows the opening dashes is skipped unseen, and the closing ones need not end a line.
FENCE = Fence(r"---[\s\S]?", r"\n---")


def comment_spans(text: str) -> list[Span]:
    spans: list[Span] = []
    position = 0 if "<" in text and "!" in text else len(text)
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


def read_yaml(source: Excerpt) -> Header:
    return FENCE.read(source.replaced("\t", "  "))


def read_prompt(
    text: str, parse: Callable[[Excerpt], Header], effect: str, *, is_fatal: bool = False
) -> Prompt:
    """Return a file's header and body. `effect` says what the host does about invalid YAML."""
    source, body = separate(Excerpt(text))
    header = parse(source) if source else None
    if is_fatal and header and header.error:
        problems = header_problems(text, header, effect, "error")
        return Prompt(text, header, body, problems, problems[0].as_fault())
    return Prompt(text, header, body, header_problems(text, header, effect), limit_refusal(header))
