"""Whitespace control: `~` marks, and tags that stand alone on a line and take it with them."""

import re

from slash_lsp.formats.javascript import WHITESPACE
from slash_lsp.hosts.shared.omp_family.handlebars import nodes
from slash_lsp.hosts.shared.omp_family.handlebars.nodes import Block, Partial, Program, Verbatim

_REST_OF_LINE = re.compile(r"[ \t]*\r?\n?")


def control_whitespace(program: Program, *, is_root: bool = False) -> None:
    body = program.body
    for index, node in enumerate(body):
        if isinstance(node, Verbatim):
            continue
        before, after = _text_at(body, index - 1), _text_at(body, index + 1)
        # The template's own two ends count as line breaks.
        from_start, from_end = (index, len(body) - 1 - index) if is_root else (None, None)
        starts_line = from_start == 0 or _ends_blank(before, opens_template=from_start == 1)
        ends_line = from_end == 0 or _starts_blank(after, closes_template=from_end == 1)
        if isinstance(node, nodes.Mustache):
            _apply_marks(node.strip, before, after)
        elif isinstance(node, nodes.Comment) or (isinstance(node, Partial) and not node.program):
            _apply_marks(node.strip, before, after)
            if starts_line and ends_line:
                _drop_line_end(after)
                if (indent := _drop_indent(before)) and isinstance(node, Partial):
                    body[index] = node._replace(indent=indent)
        else:
            first, second = _control_inside(node)
            _apply_marks(nodes.Strip(node.strip.before, node.close_strip.after), before, after)
            if starts_line and _starts_blank(_text_at(first.body, 0)):
                _drop_line_end(_text_at(first.body, 0))
                _drop_indent(before)
            if ends_line and _ends_blank(_last_text(_unchained(second or first))):
                _drop_line_end(after)
                _drop_indent(_last_text(second or first))


def _control_inside(node: Block | Partial) -> tuple[Program, Program | None]:
    candidates = (node.program, node.inverse if isinstance(node, Block) else None)
    first, *others = (program for program in candidates if program)
    for program in (first, *others):
        control_whitespace(program)
    second = others[0] if others else None
    _apply_marks(node.strip, None, _text_at(first.body, 0))
    _apply_marks(node.close_strip, _last_text(_unchained(second) if second else first), None)
    if second and isinstance(node, Block):
        before_else, after_else = _last_text(first), _text_at(_unchained(second).body, 0)
        _apply_marks(node.else_strip, before_else, after_else)
        if _ends_blank(before_else) and _starts_blank(after_else):
            _drop_indent(before_else)
            _drop_line_end(after_else)
    return first, second


def _unchained(program: Program) -> Program:
    if program.is_chained and isinstance(block := program.body[0], Block) and block.program:
        return block.program
    return program


def _text_at(body: list[nodes.Statement], index: int) -> Verbatim | None:
    node = body[index] if 0 <= index < len(body) else None
    return node if isinstance(node, Verbatim) else None


def _last_text(program: Program) -> Verbatim | None:
    return _text_at(program.body, len(program.body) - 1)


def _ends_blank(text: Verbatim | None, *, opens_template: bool = False) -> bool:
    if not text:
        return False
    content = len(text.original.rstrip(WHITESPACE))
    return "\n" in text.original[content:] or (opens_template and not content)


def _starts_blank(text: Verbatim | None, *, closes_template: bool = False) -> bool:
    if not text:
        return False
    content = text.original.lstrip(WHITESPACE)
    return "\n" in text.original.removesuffix(content) or (closes_template and not content)


def _apply_marks(strip: nodes.Strip, before: Verbatim | None, after: Verbatim | None) -> None:
    if strip.after and after:
        after.value = after.value.lstrip(WHITESPACE)
    if strip.before and before:
        before.value = before.value.rstrip(WHITESPACE)


def _drop_line_end(text: Verbatim | None) -> None:
    """Remove the blank rest of a text's first line, at most once however many tags ask."""
    if text and not text.lost_line_end and (rest := _REST_OF_LINE.match(text.value)):
        text.value = text.value[rest.end() :]
        text.lost_line_end = rest.end() > 0


def _drop_indent(text: Verbatim | None) -> str:
    if not text or not text.value.endswith((" ", "\t")):
        return ""
    text.value = text.value.rstrip(" \t")
    return text.original[len(text.original.rstrip(" \t")) :]
