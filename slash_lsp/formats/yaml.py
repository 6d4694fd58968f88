"""YAML 1.2 core, with positions and under a budget.

Built on PyYAML's events: its own loader follows YAML 1.1, where `no` is false, and it
bounds neither nesting nor aliases.
"""

import math
import re
from typing import Any, NamedTuple

import yaml

from slash_lsp.base import limits
from slash_lsp.base.problems import InputError
from slash_lsp.base.text import Span
from slash_lsp.formats import javascript

_Parser = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_CONSTANTS: dict[str, object] = {
    spelling: value
    for word, value in (("null", None), ("true", True), ("false", False))
    for spelling in (word, word.title(), word.upper())
} | {"": None, "~": None, ".nan": math.nan, ".NaN": math.nan, ".NAN": math.nan}
_NUMBER = (
    r"[-+]?(?:\.[0-9]+|[0-9]+(?:\.[0-9]*)?)(?:[eE][-+]?[0-9]+)?|0o[0-7]+|0x[0-9a-fA-F]+"
    r"|(?P<infinite>[-+]?\.(?:inf|Inf|INF))"
)
# The hosts read these as plain characters and libyaml does not. Each is swapped for a
# private-use character while it is parsed, which keeps every position.
_MASKED = r"[\x7f-\x9f\u2028\u2029]|(?<=: )\?(?= )"
_MASK_DISTANCE = 0x10D000
_UNMASK = {code + _MASK_DISTANCE: code for code in (*range(0x7F, 0xA0), 0x2028, 0x2029, ord("?"))}

_FLAT_LINE = re.compile(
    r"""([A-Za-z][A-Za-z_-]{0,99}): ++"""
    r"""("([^"\\\n]*+)"|'([^'\n]*+)'|([A-Za-z<].*+)(?<![ :]))(?:\n|\Z)"""
)
_LONGEST_FLAT = 10_000
_TOO_LARGE = (
    f"The YAML nests deeper than {limits.NESTING} or holds over {limits.YAML_NODES:,} values. "
    "Simplify it."
)
# Long strings count for more, or a few aliases of one would make gigabytes.
_CHARACTERS_PER_NODE = 100


Written = tuple[object, tuple[int, int], tuple[int, int]]
"""A value, with the bounds of its key and of itself. A plain tuple, as every header has several."""


class YamlDocument(NamedTuple):
    value: object
    fields: dict[str, Written]
    """The entries of a top-level mapping."""


def parse_yaml(text: str) -> YamlDocument:
    """Parse YAML. Raises InputError, with the code `frontmatter-syntax` or `limit`."""
    if fields := read_flat(text):
        return YamlDocument({key: field[0] for key, field in fields.items()}, fields)
    return compose(text)


def read_flat(text: str) -> dict[str, Written] | None:
    """Read plain `key: value` lines, as most headers are, without the parser.

    None for other text, and if a key is repeated.
    """
    if len(text) > _LONGEST_FLAT or not text.replace("\n", "").isprintable():
        return None
    fields: dict[str, Written] = {}
    position = 0
    while line := _FLAT_LINE.match(text, position):
        key, _, double, single, plain = line.groups()
        if key in _CONSTANTS or key in fields or (plain and (": " in plain or " #" in plain)):
            return None
        value = _CONSTANTS.get(plain, plain) if plain else double or single or ""
        fields[key] = (value, line.span(1), line.span(2))
        position = line.end()
    return fields if 0 < position == len(text) else None


def compose(text: str) -> YamlDocument:
    masked = re.sub(_MASKED, lambda match: chr(ord(match[0]) + _MASK_DISTANCE), text)
    try:
        return _Composer(masked + "\n", unmask=masked != text).document()
    except yaml.MarkedYAMLError as error:
        at = error.problem_mark.index if error.problem_mark else 0
        if error.context_mark and (at >= len(text) or "simple key" in str(error.context)):
            at = error.context_mark.index
        # libyaml reads ahead, so its own bound can be met before ours.
        if "depth" in str(error.problem):
            raise InputError("limit", _TOO_LARGE, _invalid(text, at, "").span) from None
        raise _invalid(text, at, str(error.problem)) from None
    except (yaml.YAMLError, ValueError):
        control = re.search("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]", text)
        cause = "a character that YAML does not allow"
        raise _invalid(text, control.start() if control else 0, cause) from None


def _invalid(text: str, at: int, cause: str) -> InputError:
    at = max(0, min(at, len(text.rstrip()) - 1))
    line_end = text.find("\n", at)
    return InputError(
        "frontmatter-syntax", cause, Span(at, len(text) if line_end < 0 else line_end)
    )


class _Composer:
    def __init__(self, text: str, *, unmask: bool) -> None:
        self._text = text
        self._unmask = unmask
        self._next: Any = _Parser(text).get_event
        self._anchors: dict[str, tuple[object, int, int]] = {}
        self._fields: dict[str, Written] = {}
        self._nodes = 0
        self._deepest = 0
        self._end = 0

    def document(self) -> YamlDocument:
        self._next()
        values = []
        while isinstance(self._next(), yaml.DocumentStartEvent):
            values.append(self._node(self._next(), 0))
            self._next()
        if len(values) == 1:
            return YamlDocument(values[0], self._fields)
        return YamlDocument(values or None, {})

    def _node(self, event: Any, depth: int) -> object:
        kind: object = type(event)
        nodes_before, deepest_before = self._nodes, self._deepest
        self._nodes += 1
        self._deepest = depth
        value: object
        if kind is yaml.AliasEvent:
            if event.anchor not in self._anchors:
                raise _invalid(self._text[:-1], event.start_mark.index, "`*` starts an alias")
            value, size, height = self._anchors[event.anchor]
            self._nodes += size
            self._deepest += height
        if self._deepest > limits.NESTING or self._nodes > limits.YAML_NODES:
            at = min(event.start_mark.index, len(self._text) - 2)
            raise InputError("limit", _TOO_LARGE, Span(at, at + 1))
        self._end = event.end_mark.index
        if kind is yaml.ScalarEvent:
            value = self._scalar(event)
        elif kind is yaml.SequenceStartEvent:
            value = self._sequence(event, depth)
        elif kind is yaml.MappingStartEvent:
            value = self._mapping(event, depth)
        if event.anchor and kind is not yaml.AliasEvent:
            self._anchors[event.anchor] = (value, self._nodes - nodes_before, self._deepest - depth)
        self._deepest = max(self._deepest, deepest_before)
        return value

    def _scalar(self, event: Any) -> object:
        text: str = event.value.translate(_UNMASK) if self._unmask else event.value
        self._nodes += len(text) // _CHARACTERS_PER_NODE
        if event.style or event.tag in ("!", "tag:yaml.org,2002:str"):
            return text
        if text in _CONSTANTS:
            return _CONSTANTS[text]
        if number := re.fullmatch(_NUMBER, text):
            return (
                float(text.replace(".", "")) if number["infinite"] else javascript.to_number(text)
            )
        return text

    def _sequence(self, opening: Any, depth: int) -> list[object]:
        items = []
        while not isinstance(event := self._next(), yaml.SequenceEndEvent):
            items.append(self._node(event, depth + 1))
        self._close(opening, event)
        return items

    def _mapping(self, opening: Any, depth: int) -> dict[str, object]:
        mapping: dict[str, object] = {}
        while not isinstance(event := self._next(), yaml.MappingEndEvent):
            key = javascript.to_string(self._node(event, depth + 1))
            key_bounds = self._bounds_from(event)
            value = self._node(event := self._next(), depth + 1)
            entries = _merged(value, mapping) if key == "<<" else {key: value}
            mapping.update(entries)
            if depth == 0:
                value_bounds = self._bounds_from(event)
                for name, item in entries.items():
                    self._fields[name] = (item, key_bounds, value_bounds)
        self._close(opening, event)
        return mapping

    def _close(self, opening: Any, closing: Any) -> None:
        """Close a collection. A flow one ends at its bracket, and a block one at its last item."""
        if opening.flow_style:
            self._end = closing.end_mark.index

    def _bounds_from(self, event: Any) -> tuple[int, int]:
        end = min(self._end, len(self._text) - 1)
        return min(event.start_mark.index, end), end


def _merged(sources: object, present: dict[str, object]) -> dict[str, object]:
    entries: dict[str, object] = {}
    for source in reversed(sources) if isinstance(sources, list) else [sources]:
        if isinstance(source, dict):
            entries.update((key, value) for key, value in source.items() if key not in present)
    return entries
