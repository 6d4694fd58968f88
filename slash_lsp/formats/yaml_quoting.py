"""Quoting YAML values: as a fix, and as the repair that some hosts try."""

import re
from itertools import islice

from slash_lsp.base.problems import InputError
from slash_lsp.base.text import Edit, Span, find_all, insertion
from slash_lsp.formats.yaml import parse_yaml

# A `key: value` line that no indented line continues.
_ONE_LINE_ENTRY = r"(?m)^[A-Za-z0-9_-]+:[ \t]+(\S.*)$(?![\r\n]+[ \t]+[^\s#])"
_MOST_ENTRIES_TO_REPAIR = 200
_MOST_LINES_TO_REPAIR = 1000


def quote_scalar(value: str) -> str:
    if '"' in value or "\\" in value:
        return "'" + value.replace("'", "''") + "'"
    return f'"{value}"'


def quote_edits(span: Span, value: str) -> tuple[Edit, ...]:
    """Return the edits that quote a value.

    They only insert, so its own bytes are never rewritten.
    """
    mark = quote_scalar(value)[0]
    inside = find_all(value, "'") if mark == "'" else ()
    return tuple(insertion(span.start + at, mark) for at in (0, *inside, len(value)))


def quoting_edits(header: str) -> list[Edit]:
    """Return the edits that quote each one-line value that is invalid YAML."""
    edits = []
    for line in islice(re.finditer(_ONE_LINE_ENTRY, header), _MOST_ENTRIES_TO_REPAIR):
        value = line[1].rstrip()
        is_alias = value.startswith("*") and len(value) > 1 and f"&{value[1:]}" in header
        if not is_alias and not is_yaml(line[0]):
            edits.append(Edit(Span(line.start(1), line.start(1) + len(value)), quote_scalar(value)))
    return edits


def special_values(header: str) -> list[Edit]:
    """Return the edits that quote plain values with `: `, and invalid ones that open like a list.

    `@` and a backtick count as such openings. A comment stays outside the quotes.
    """
    edits = []
    block_indent = None
    lines = re.finditer(r"(?m)^( *+)(?=\S)(?:[^:\n]++:[ \t]++([^\s#].*))?", header)
    for line in islice(lines, _MOST_LINES_TO_REPAIR):
        if block_indent is not None and len(line[1]) > block_indent:
            continue
        value = re.split(r"\s#", line[2] or "", maxsplit=1)[0].rstrip()
        block_indent = len(line[1]) if value.startswith(("|", ">")) else None
        if not value or value[0] in "|>'\"":
            continue
        if re.search(r":\s", value) or (value[0] in "[{@`" and not is_yaml(value)):
            edits.append(Edit(Span(line.start(2), line.start(2) + len(value)), quote_scalar(value)))
    return edits


def colon_values(header: str) -> list[Edit]:
    """Return the edits that quote each unquoted value with a colon in it, valid or not."""
    values = re.finditer(r"""(?m)^[\w-]+[ \t]*:[ \t]*+(?!["'])([^\r\n:]*:[^\r\n]*)""", header)
    return [Edit(Span(*value.span(1)), quote_scalar(value[1].rstrip())) for value in values]


def is_yaml(text: str) -> bool:
    """Whether it may be valid. Text past a limit may be, so no repair hides it."""
    try:
        parse_yaml(text.replace("\t", "  "))
    except InputError as error:
        return error.code == "limit"
    return True


def closing_edit(span: Span, value: str) -> Edit | None:
    """Return the edit that closes a string or list, if that is all the value lacks."""
    mark = {'"': '"', "'": "'", "[": "]", "{": "}"}.get(value[:1])
    is_open = mark and mark not in value[1:] and is_yaml(value + mark)
    return insertion(span.end, mark) if mark and is_open else None
