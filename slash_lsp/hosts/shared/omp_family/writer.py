"""Writing a command for a host that renders it as a template."""

import re
from collections.abc import Iterator

from slash_lsp.base.text import Span
from slash_lsp.hosts.shared.omp_family.arguments import DOLLAR_PLACEHOLDER
from slash_lsp.hosts.shared.omp_family.body_checks import SPLITTER
from slash_lsp.hosts.shared.omp_family.template import Engine
from slash_lsp.prompts.placeholders import Placeholder
from slash_lsp.prompts.writer import Escape, Writer


class TemplateWriter(Writer):
    keys = ("argument-hint",)

    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    def argument(self, item: Placeholder, before: str, after: str) -> str | None:
        first = item.start + 1
        if not item.is_positional:
            return "$ARGUMENTS"
        if item.stop != first:
            return f"$@[{first}{f':{item.stop - item.start}' if item.stop else ''}]"
        return f"{{{{arg {first}}}}}" if after[:1].isdigit() else f"${first}"

    def escapes(self, text: str) -> Iterator[Escape]:
        opening, closing = self._engine.escape
        for braces in re.finditer(r"\{\{", text):
            gap = " " * text.endswith("\\", 0, braces.start())
            yield Escape(Span(*braces.span()), f"{gap}{opening}{{{{{closing}")
        for match in re.finditer(rf"(?=<!--|{DOLLAR_PLACEHOLDER.pattern}).", text):
            yield Escape(Span(*match.span()), match[0] + SPLITTER)
