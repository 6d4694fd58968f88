"""The inside of a tag. Any word is a path, so nothing here is a syntax error."""

import re
from collections.abc import Iterator

from slash_lsp.base import limits
from slash_lsp.base.text import Excerpt, Span
from slash_lsp.formats import javascript
from slash_lsp.hosts.shared.omp_family.handlebars import nodes
from slash_lsp.hosts.shared.omp_family.handlebars.parser import KEYWORDS
from slash_lsp.hosts.shared.omp_family.handlebars.runtime import Budget, too_deep

STRING = r""""(?:[^"\\]++|\\[\s\S]?)*+"?|'(?:[^'\\]++|\\[\s\S]?)*+'?"""
_SPACES = javascript.WHITESPACE
_PIECE = re.compile(rf"""{STRING}|[{_SPACES}]++|[^"'()\[\]{_SPACES}]++|[\s\S]""")
_PAIR_MARK = re.compile(rf"{STRING}|[()=]")
_NUMBER = re.compile(r"-?(?:[0-9]++\.?[0-9]*+|\.[0-9]++)")
_PARENTS = re.compile(r"(?:\.\./)*+")
_SEGMENT = re.compile(r"\[([^\]]*+)(\])?|[^./\[]++")
_NESTING = {"(": 1, ")": -1}
_BRACKETS = {"[": 1, "]": -1}


class Expressions:
    """Reads the tags of one template, within one budget."""

    def __init__(self, source: Excerpt) -> None:
        self._source = source
        self._text = source.text
        self.budget = Budget()

    def call(self, inside: Span, whole: Span, depth: int = 0) -> nodes.Form:
        """Read a name and its parameters. `whole` is the span to report, in the original text."""
        if depth > limits.NESTING:
            raise too_deep(whole)
        name, *rest = list(self._words(inside)) or [Span(inside.start, inside.start)]
        parameters, pairs = [], {}
        for word in rest:
            if (equals := self._equals_sign(word)) > word.start:
                key = self._text[word.start : equals]
                pairs[key] = self._value(Span(equals + 1, word.end), depth)
            else:
                parameters.append(self._value(word, depth))
        return nodes.Form(whole, self._path(name), tuple(parameters), tuple(pairs.items()))

    def _words(self, inside: Span) -> Iterator[Span]:
        start, parentheses, brackets = None, 0, 0
        end = inside.start + len(inside.of(self._text).rstrip(_SPACES))
        for piece in _PIECE.finditer(self._text, inside.start, end):
            self.budget.spend()
            parentheses += _NESTING.get(piece[0], 0)
            brackets += _BRACKETS.get(piece[0], 0)
            if piece[0][0] in _SPACES and not parentheses and not brackets:
                if start is not None:
                    yield Span(start, piece.start())
                start = None
            elif start is None and piece[0] not in (")", "]"):
                start = piece.start()
        if start is not None:
            yield Span(start, end)

    def _equals_sign(self, word: Span) -> int:
        depth = 0
        for mark in _PAIR_MARK.finditer(self._text, word.start, word.end):
            depth += _NESTING.get(mark[0], 0)
            if mark[0] == "=" and not depth:
                return mark.start()
        return -1

    def _value(self, word: Span, depth: int) -> nodes.Expression:
        text, span = word.of(self._text), self._source.locate(*word)
        ends = text[:1] + text[-1:]
        if ends == "()":
            return self.call(Span(word.start + 1, word.end - 1), span, depth + 1)
        if ends in ('""', "''"):
            return nodes.Constant(span, re.sub(rf"\\([\\{text[0]}])", r"\1", text[1:-1]))
        if text in KEYWORDS:
            return nodes.Constant(span, KEYWORDS[text])
        return nodes.Constant(span, float(text)) if _NUMBER.fullmatch(text) else self._path(word)

    def _path(self, word: Span) -> nodes.Path:
        spelling = word.of(self._text)
        rest = _PARENTS.sub("", spelling, count=1)
        depth = (len(spelling) - len(rest)) // len("../")
        rest = "" if rest == "this" else rest.removeprefix("this.")
        is_data = rest.startswith("@")
        segments = (
            found[0] if found[1] is None else found[2] and found[1]
            for found in _SEGMENT.finditer(rest.removeprefix("@"))
        )
        parts = tuple(filter(None, segments)) or (("",) if is_data else ())
        is_scoped = parts != (spelling,)
        return nodes.Path(self._source.locate(*word), spelling, parts, depth, is_data, is_scoped)
