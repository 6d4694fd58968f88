"""JSON, with the position of each key and value."""

import json
import re
from typing import NamedTuple

from slash_lsp.base.problems import InputError
from slash_lsp.base.text import Edit, Excerpt, Span, odd_space

JsonPath = tuple[str | int, ...]
"""The keys and indexes that lead to a value."""

_STRING = r'"(?:\\.|[^"\\])*+"'
_TOKEN = rf'{_STRING}|[][{{}},]|[^][{{}},:"\s]++'
_ESCAPE = r"\\u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w|\\u\w{4}|\\."
# Nothing is reported deeper, and a path for each level would take quadratic memory.
_DEEPEST = 8


class Located(NamedTuple):
    key: Span
    """The key's span, or the value's if it has no key."""
    value: Span


def parse_json(text: str, *, comments: bool = False) -> object:
    """Parse JSON, with comments and trailing commas if asked. Raises InputError."""
    try:
        return json.loads(_without_comments(text) if comments else text, parse_constant=_not_json)
    except json.JSONDecodeError as error:
        raise InputError("settings", *_cause(text, error)) from None
    except RecursionError:
        raise InputError("limit", "it nests too deeply") from None
    except ValueError as error:
        raise InputError("settings", str(error)) from None


def _cause(text: str, error: json.JSONDecodeError) -> tuple[str, Span]:
    """Name the slips that people make. The parser says only what it expected in their place."""
    at, before = error.pos, text[: error.pos].rstrip()
    if text.startswith(("//", "/*"), at):
        return "it allows no comments", Span(at, at + 2)
    if trailing := re.compile(r",\s*+[]}]").match(
        text, at if text[at:][:1] == "," else len(before) - 1
    ):
        return "it allows no comma before a closing bracket", Span(
            trailing.start(), trailing.start() + 1
        )
    if odd := odd_space(text, at):
        return odd, Span(at, at + 1)
    at = max(0, min(at, len(text.rstrip()) - 1))
    return error.msg, Span(at, at + 1)


def locate_values(text: str) -> dict[JsonPath, Located]:
    """Find where each value of a valid document is written. Of repeated keys, the last counts."""
    found: dict[JsonPath, Located] = {}
    # For each open container: where it starts, its current key or index, and that key's span.
    starts: list[int] = []
    path: list[str | int] = []
    keys: list[Span | None] = []
    for token in re.finditer(_TOKEN, _without_comments(text)):
        span, mark = Span(*token.span()), token[0][0]
        if mark in "[{":
            starts.append(span.start)
            path.append(0 if mark == "[" else "")
            keys.append(None)
        elif mark == ",":
            path[-1], keys[-1] = path[-1] + 1 if isinstance(path[-1], int) else "", None
        elif mark == '"' and path and isinstance(path[-1], str) and not keys[-1]:
            path[-1], keys[-1] = json.loads(token[0]), span
        else:
            if mark in "]}":
                span = Span(starts.pop(), span.end)
                del path[-1], keys[-1]
            if len(path) <= _DEEPEST:
                found[tuple(path)] = Located((keys[-1] if keys else None) or span, span)
    return found


def key_being_typed(text: str, offset: int) -> tuple[int, Span] | None:
    """Return how deep the key at an offset lies, and its span inside the quotes.

    The text after the key need not be valid.
    """
    if not (typed := re.search(r'"(\w*)\Z', text[max(0, offset - 100) : offset])):
        return None
    start, containers, last = offset - len(typed[1]), [], ""
    for token in re.finditer(_TOKEN, text[: start - 1]):
        if (last := token[0]) in ("[", "{"):
            containers.append(last)
        elif last in ("]", "}"):
            del containers[-1:]
    if containers[-1:] != ["{"] or last not in ("{", ","):
        return None
    return len(containers), Span(start, offset + len(re.split(r"\W", text[offset:], maxsplit=1)[0]))


def json_string_content(literal: Excerpt) -> Excerpt:
    """Return a valid string's value, with a way back to the literal."""
    content = literal.cut(1, len(literal.text) - 1)
    return content.edited(
        Edit(Span(*escape.span()), json.loads(f'"{escape[0]}"'))
        for escape in re.finditer(_ESCAPE, content.text)
    )


def _not_json(word: str) -> object:
    raise ValueError(f"{word} is not JSON")


def _without_comments(text: str) -> str:
    """Replace comments and trailing commas with spaces, which keeps every position."""
    for removed in (r"//.*|/\*[\s\S]*?(?:\*/|\Z)", r",(?=\s*+[\]}])"):
        pattern = rf"({_STRING}?)|{removed}"
        text = re.sub(pattern, lambda match: match[1] or " " * len(match[0]), text)
    return text
