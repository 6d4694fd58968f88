"""Template text to tokens. The first fault ends the scan, which keeps it linear."""

import re
from collections.abc import Generator, Iterator
from typing import NamedTuple

from slash_lsp.base.problems import InputError
from slash_lsp.base.text import Span
from slash_lsp.formats.javascript import WHITESPACE

# Patterns with the wider spaces in them are slow to compile, so those are matched as U+0020.
_BLANKS = "\t-\r "
_SPACE = f"[{_BLANKS}]"
_NAME = rf"""[^{_BLANKS}!"#%&'()*+,./;<=>@\[\\\]^`{{|}}~]++"""
_NAME_ENDS = rf"(?=[=~}}/.)|{_BLANKS}])"
_VALUE_ENDS = rf"(?=[~}}){_BLANKS}])"

# The first pattern that matches wins.
_TAG_TOKENS = {
    "open_paren": r"\(",
    "close_paren": r"\)",
    "open_raw": r"\{\{\{\{",
    "close_raw": r"\}\}\}\}",
    "open_partial": r"\{\{~?>",
    "open_partial_block": r"\{\{~?#>",
    "open_block": r"\{\{~?#\*?",
    "open_end": r"\{\{~?/",
    "else": rf"\{{\{{~?(?:\^|{_SPACE}*+else){_SPACE}*+~?\}}\}}",
    "open_inverse": r"\{\{~?\^",
    "open_chain": rf"\{{\{{~?{_SPACE}*+else(?![A-Za-z0-9_])",
    "open_triple": r"\{\{~?\{",
    "comment": r"\{\{~?!(?:(?=--)[\s\S]*?--~?|(?!--)[\s\S]*?)\}\}",
    "open": r"\{\{~?[&*]?",
    "equals": "=",
    "name": rf"\.\.|\.{_NAME_ENDS}",
    "separator": "[./]",
    "space": f"{_SPACE}+",
    "close_triple": r"\}~?\}\}",
    "close": r"~?\}\}",
    # Up to the first mark with no backslash before it; failing that, up to the last.
    "string": r""""[\s\S]*?(?<!\\)"|"[\s\S]*"|'[\s\S]*?(?<!\\)'|'[\s\S]*'""",
    "at": "@",
    "keyword": f"(?:true|false|undefined|null){_VALUE_ENDS}",
    "number": rf"-?[0-9]++(?:\.[0-9]++)?{_VALUE_ENDS}",
    "open_parameters": rf"as{_SPACE}++\|",
    "close_parameters": r"\|",
    "word": _NAME + _NAME_ENDS,
    "bracketed": r"\[[\s\S]*?(?<!\\)\]|\[[\s\S]*\]",
    "invalid": rf"{_NAME}|[\s\S]",
}
_IN_TAG = re.compile("|".join(f"(?P<{kind}>{rule})" for kind, rule in _TAG_TOKENS.items()))
_TAG_ENDINGS = frozenset(("close", "close_triple", "close_raw", "else", "comment"))
_ESCAPE_ENDS = re.compile(r"\\{0,2}\{\{|\Z")
_RAW_END = re.compile(rf"\{{\{{\{{\{{/({_NAME})\}}\}}\}}\}}")


class Token(NamedTuple):
    kind: str
    text: str
    span: Span


def tokenize(source: str) -> Iterator[Token]:
    """Yield a template's tokens, then `end` tokens for ever."""
    plain = source
    for space in () if source.isascii() else WHITESPACE.lstrip("\t\n\v\f\r "):
        plain = plain.replace(space, " ")
    position = 0
    while (tag := source.find("{{", position)) >= 0:
        before = source[position:tag]
        if content := before.removesuffix("\\"):
            yield _text(source, position, position + len(content))
        if before.endswith("\\") and not before.endswith("\\\\"):
            ending = _ESCAPE_ENDS.search(source, tag + 2)
            position = ending.start() if ending else len(source)
            yield _text(source, tag, position)
        else:
            position = yield from _tag(source, plain, tag)
    if position < len(source):
        yield _text(source, position, len(source))
    while True:
        yield Token("end", "", Span(len(source), len(source)))


def _text(source: str, start: int, end: int) -> Token:
    if (nul := source.find("\0", start, end)) >= 0:
        message = "A template cannot hold a NUL byte."
        raise InputError("template-syntax", message, Span(nul, nul + 1))
    return Token("text", source[start:end], Span(start, end))


def _tag(source: str, plain: str, position: int) -> Generator[Token, None, int]:
    while match := _IN_TAG.match(plain, position):
        kind = match.lastgroup or "invalid"
        position = match.end()
        if kind != "space":
            span = Span(*match.span())
            yield Token("name" if kind in ("word", "bracketed") else kind, span.of(source), span)
        if kind == "close_raw":
            return (yield from _raw_body(source, plain, position))
        if kind in _TAG_ENDINGS:
            break
    return position


def _raw_body(source: str, plain: str, position: int) -> Generator[Token, None, int]:
    depth = 1
    while True:
        if ending := _RAW_END.match(plain, position):
            depth -= 1
            if not depth:
                yield Token("end_raw", ending[1], Span(*ending.span()))
                return ending.end()
            end = ending.end()
        elif source.startswith("{{{{", position) and source[position + 4 : position + 5] not in "/":
            depth += 1
            end = position + 4
        elif (end := source.find("{{{{", position + 1)) < 0:
            return len(source)
        yield _text(source, position, end)
        position = end
