"""Edits that add to a Markdown file's header."""

import re
from collections.abc import Sequence

from slash_lsp.base.text import Edit, insertion, line_around
from slash_lsp.formats.yaml_quoting import quote_scalar
from slash_lsp.prompts.prompt import Prompt


def line_ending(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"


def add_header_line(prompt: Prompt, line: str) -> Edit:
    """Return the edit that appends a line to the header, or makes a header of it."""
    ending = line_ending(prompt.text)
    if not prompt.header:
        return insertion(0, ending.join(("---", line, "---", "")))
    if (source := prompt.header.source).text:
        return insertion(source.locate(0, len(source.text)).end, ending + line)
    return insertion(prompt.text.find("\n") + 1, line + ending)


def add_list_items(prompt: Prompt, key: str, items: Sequence[str]) -> Edit | None:
    """Return the edit that adds items to a list or comma-separated value, in the style it has."""
    field, joined = prompt.field(key), ", ".join(items)
    value = quote_scalar(joined) if re.search(r": | #", joined) else joined
    if not field:
        return None if prompt.problems else add_header_line(prompt, f"{key}: {value}")
    written = field.value_span.of(prompt.text).rstrip()
    end = field.value_span.start + len(written)
    if not written:
        return insertion(end, f" {value}")
    if isinstance(field.value, list) and written.startswith("["):
        before = written[:-1].rstrip()
        comma = "" if before.endswith(("[", ",")) else ", "
        listed = ", ".join(map(quote_scalar, items))
        return insertion(field.value_span.start + len(before), comma + listed)
    if isinstance(field.value, list):
        line = line_around(prompt.text, field.value_span.start)
        start = line_ending(prompt.text) + prompt.text[line.start : field.value_span.start] + "- "
        return insertion(end, "".join(start + quote_scalar(item) for item in items))
    if isinstance(field.value, str) and "\n" not in written:
        if written == field.value and value == joined:
            return insertion(end, f", {joined}")
        return Edit(field.value_span, quote_scalar(f"{field.value}, {joined}"))
    return None
