"""Reports a file that holds more than the other rules were given to judge."""

from collections.abc import Iterable

from slash_lsp.base.limits import excess
from slash_lsp.base.problems import Problem
from slash_lsp.diagnostics.registry import Content, content_rule


@content_rule
def too_many(content: Content) -> Iterable[Problem]:
    yield from excess(content.usage.placeholders, "placeholders")
    syntax, body = content.dialect.inclusions.attachments, content.prompt.body.text
    if syntax and syntax.opening[0] in body:
        yield from excess(syntax.find(body), "attachments")
