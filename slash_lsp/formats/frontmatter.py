"""The YAML header of a Markdown file: where it is, and what it says."""

import re
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from frontmatter.default_handlers import BaseHandler

from slash_lsp.base.problems import Fault, InputError
from slash_lsp.base.text import Edit, Excerpt, Span
from slash_lsp.formats import javascript
from slash_lsp.formats.yaml import Written, compose, read_flat
from slash_lsp.formats.yaml_parsers import edits_for_libyaml, reject_unindented_block

_KEY_LINE = r"(?m)^([A-Za-z0-9_-]+):(.*)$"


class Field(NamedTuple):
    value: object
    key_span: Span
    value_span: Span


class Header(NamedTuple):
    source: Excerpt
    """The text between the fences."""
    written: Mapping[str, Written]
    """The values, with spans in `traced`. These are mapped back to the file on demand."""
    traced: Excerpt
    error: Fault | None = None
    """The syntax error, if any, with its span in the file."""
    is_mapping: bool = True
    was_repaired: bool = False

    def value(self, key: str) -> object:
        field = self.written.get(key)
        return field[0] if field else None

    def field(self, key: str) -> Field | None:
        """Return a key's field, with its spans in the file."""
        if not (field := self.written.get(key)):
            return None
        value, key_bounds, value_bounds = field
        return Field(value, self.traced.locate(*key_bounds), self.traced.locate(*value_bounds))


class Fence(BaseHandler):
    """A python-frontmatter handler for one host's idea of where a header starts and ends."""

    def __init__(self, opening: str, closing: str, *, uses_libyaml: bool = False) -> None:
        """`uses_libyaml` is for a host whose YAML parser is not one of JavaScript's."""
        self._uses_libyaml = uses_libyaml
        self._opening = re.compile(opening)
        self._closing = re.compile(closing)
        super().__init__(self._opening)

    def split(self, text: str) -> tuple[str, str]:
        """Split a text into header and body. Raises ValueError if the header is never closed."""
        opening = self._opening.match(text)
        start = opening.end() if opening else 0
        # An empty header's closing fence shares its line end with the opening one.
        closing = self._closing.search(text, start - 1)
        if not closing:
            raise ValueError("no closing fence")
        return text[start : closing.start()], text[closing.end() :]

    def load(self, fm: str) -> dict[str, Any]:
        if fields := read_flat(fm):
            return fields
        document = compose(fm)
        if not self._uses_libyaml:
            reject_unindented_block(fm)
        if document.value is not None and not isinstance(document.value, dict):
            raise TypeError("not a mapping")
        return document.fields

    def separate(self, file: Excerpt) -> tuple[Excerpt | None, Excerpt]:
        """Return the header's text, if there is one, and what follows it."""
        if not (opening := self._opening.match(text := file.text)):
            return None, file
        try:
            header, rest = self.split(text)
        except ValueError:
            return None, file
        body = Excerpt(rest, file, (), len(text) - len(rest))
        return Excerpt(header, file, (), opening.end()), body

    def read(self, source: Excerpt, repair: Callable[[str], list[Edit]] | None = None) -> Header:
        """Parse a header. `repair` gives the edits after which the host retries invalid YAML."""
        header = self._read(source)
        if header.error and not limit_refusal(header) and repair and (edits := repair(source.text)):
            repaired = self._read(source.edited(edits))
            if limit_refusal(repaired):
                return repaired._replace(source=source)
            return header if repaired.error else repaired._replace(source=source, was_repaired=True)
        return header

    def _read(self, source: Excerpt) -> Header:
        header = self._read_as_libyaml(source)
        may_differ = header.error and not self._uses_libyaml and not limit_refusal(header)
        if may_differ and (edits := edits_for_libyaml(source.text)):
            return self._read_as_libyaml(source.edited(edits))._replace(source=source)
        return header

    def _read_as_libyaml(self, source: Excerpt) -> Header:
        try:
            fields: dict[str, Written] = self.load(source.text)
        except TypeError:
            return Header(source, {}, source, is_mapping=False)
        except InputError as error:
            span = source.locate(*(error.span or (0, 0)))
            return Header(source, {}, source, Fault(error.code, error.message, span))
        return Header(source, fields, source)


LINE_FENCE = Fence(r"---[ \t]*\r?\n", r"\r\n---|\n---")


def read_line_by_line(source: Excerpt) -> Mapping[str, Field]:
    """Return each `key:` line's raw text, quotes and `#` included."""
    fields = {}
    for line in re.finditer(_KEY_LINE, source.text):
        value = javascript.trim(line[2])
        start = line.start(2) + line[2].find(value)
        fields[line[1]] = Field(value, Span(*line.span(1)), Span(start, start + len(value)))
    return fields


def limit_refusal(header: Header | None) -> Fault | None:
    return header.error if header and header.error and header.error.code == "limit" else None
