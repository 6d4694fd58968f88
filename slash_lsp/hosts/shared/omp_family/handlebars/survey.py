"""What a template refers to, in every branch, found without rendering it."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from slash_lsp.base.text import Span
from slash_lsp.hosts.shared.omp_family.handlebars import nodes
from slash_lsp.hosts.shared.omp_family.handlebars.helpers import HELPERS, NOT_MODELLED

ROOT_NAMES = ("args", "arguments", "ARGUMENTS")
_DATA_NAMES = ("index", "key", "first", "last", "root", "partial-block")
_SWITCHES_CONTEXT = ("each", "with", "list", "table")
_TESTS = ("if", "unless", "ifAny", "ifAll", "when", "has", "default", "not")
_Tag = nodes.Mustache | nodes.Block | nodes.Partial
Role = Literal["helper", "unknown-helper", "arguments", "local", "out-of-scope", "undefined"]


class Use(NamedTuple):
    role: Role
    path: nodes.Path
    tag: Span
    call: nodes.Form | None
    """The call that the path is the head of, if any."""
    is_conditional: bool
    """Whether it is tested, or lies in a block that may be skipped."""
    statement: nodes.Statement


class _Surroundings(NamedTuple):
    is_root: bool | None = True
    """Whether the context is the root; None inside a partial or `with`, where that is unknown."""
    names: frozenset[str] = frozenset()
    is_conditional: bool = False


def survey(program: nodes.Program) -> Iterator[Use]:
    return _program(program, _Surroundings())


def _program(program: nodes.Program | None, context: _Surroundings) -> Iterator[Use]:
    if not program:
        return
    context = context._replace(names=context.names.union(program.block_parameters))
    for node in program.body:
        if isinstance(node, nodes.Partial):
            for expression in (*node.parameters, *(value for _, value in node.hash)):
                yield from _expression(expression, node, context)
            yield from _program(node.program, context._replace(is_root=None))
        elif isinstance(node, nodes.Block) and node.is_decorator:
            inside = _Surroundings(None, context.names, is_conditional=True)
            yield from _program(node.program, inside)
        elif isinstance(node, (nodes.Mustache, nodes.Block)) and not node.is_decorator:
            yield from _expression(node.call, node, context)
            if isinstance(node, nodes.Block):
                yield from _branches(node, context)


def _branches(block: nodes.Block, context: _Surroundings) -> Iterator[Use]:
    name = block.call.path.spelling
    may_skip = name not in ("codeblock", "xml")
    inside = context._replace(is_conditional=context.is_conditional or may_skip)
    first = block.call.parameters[0] if block.call.parameters else block.call.path
    is_root = context.is_root
    if name in _SWITCHES_CONTEXT or name not in HELPERS:
        is_over_words = isinstance(first, nodes.Path) and first.parts[-1:] == ("args",)
        is_root = False if is_over_words and name != "with" else None
    if not (name == "if" and isinstance(first, nodes.Constant) and first.value is False):
        yield from _program(block.program, inside._replace(is_root=is_root))
    yield from _program(block.inverse, inside)


def _expression(expression: nodes.Expression, tag: _Tag, context: _Surroundings) -> Iterator[Use]:
    if isinstance(expression, nodes.Constant):
        return
    call = expression if isinstance(expression, nodes.Form) else None
    path = expression.path if isinstance(expression, nodes.Form) else expression
    yield Use(_role(path, call, context), path, tag.span, call, context.is_conditional, tag)
    if call:
        inner = context._replace(is_conditional=context.is_conditional or path.spelling in _TESTS)
        for item in (*call.parameters, *(value for _, value in call.hash)):
            yield from _expression(item, tag, inner)


def _role(path: nodes.Path, call: nodes.Form | None, context: _Surroundings) -> Role:
    head = path.parts[0] if path.parts else None
    if head in context.names:
        return "local"
    if call and path.is_simple and head in HELPERS:
        return "out-of-scope" if head == "arg" and context.is_root is False else "helper"
    if call and (call.parameters or (path.is_simple and head in NOT_MODELLED)):
        return "unknown-helper"
    if path.is_data:
        is_arguments = head == "root" and any(name in ROOT_NAMES for name in path.parts[1:2])
        return "arguments" if is_arguments else "local" if head in _DATA_NAMES else "undefined"
    if head in ROOT_NAMES:
        return "out-of-scope" if context.is_root is False and not path.depth else "arguments"
    if head is None:
        return "undefined" if context.is_root and call else "local"
    is_of_a_word = context.is_root is False and (head == "length" or head.isdigit())
    return "local" if is_of_a_word or context.is_root is None else "undefined"
