"""TOML, with its errors as spans."""

import re
from collections.abc import Iterator
from typing import Any

from slash_lsp.base import limits
from slash_lsp.base.lines import Lines
from slash_lsp.base.problems import InputError
from slash_lsp.base.text import Edit, Excerpt, Span, first_line, odd_space
from slash_lsp.formats.frontmatter import Field

_MULTI_LINE = (
    r'"{3}(?:[^"\\]++|\\[\s\S]|"{1,2}(?!"))*+"{3,5}' r"|'{3}(?:[^']++|'{1,2}(?!'))*+'{3,5}"
)
# A string that is never closed matches too, or each later mark would start a search of its own.
_STRING = _MULTI_LINE + r'|"(?:\\.|[^"\\])*+"?' + r"|'[^']*+'?"
_TOKEN = (
    rf"""(?m)#.*|^[ \t]*+(?P<key>[\w-]++|"[\w-]*"|'[\w-]*')[ \t]*=[ \t]*"""
    rf"""(?=(?P<value>{_STRING}|[^\r\n#]*))(?:(?=["'])(?P=value))?"""
    rf"|{_STRING}"
)
_FLAT_START = re.compile(r"([A-Za-z0-9_-]++)[ \t]*+=[ \t]*+(\"\"\"|'''|\"|')")
_FLAT_GAP = re.compile(r"(?:[ \t]*+(?:#.*+)?(?:\n|\Z))++")
_TOO_DEEP = f"it nests deeper than {limits.NESTING}"
_CONTROLS = bytes((*range(9), *range(11, 32), 127))
_ESCAPE = r"\\(?:u(\w{4})|U(\w{8})|x(\w\w)|(\S)|[ \t\r\n]+)"
_ESCAPED = {"b": "\b", "t": "\t", "n": "\n", "f": "\f", "r": "\r", "e": "\x1b"}


def parse_toml(text: str) -> dict[str, Any]:
    """Parse TOML. Raises InputError, with the code `frontmatter-syntax` or `limit`."""
    import tomllib

    _refuse_long_keys(text)
    try:
        return tomllib.loads(text)
    except RecursionError:
        raise InputError("limit", _TOO_DEEP) from None
    except ValueError as error:
        cause, _, place = str(error).partition(" (at ")
        lines = Lines(text, "utf-32")
        numbers = [int(number) - 1 for number in re.findall(r"\d+", place)]
        at = lines.offset(*numbers) if numbers else len(text)
        if odd := odd_space(text, at):
            raise InputError("frontmatter-syntax", odd, Span(at, at + 1)) from None
        at = max(0, min(at, len(text.rstrip()) - 1))
        if opening := unclosed_string(text) or _unclosed_line(text, at):
            raise InputError("frontmatter-syntax", "this string is never closed", opening) from None
        span = Span(at, max(at, lines.span(lines.number(at)).end))
        raise InputError("frontmatter-syntax", cause, span) from None


def _refuse_long_keys(text: str) -> None:
    """tomllib takes memory for each part of a dotted key, times the parts before it."""
    if text.count(".") < limits.NESTING:
        return
    in_key = in_all = 0
    unclosed = r"""(?:"{3}|'{3})[\s\S]*+"""
    for token in re.finditer(rf"[.=,\n]|#.*|{_MULTI_LINE}|{unclosed}|{_STRING}", text):
        if token[0] == ".":
            in_key, in_all = in_key + 1, in_all + 1
        elif token[0] in "=,\n":
            in_key = 0
        if in_key >= limits.NESTING:
            raise InputError("limit", _TOO_DEEP, Span(*token.span()))
        if in_all > limits.TOML_DOTS:
            cause = f"its keys and numbers hold over {limits.TOML_DOTS:,} dots"
            raise InputError("limit", cause, Span(*token.span()))


def unclosed_string(text: str) -> Span | None:
    """Find the opening marks of a multi-line string that has no closing ones."""
    for token in re.finditer(rf"#.*|{_MULTI_LINE}|(?P<open>\"{{3}}|'{{3}})|{_STRING}", text):
        if token["open"]:
            return Span(*token.span())
    return None


def _unclosed_line(text: str, before: int) -> Span | None:
    """Find the opening mark of a one-line string that its line does not close."""
    closed = r""""(?:\\.|[^"\\\n])*+"|'[^'\n]*+'"""
    for token in re.finditer(rf"#.*|{_MULTI_LINE}|{closed}|(?P<open>[\"'])", text):
        if token["open"]:
            return Span(*token.span()) if token.start() <= before else None
    return None


def comment_spans(text: str) -> Iterator[Span]:
    tokens = re.finditer(rf"#[^\r\n]*|{_STRING}", text)
    return (Span(*token.span()) for token in tokens if token[0].startswith("#"))


def located_fields(text: str) -> dict[str, Field]:
    """Return the top-level values with their spans, which tomllib does not give."""
    return read_flat(text) or parse_fields(text)


def parse_fields(text: str) -> dict[str, Field]:
    values = parse_toml(text)
    fields: dict[str, Field] = {}
    for token in re.finditer(_TOKEN, text):
        key = (token["key"] or "").strip("\"'")
        if key in values and key not in fields:
            fields[key] = Field(values[key], Span(*token.span("key")), Span(*token.span("value")))
    nowhere = first_line(text)
    return {key: fields.get(key) or Field(value, nowhere, nowhere) for key, value in values.items()}


def read_flat(text: str) -> dict[str, Field] | None:
    """Read `key = "string"` entries without escapes, as most commands are; None for other text.

    tomllib takes a step for each character of a string.
    """
    data = text.encode("utf-8", "surrogatepass")
    if len(data.translate(None, _CONTROLS)) < len(data):
        return None
    fields: dict[str, Field] = {}
    position = gap.end() if (gap := _FLAT_GAP.match(text)) else 0
    while entry := _FLAT_START.match(text, position):
        key, marks = entry.groups()
        closing = text.find(marks, entry.end())
        value, end = text[entry.end() : closing], closing + len(marks)
        is_plain = (marks[0] == "'" or "\\" not in value) and (len(marks) > 1 or "\n" not in value)
        if closing < 0 or key in fields or not is_plain or not (gap := _FLAT_GAP.match(text, end)):
            return None
        fields[key] = Field(
            value.removeprefix("\n"), Span(*entry.span(1)), Span(entry.start(2), end)
        )
        position = gap.end()
    return fields if position == len(text) else None


def string_content(literal: Excerpt) -> Excerpt:
    """Return a valid string's value.

    Unlike tomllib, this keeps CRLF, as JavaScript's parsers do.
    """
    marks = 3 if literal.text[:3] in ('"""', "'''") else 1
    content = literal.cut(marks, len(literal.text) - marks)
    if marks == 3:
        content = content.without_first_line_end()
    if not literal.text.startswith('"') or "\\" not in content.text:
        return content

    def unescaped(match: re.Match[str]) -> str:
        digits = match[1] or match[2] or match[3]
        return chr(int(digits, 16)) if digits else _ESCAPED.get(match[4], match[4] or "")

    return content.edited(
        Edit(Span(*match.span()), unescaped(match)) for match in re.finditer(_ESCAPE, content.text)
    )
