"""A template to a tree. A fault raises InputError with the span of the tag that has it."""

import re
from functools import lru_cache
from typing import NamedTuple

from slash_lsp.base import limits
from slash_lsp.base.problems import InputError, quoted
from slash_lsp.base.text import Span
from slash_lsp.formats.javascript import WHITESPACE, trim
from slash_lsp.hosts.omp.template.expressions import STRING, Expressions
from slash_lsp.hosts.omp.template.standalone import without_standalone_lines
from slash_lsp.hosts.shared.omp_family.handlebars import nodes
from slash_lsp.hosts.shared.omp_family.handlebars.runtime import syntax_error, too_deep

_TAG_MARKS = {braces: re.compile(rf"{STRING}|[()]|\}}{{{braces}}}") for braces in (2, 3)}


class _OpenBlock(NamedTuple):
    block: nodes.Block
    otherwise: nodes.Program
    """Where its `else` part goes."""
    outside: nodes.Program
    has_chain: bool = False


@lru_cache(maxsize=2)
def parse(source: str) -> nodes.Program:
    return _Parser(source).template()


class _Parser:
    def __init__(self, original: str) -> None:
        self._original = original
        self._source = without_standalone_lines(original)
        self._expressions = Expressions(self._source)
        self._open: list[_OpenBlock] = []
        self._program = nodes.Program([])

    def template(self) -> nodes.Program:
        text, position = self._source.text, 0
        while (start := text.find("{{", position)) >= 0:
            self._expressions.budget.spend()
            self._program.body.append(nodes.Verbatim(text[position:start]))
            if text.startswith("{{!--", start):
                if (end := text.find("--}}", start + 6)) < 0:
                    raise self._unclosed(start)
                position = end + 4
                continue
            braces = 3 if text.startswith("{{{", start) else 2
            end = self._tag_end(start, braces)
            position = end + braces
            content = text[start + braces : end].lstrip(WHITESPACE)
            self._tag(Span(end - len(content), end), self._source.locate(start, position))
        if self._open:
            last = self._open[-1]
            hint = ": a block that `else` opens needs a closing tag of its own" * last.has_chain
            raise self._fault(last.block.span, f"opens a block that is never closed{hint}")
        self._program.body.append(nodes.Verbatim(text[position:]))
        return self._program

    def _tag_end(self, start: int, braces: int) -> int:
        """Find the closing braces, outside quotes and parentheses, even in a comment."""
        depth = 0
        for mark in _TAG_MARKS[braces].finditer(self._source.text, start + braces):
            self._expressions.budget.spend()
            depth += (mark[0] == "(") - (mark[0] == ")")
            if mark[0][0] == "}" and not depth:
                return mark.start()
        raise self._unclosed(start)

    def _tag(self, inside: Span, span: Span) -> None:
        def call(skipped: int) -> nodes.Form:
            return self._expressions.call(Span(inside.start + skipped, inside.end), span)

        content = trim(inside.of(self._source.text))
        if not content or content[0] == "!":
            return
        if content == "else" or content.startswith("else "):
            if not self._open:
                raise self._fault(span, "belongs to no open block")
            self._program = self._open[-1].otherwise
            if content != "else":
                self._open[-1] = self._open[-1]._replace(has_chain=True)
                self._open_block(call(len("else ")))
        elif content[0] in "#^":
            self._open_block(call(1), is_inverted=content[0] == "^")
        elif content[0] == "/":
            self._close_block(trim(content[1:]), span)
        elif content[0] == ">":
            name = call(1).path.spelling
            self._program.body.append(nodes.Partial(span, name, (), (), nodes.Strip()))
        else:
            self._program.body.append(nodes.Mustache(span, call(content[0] == "&"), nodes.Strip()))

    def _open_block(self, call: nodes.Form, *, is_inverted: bool = False) -> None:
        if len(self._open) >= limits.NESTING:
            raise too_deep(call.span)
        first, second = nodes.Program([]), nodes.Program([])
        program, inverse = (second, first) if is_inverted else (first, second)
        block = nodes.Block(call.span, call, program, inverse)
        self._program.body.append(block)
        self._open.append(_OpenBlock(block, second, self._program))
        self._program = first

    def _close_block(self, name: str, span: Span) -> None:
        if not self._open:
            raise self._fault(span, "belongs to no open block")
        closed = self._open.pop()
        block, self._program = closed.block, closed.outside
        if block.call.path.spelling != name:
            raise self._fault(span, f"does not close {quoted(block.span.of(self._original))}")

    def _unclosed(self, start: int) -> InputError:
        line = self._source.text[start : start + 400].partition("\n")[0]
        tag, braces, _ = line.partition("}}")
        cause = ": a quote, parenthesis or third brace is left open" if braces else ""
        span = self._source.locate(start, start + len(tag + braces))
        return self._fault(span, f"is never closed{cause}")

    def _fault(self, span: Span, complaint: str) -> InputError:
        return syntax_error(span.of(self._original), complaint, span)
