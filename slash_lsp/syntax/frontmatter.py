"""The YAML header of a Markdown file: where it is, what it says, and what is wrong with it."""

import re
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from frontmatter.default_handlers import BaseHandler

from slash_lsp.syntax import javascript
from slash_lsp.syntax.problems import Fix, Problem, Refusal, Severity, quoted
from slash_lsp.syntax.text import Edit, Excerpt, Span, find_all, insertion
from slash_lsp.syntax.yaml_core import Field, parse_yaml

_KEY_LINE = re.compile(r"^([A-Za-z0-9_-]+):(.*)$", re.MULTILINE)
# A `key: value` line that no indented line continues.
_ONE_LINE_ENTRY = r"(?m)^[A-Za-z0-9_-]+:[ \t]+(\S.*)$(?![\r\n]+[ \t]+[^\s#])"
_MISPLACED = re.compile(r"(\s*+)---[ \t]*\r?\n(?=[a-z][a-z_-]*:\s)")
_MOST_ENTRIES_TO_REPAIR = 200


class Header(NamedTuple):
    source: Excerpt
    """The text between the fences."""
    written: Mapping[str, Field]
    """With spans in `traced`. They are followed back to the file only when asked for."""
    traced: Excerpt
    error: Refusal | None = None
    """Its span is in the file."""
    is_mapping: bool = True
    was_repaired: bool = False

    def value(self, key: str) -> object:
        field = self.written.get(key)
        return field.value if field else None

    def field(self, key: str) -> Field | None:
        """With spans in the file."""
        if not (field := self.written.get(key)):
            return None
        return Field(
            field.value, self.traced.locate(*field.key_span), self.traced.locate(*field.value_span)
        )


class Fence(BaseHandler):
    """A python-frontmatter handler for one host's idea of where a header starts and ends."""

    def __init__(self, opening: str, closing: str) -> None:
        self._opening = re.compile(opening)
        self._closing = re.compile(closing)
        super().__init__(self._opening)

    def split(self, text: str) -> tuple[str, str]:
        """Raises ValueError if the header is never closed."""
        start = self._header_start(text)
        # An empty header's closing fence shares its line end with the opening one.
        closing = self._closing.search(text, start - 1)
        if not closing:
            raise ValueError("no closing fence")
        return text[start : closing.start()], text[closing.end() :]

    def load(self, fm: str) -> dict[str, Any]:
        document = parse_yaml(fm)
        if document.value is not None and not isinstance(document.value, dict):
            raise TypeError("not a mapping")
        return document.fields

    def separate(self, file: Excerpt) -> tuple[Excerpt | None, Excerpt]:
        """The header's text, if there is one, and what follows it."""
        if not self.detect(file.text):
            return None, file
        try:
            header, rest = self.split(file.text)
        except ValueError:
            return None, file
        start = self._header_start(file.text)
        return file.cut(start, start + len(header)), file.cut(len(file.text) - len(rest))

    def read(self, source: Excerpt, repair: Callable[[str], list[Edit]] | None = None) -> Header:
        """`repair` gives the edits after which the host tries invalid YAML once more."""
        header = self._read(source)
        if header.error and repair and (edits := repair(source.text)):
            repaired = self._read(source.edited(edits))
            return header if repaired.error else repaired._replace(source=source, was_repaired=True)
        return header

    def _read(self, source: Excerpt) -> Header:
        try:
            fields: dict[str, Field] = self.load(source.text)
        except TypeError:
            return Header(source, {}, source, is_mapping=False)
        except Refusal as error:
            span = source.locate(*(error.span or (0, 0)))
            return Header(source, {}, source, Refusal(error.code, error.message, span))
        return Header(source, fields, source)

    def _header_start(self, text: str) -> int:
        opening = self._opening.match(text)
        return opening.end() if opening else 0


LINE_FENCE = Fence(r"---[ \t]*\r?\n", r"\r?\n---")


def read_line_by_line(source: Excerpt) -> Mapping[str, Field]:
    """Each `key:` line's raw text, quotes and `#` included."""
    fields = {}
    for line in _KEY_LINE.finditer(source.text):
        value = javascript.trim(line[2])
        start = line.start(2) + line[2].find(value)
        fields[line[1]] = Field(value, Span(*line.span(1)), Span(start, start + len(value)))
    return fields


def quote_scalar(value: str) -> str:
    if '"' in value or "\\" in value:
        return "'" + value.replace("'", "''") + "'"
    return f'"{value}"'


def quote_edits(span: Span, value: str) -> tuple[Edit, ...]:
    """Insertions only, so that the value's own bytes are never rewritten."""
    mark = quote_scalar(value)[0]
    inside = find_all(value, "'") if mark == "'" else ()
    return tuple(insertion(span.start + at, mark) for at in (0, *inside, len(value)))


def quoting_edits(header: str) -> list[Edit]:
    """Quotes for each one-line value that is not YAML as it stands."""
    edits = []
    for count, line in enumerate(re.finditer(_ONE_LINE_ENTRY, header)):
        if count == _MOST_ENTRIES_TO_REPAIR:
            break
        value = line[1].rstrip()
        is_alias = value.startswith("*") and len(value) > 1 and f"&{value[1:]}" in header
        if not is_alias and not _is_yaml(line[0]):
            edits.append(Edit(Span(line.start(1), line.start(1) + len(value)), quote_scalar(value)))
    return edits


def special_values(header: str) -> list[Edit]:
    """A repair that quotes the invalid values with a colon, bracket or other indicator in them."""
    edits = quoting_edits(header)
    return [edit for edit in edits if re.search(r"[][{}*&#!|>%@`:]", edit.span.of(header))]


def colon_values(header: str) -> list[Edit]:
    """A repair that quotes each unquoted value with a colon in it, valid or not."""
    values = re.finditer(r"""(?m)^[\w-]+[ \t]*:[ \t]*+(?!["'])([^\r\n:]*:[^\r\n]*)""", header)
    return [Edit(Span(*value.span(1)), quote_scalar(value[1].rstrip())) for value in values]


def limit_refusal(header: Header | None) -> Refusal | None:
    return header.error if header and header.error and header.error.code == "limit" else None


def _is_yaml(text: str) -> bool:
    try:
        parse_yaml(text.replace("\t", "  "))
    except Refusal:
        return False
    return True


def header_problems(
    text: str, header: Header | None, consequence: str, severity: Severity | None = None
) -> tuple[Problem, ...]:
    """What is wrong with a header's syntax. `consequence` is the host's answer to bad YAML."""
    if header is None:
        return _misplaced_header(text)
    if header.error and header.error.code == "limit":
        return (Problem("limit", header.error.span or Span(0, 0), header.error.message),)
    if header.error:
        return (_invalid_yaml(text, header.source, header.error, consequence, severity),)
    if not header.is_mapping:
        content = header.source.stripped(javascript.WHITESPACE)
        message = (
            "This is cut off as frontmatter but is not `key: value` lines, so it sets nothing "
            "and the model never sees it. Put a space after each key's colon, or remove the fences."
        )
        return (Problem("frontmatter-syntax", content.locate(0, len(content.text)), message),)
    return ()


def _invalid_yaml(
    text: str, source: Excerpt, error: Refusal, consequence: str, severity: Severity | None
) -> Problem:
    edits = quoting_edits(source.text)
    if not edits or not _is_yaml(source.edited(edits).text):
        is_colon = error.message.startswith("mapping values")
        advice = (
            "Quote any value that holds `: `." if is_colon else "Check the quotes and indentation."
        )
        message = f"Invalid YAML: {error.message}. {consequence} {advice}"
        return Problem("frontmatter-syntax", error.span or Span(0, 0), message, severity)
    spans = [source.locate(*edit.span) for edit in edits]
    values = [span.of(text) for span in spans]
    fix = Fix(
        "Quote the value" if len(edits) == 1 else "Quote the values",
        tuple(edit for span in spans for edit in quote_edits(span, span.of(text))),
        safe=all(map(_is_meant_as_text, values)),
    )
    message = f"Invalid YAML: {quoted(values[0])} is not a value. {consequence} Put it in quotes."
    return Problem("frontmatter-syntax", spans[0], message, severity, (fix,))


def _is_meant_as_text(value: str) -> bool:
    """Not a string or list with a slip in it, nor a value followed by a comment."""
    if " #" in value or "\n" in value or "<!--" in value:
        return False
    if value[0] in "\"'":
        return value.count(value[0]) % 2 == 0 and value[-1] != value[0]
    if value[0] in "[{":
        balanced = value.count("[") == value.count("]") and value.count("{") == value.count("}")
        return balanced and "," not in value.partition("]")[0]
    return True


def _misplaced_header(text: str) -> tuple[Problem, ...]:
    start = 0
    if text.startswith("<!--"):
        start = text.find("-->") + 3
    start += text.startswith("\ufeff", start)
    opening = _MISPLACED.match(text, start)
    if not opening:
        return ()
    fence = Span(opening.end(1), opening.end(1) + 3)
    effect = "so its keys are ignored and it is sent to the model as text"
    if fence.start == 0 or "\n---" not in text[fence.end :]:
        message = f"This frontmatter is never closed, {effect}. End it with a `---` line."
        return (Problem("frontmatter-syntax", fence, message),)
    message = f"This frontmatter is not at the very start of the file, {effect}. Move it there."
    fix = Fix("Remove the space before the frontmatter", (Edit(Span(0, fence.start), ""),), True)
    return (Problem("frontmatter-syntax", fence, message, fixes=() if start > 1 else (fix,)),)
