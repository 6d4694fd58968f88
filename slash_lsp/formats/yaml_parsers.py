"""Where the YAML parsers of JavaScript programs differ from libyaml, which slash-lsp uses."""

import re
from collections.abc import Iterator

from slash_lsp.base.problems import InputError
from slash_lsp.base.text import Edit, Span, line_around
from slash_lsp.formats import javascript

_OPENS_BLOCK = r"[:-][ \t]++[|>][-+0-9]*+[ \t]*+(?:#.*)?$"
_STARTS_COLLECTION = r"""[-?](?:\s|$)|[^"'\[{#].*:(?:\s|$)"""
_SURROGATE_PAIR = r"\\\\|\\u([dD][89abAB][0-9a-fA-F]{2})\\u([dD][c-fC-F][0-9a-fA-F]{2})"
_UNINDENTED_BLOCK = r"[:-][ \t\r]*+\n[|>]"


def edits_for_libyaml(text: str) -> list[Edit]:
    """Return the edits after which libyaml reads what only it rejects."""
    return sorted((*_separating_tabs(text), *_surrogate_pairs(text)))


def reject_unindented_block(text: str) -> None:
    """Raise InputError for a `|` or `>` that starts the line below its key."""
    if ("\n|" in text or "\n>" in text) and (mark := re.search(_UNINDENTED_BLOCK, text)):
        cause = f"a `{mark[0][-1]}` starts its line"
        raise InputError("frontmatter-syntax", cause, line_around(text, mark.end() - 1))


def _separating_tabs(text: str) -> Iterator[Edit]:
    """Remove the tabs that indent nothing: on a blank line, or before a comment or a scalar."""
    block_indent = None
    for line in re.finditer(r"(?m)^( *+)((?:- *+)?)([ \t]*+)([^\r\n]*+)", text):
        indent, dash, gap, rest = line.groups()
        if block_indent is not None and (len(indent) > block_indent or not line[0].strip(" ")):
            continue
        block_indent = len(indent) if re.search(_OPENS_BLOCK, line[0]) else None
        is_scalar = (indent or dash) and not re.match(_STARTS_COLLECTION, rest)
        if "\t" in gap and (is_scalar or rest[:1] in ("", "#")):
            yield Edit(Span(*line.span(3)), " " if dash else "")


def _surrogate_pairs(text: str) -> Iterator[Edit]:
    """Respell an emoji that is escaped as in JSON."""
    for pair in re.finditer(_SURROGATE_PAIR, text):
        if pair[1]:
            character = javascript.from_code_units(bytes.fromhex(pair[1] + pair[2]))
            yield Edit(Span(*pair.span()), f"\\U{ord(character):08X}")
