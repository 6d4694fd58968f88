"""Writing a template or a skill for pi."""

from collections.abc import Iterator

from slash_lsp.base.text import Span
from slash_lsp.catalog.entries import Kind
from slash_lsp.hosts.pi.arguments import PiArguments, find_placeholders
from slash_lsp.prompts.placeholders import Placeholder
from slash_lsp.prompts.writer import Escape, Writer


class _TemplateWriter(Writer):
    keys = ("argument-hint",)
    drops_unused_arguments = True

    def argument(self, item: Placeholder, before: str, after: str) -> str | None:
        first = item.start + 1
        if item.is_positional and item.stop != first:
            return f"${{@:{first}{f':{item.stop - item.start}' if item.stop else ''}}}"
        target = first if item.is_positional else "ARGUMENTS"
        if item.default is not None or (item.is_positional and after[:1].isdigit()):
            return f"${{{target}:-{item.default or ''}}}"
        return f"${target}"

    def escapes(self, text: str) -> Iterator[Escape]:
        # A default may hold further placeholders, which the escape lays bare.
        for at in (at for at, character in enumerate(text) if character == "$"):
            found = next(find_placeholders(text[at : at + 1000]), None)
            if found and not found.start():
                yield Escape(Span(at, at + 1), PiArguments.literal_dollar)


class _SkillWriter(Writer):
    keys = ("disable-model-invocation",)


def writer_for(kind: Kind) -> Writer:
    return _SkillWriter() if kind == "skill" else _TemplateWriter()
