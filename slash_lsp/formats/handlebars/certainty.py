"""Recognising templates that render in any context, and so need no trial run. Most do."""

from functools import lru_cache

from slash_lsp.base.problems import InputError
from slash_lsp.formats.handlebars import nodes
from slash_lsp.formats.handlebars.helpers import HELPERS, HOOKS, NOT_MODELLED
from slash_lsp.formats.handlebars.parser import parse

# A template within these bounds cannot reach a limit.
_MOST_CHARACTERS = 20_000
_MOST_TAGS = 40


@lru_cache(maxsize=1)
def always_renders(source: str) -> bool:
    """Whether a template has only variables, `arg`, `if` and `unless`. Others may render too."""
    if len(source) > _MOST_CHARACTERS or source.count("{") > 2 * _MOST_TAGS:
        return False
    try:
        return _is_plain_program(parse(source))
    except InputError:
        return False


def _is_plain_program(program: nodes.Program | None) -> bool:
    if not program:
        return True
    return not program.block_parameters and all(map(_is_plain_statement, program.body))


def _is_plain_statement(node: nodes.Statement) -> bool:
    if isinstance(node, (nodes.Text, nodes.Comment)):
        return True
    if isinstance(node, nodes.Partial) or node.is_decorator:
        return False
    if isinstance(node, nodes.Mustache):
        return _is_plain_value(node.call)
    branches = (node.program, node.inverse)
    return _calls(node.call, "if", "unless") and all(map(_is_plain_program, branches))


def _is_plain_value(value: nodes.Expression) -> bool:
    if not isinstance(value, nodes.Call):
        return True
    if value.parameters or value.hash:
        return _calls(value, "arg")
    name = value.path.parts[0] if value.path.parts else ""
    return name not in HELPERS and name not in NOT_MODELLED and name not in HOOKS


def _calls(call: nodes.Call, *helpers: str) -> bool:
    """Whether this calls one of these helpers with one plain parameter."""
    is_helper = call.path.is_simple and call.path.parts[0] in helpers and not call.hash
    return is_helper and len(call.parameters) == 1 and _is_plain_value(call.parameters[0])
