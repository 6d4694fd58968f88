"""A file with more placeholders or attachments than the other rules examine."""

from collections.abc import Iterable

from slash_lsp.base.limits import excess
from slash_lsp.base.problems import Problem
from slash_lsp.diagnostics.registry import Content, content_rule


@content_rule
def too_many(content: Content) -> Iterable[Problem]:
    yield from excess(content.usage.placeholders, "placeholders")
    if syntax := content.dialect.inclusions.attachments:
        yield from excess(syntax.find(content.prompt.body.text), "attachments")
