"""How omp reads a header: as YAML, then with colons quoted, and at last line by line."""

import re

from slash_lsp.base.problems import InputError
from slash_lsp.base.text import Edit, Excerpt, Span
from slash_lsp.formats import javascript
from slash_lsp.formats.frontmatter import Header, limit_refusal, read_line_by_line
from slash_lsp.formats.yaml import parse_yaml
from slash_lsp.formats.yaml_quoting import is_yaml
from slash_lsp.hosts.shared.omp_family.header import read_prompt, read_yaml
from slash_lsp.prompts.prompt import Prompt

_PLAIN_VALUE = r"""(?m)^[ \t]*+[A-Za-z_][A-Za-z0-9_-]*+:[ \t]++([^\s"'\[{|>!&*#].*)"""
_DOCUMENT_END = re.compile(r"(?m)^\.\.\.[ \t]*$")
_FALLBACK = "omp then reads each `key: value` line alone, and loses any value that spans lines."
# Each costs a run of the parser, and no real header has this many.
_MOST_LINES_TO_PARSE = 200


def read(text: str) -> Prompt:
    return read_prompt(text, _parse, _FALLBACK)


def _parse(source: Excerpt) -> Header:
    header = read_yaml(source)
    if not header.error or limit_refusal(header):
        return header
    documents = _DOCUMENT_END.split(source.text, _MOST_LINES_TO_PARSE)
    if len(documents) > 1 and all(map(is_yaml, documents)):
        return Header(source, {}, source, is_mapping=False)  # Bun's parser gives a list of them.
    if edits := _quote_colons(source.text):
        repaired = read_yaml(source.edited(edits))
        if not repaired.error:
            return repaired._replace(source=source, was_repaired=True)
    fields = dict(read_line_by_line(source))
    for key, field in list(fields.items())[:_MOST_LINES_TO_PARSE]:
        fields[key] = field._replace(value=_lone_value(str(field.value)))
    return header._replace(written=fields, traced=source)


def _quote_colons(header: str) -> list[Edit]:
    lines = re.finditer(_PLAIN_VALUE, header)
    values = ((line.start(1), javascript.trim(line[1])) for line in lines)
    return [
        Edit(Span(start, start + len(value)), javascript.to_json(value))
        for start, value in values
        if ": " in value
    ]


def _lone_value(written: str) -> object:
    """Return what a value means by itself, if that is a scalar or a list, else its text."""
    try:
        value = parse_yaml(written).value
    except InputError:
        return written
    return written if value is None or isinstance(value, dict) else value
