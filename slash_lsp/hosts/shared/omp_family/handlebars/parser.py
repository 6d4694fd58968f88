"""Tokens to a tree. A fault raises InputError with the span of the tag that has it."""

import re
from functools import lru_cache
from typing import NamedTuple

from slash_lsp.base import limits
from slash_lsp.base.problems import InputError, quoted
from slash_lsp.base.text import Span
from slash_lsp.formats import javascript
from slash_lsp.hosts.shared.omp_family.handlebars import nodes
from slash_lsp.hosts.shared.omp_family.handlebars.lexer import Token, tokenize
from slash_lsp.hosts.shared.omp_family.handlebars.runtime import syntax_error, too_deep
from slash_lsp.hosts.shared.omp_family.handlebars.whitespace import control_whitespace

KEYWORDS = {"true": True, "false": False, "null": None, "undefined": javascript.UNDEFINED}
_STARTS_EXPRESSION = frozenset(("name", "at", "string", "number", "keyword", "open_paren"))
_ENDS_PROGRAM = frozenset(("end", "open_end", "else", "open_chain"))
_CLOSERS = {"open_triple": "close_triple", "open_raw": "close_raw"}


class _Tag(NamedTuple):
    span: Span
    head: nodes.Expression
    parameters: tuple[nodes.Expression, ...]
    hash: nodes.Pairs
    block_parameters: tuple[str, ...]
    strip: nodes.Strip

    @property
    def call(self) -> nodes.Form:
        return nodes.Form(self.span, _as_path(self.head), self.parameters, self.hash)


@lru_cache(maxsize=2)
def parse(source: str) -> nodes.Program:
    """Return the tree. It is cached, because a check both renders and surveys a body."""
    program = _Parser(source).template()
    control_whitespace(program, is_root=True)
    return program


class _Parser:
    def __init__(self, source: str) -> None:
        self._source = source
        self._tokens = tokenize(source)
        self._token = next(self._tokens)
        self._following: Token | None = None
        self._tag_start = 0
        self._taken = 0
        self._depth = 0

    def template(self) -> nodes.Program:
        program = self._program()
        if self._token.kind != "end":
            self._tag_start = self._token.span.start
            raise self._fault("belongs to no open block")
        return program

    def _take(self) -> Token:
        self._taken += 1
        if self._taken > limits.TEMPLATE_STEPS:
            raise InputError("limit", limits.TOO_MANY_STEPS, self._tag_span())
        token = self._token
        self._token, self._following = self._following or next(self._tokens), None
        return token

    def _peek(self) -> Token:
        self._following = self._following or next(self._tokens)
        return self._following

    def _expect(self, kind: str) -> Token:
        if self._token.kind == kind:
            return self._take()
        if self._token.kind == "end":
            raise self._fault("is never closed")
        raise self._fault(f"is not a Handlebars tag: {quoted(self._token.text)} cannot stand there")

    def _tag_span(self) -> Span:
        """Return the span of the current tag, up to its `}}` if that is on the same line."""
        line = self._source[self._tag_start : self._tag_start + 400].partition("\n")[0]
        closing = re.search(r"\}{2,4}", line)
        return Span(self._tag_start, self._tag_start + (closing.end() if closing else len(line)))

    def _fault(self, complaint: str, span: Span | None = None) -> InputError:
        span = span or self._tag_span()
        return syntax_error(span.of(self._source), complaint, span)

    def _descend(self) -> None:
        self._depth += 1
        if self._depth > limits.NESTING + 1:
            raise too_deep(self._tag_span())

    def _program(self, block_parameters: tuple[str, ...] = ()) -> nodes.Program:
        self._descend()
        body = []
        while self._token.kind not in _ENDS_PROGRAM:
            body.append(self._statement())
        self._depth -= 1
        return nodes.Program(body, block_parameters)

    def _statement(self) -> nodes.Statement:
        opening = self._token
        match opening.kind:
            case "text":
                return nodes.Verbatim(self._take().text)
            case "comment":
                return nodes.Comment(opening.span, self._lone_strip())
            case "open_block" | "open_inverse":
                return self._block()
            case "open_raw":
                return self._raw_block()
            case "open_partial" | "open_partial_block":
                return self._partial()
        tag = self._tag()
        return nodes.Mustache(tag.span, tag.call, tag.strip, is_decorator="*" in opening.text)

    def _lone_strip(self) -> nodes.Strip:
        token = self._take()
        return _strip(token, token)

    def _tag(self) -> _Tag:
        self._tag_start = self._token.span.start
        opening = self._take()
        if self._token.kind == "open_paren" and not opening.kind.startswith("open_partial"):
            self._expect("name")
        head = self._expression()
        parameters, hash_ = ((), ()) if opening.kind == "open_end" else self._arguments()
        names: list[str] = []
        takes_names = opening.kind in ("open_block", "open_inverse", "open_chain")
        if takes_names and self._token.kind == "open_parameters":
            self._take()
            while not names or self._token.kind == "name":
                names.append(_unbracketed(self._expect("name").text))
            self._expect("close_parameters")
        closing = self._expect(_CLOSERS.get(opening.kind, "close"))
        span = Span(opening.span.start, closing.span.end)
        return _Tag(span, head, parameters, hash_, tuple(names), _strip(opening, closing))

    def _at_hash_pair(self) -> bool:
        return self._token.kind == "name" and self._peek().kind == "equals"

    def _arguments(self) -> tuple[tuple[nodes.Expression, ...], nodes.Pairs]:
        parameters, pairs = [], []
        while self._token.kind in _STARTS_EXPRESSION and not self._at_hash_pair():
            parameters.append(self._expression())
        while self._at_hash_pair():
            key = _unbracketed(self._take().text)
            self._take()
            pairs.append((key, self._expression()))
        return tuple(parameters), tuple(pairs)

    def _expression(self) -> nodes.Expression:
        token = self._token
        span = token.span
        match token.kind:
            case "string":
                mark = self._take().text[0]
                return nodes.Constant(span, token.text[1:-1].replace("\\" + mark, mark))
            case "number":
                # Adding zero turns -0 into 0, as Handlebars' code generator does.
                return nodes.Constant(span, float(self._take().text) + 0.0)
            case "keyword":
                return nodes.Constant(span, KEYWORDS[self._take().text])
            case "open_paren":
                return self._subexpression()
        return self._path()

    def _subexpression(self) -> nodes.Form:
        self._descend()
        start = self._take().span.start
        if self._token.kind == "open_paren":
            self._expect("name")
        path = _as_path(self._expression())
        parameters, hash_ = self._arguments()
        self._depth -= 1
        span = Span(start, self._expect("close_paren").span.end)
        return nodes.Form(span, path, parameters, hash_)

    def _path(self) -> nodes.Path:
        start = self._token.span.start
        is_data = self._token.kind == "at"
        spelling = [self._take().text] if is_data else []
        parts: list[str] = []
        depth = 0
        while True:
            token = self._expect("name")
            spelling.append(_unbracketed(token.text))
            if token.text not in ("..", ".", "this"):
                parts.append(spelling[-1])
            elif parts:
                raise self._fault(f"has `{token.text}` in the middle of a path")
            depth += token.text == ".."
            if self._token.kind != "separator":
                break
            spelling.append(self._take().text)
        span = Span(start, token.span.end)
        return _path(span, "".join(spelling), tuple(parts), depth, is_data=is_data)

    def _block(self) -> nodes.Block:
        opening = self._token
        tag = self._tag()
        is_inverted, is_decorator = opening.kind == "open_inverse", "*" in opening.text
        program = self._program(tag.block_parameters)
        inverse, else_strip = self._else_branch(may_chain=not is_inverted)
        if inverse and is_decorator:
            raise self._fault("is a decorator, which cannot have an `else`", tag.span)
        close_strip = self._closing_tag(tag)
        _close_chain(inverse, close_strip)
        first, second = (inverse, program) if is_inverted else (program, inverse)
        strips = (tag.strip, else_strip, close_strip)
        return nodes.Block(tag.span, tag.call, first, second, *strips, is_decorator)

    def _else_branch(self, *, may_chain: bool) -> tuple[nodes.Program | None, nodes.Strip]:
        if self._token.kind == "else":
            strip = self._lone_strip()
            return self._program(), strip
        if self._token.kind != "open_chain" or not may_chain:
            return None, nodes.Strip()
        self._descend()
        tag = self._tag()
        program = self._program(tag.block_parameters)
        inverse, else_strip = self._else_branch(may_chain=True)
        self._depth -= 1
        # A quirk: from the second link on, a chained block's own marks act as its closing ones.
        _close_chain(inverse, else_strip)
        block = nodes.Block(tag.span, tag.call, program, inverse, tag.strip, else_strip)
        return nodes.Program([block], is_chained=True), tag.strip

    def _closing_tag(self, opened: _Tag) -> nodes.Strip:
        if self._token.kind == "end":
            raise self._fault("opens a block that is never closed", opened.span)
        if self._token.kind != "open_end":
            self._tag_start = self._token.span.start
            raise self._fault("cannot follow this block's `else`")
        closing = self._tag()
        self._check_match(opened, _spelling(closing.head), closing.span)
        return closing.strip

    def _check_match(self, opened: _Tag, name: object, span: Span) -> None:
        if not javascript.strictly_equal(_spelling(opened.head), name):
            raise self._fault(f"does not close {quoted(opened.span.of(self._source))}", span)

    def _raw_block(self) -> nodes.Block:
        tag = self._tag()
        body: list[nodes.Statement] = []
        while self._token.kind == "text":
            body.append(nodes.Verbatim(self._take().text))
        closing = self._expect("end_raw")
        self._check_match(tag, closing.text, closing.span)
        return nodes.Block(tag.span, tag.call, nodes.Program(body), None)

    def _partial(self) -> nodes.Partial:
        is_block = self._token.kind == "open_partial_block"
        tag = self._tag()
        if len(tag.parameters) > 1:
            raise self._fault("gives a partial more than one context", tag.span)
        name = tag.head if isinstance(tag.head, nodes.Form) else _as_path(tag.head).spelling
        partial = nodes.Partial(tag.span, name, tag.parameters, tag.hash, tag.strip)
        if is_block:
            return partial._replace(program=self._program(), close_strip=self._closing_tag(tag))
        return partial


def _close_chain(inverse: nodes.Program | None, strip: nodes.Strip) -> None:
    if inverse and inverse.is_chained and isinstance(block := inverse.body[0], nodes.Block):
        inverse.body[0] = block._replace(close_strip=strip)


def _strip(opening: Token, closing: Token) -> nodes.Strip:
    return nodes.Strip(opening.text[2:3] == "~", closing.text[-3:-2] == "~")


def _unbracketed(name: str) -> str:
    if not name.startswith("["):
        return name
    name = re.sub(r"\\([\\\]])", r"\1", name)
    return name if re.search("[\n\r\u2028\u2029]", name) else name[1:-1]


def _path(
    span: Span, spelling: str, parts: tuple[str, ...], depth: int = 0, *, is_data: bool = False
) -> nodes.Path:
    is_scoped = bool(re.search(r"(?a)^\.|this\b", spelling))
    return nodes.Path(span, spelling, parts, depth, is_data, is_scoped)


def _spelling(head: nodes.Expression) -> object:
    if isinstance(head, nodes.Form):
        return javascript.UNDEFINED
    return head.spelling if isinstance(head, nodes.Path) else head.value


def _as_path(head: nodes.Expression) -> nodes.Path:
    """Convert a call's head to a path. There, a literal such as `"args"` or `12` is a name."""
    if isinstance(head, nodes.Path):
        return head
    name = javascript.to_string(_spelling(head))
    return _path(head.span, name, (name,))
