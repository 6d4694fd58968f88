"""What a template refers to, where omp's engine takes a name otherwise than Handlebars does."""

from collections.abc import Iterator

from slash_lsp.hosts.omp.template.helpers import HELPERS, INTERNAL
from slash_lsp.hosts.shared.omp_family.handlebars import nodes
from slash_lsp.hosts.shared.omp_family.handlebars.survey import Role, Use, survey

_BLOCKS_ONLY = ("if", "unless", "each", "with")


def uses(program: nodes.Program) -> Iterator[Use]:
    return (use._replace(role=_role(use)) for use in survey(program))


def _role(use: Use) -> Role:
    call, name = use.call, use.path.spelling
    if not call or name in HELPERS:
        return use.role
    is_block = isinstance(use.statement, nodes.Block) and call is use.statement.call
    is_built_in = name in _BLOCKS_ONLY if is_block else name == "lookup" and call.parameters[1:]
    if is_built_in:
        return use.role
    if name in INTERNAL or (not is_block and (call.parameters or call.hash)):
        return "unknown-helper"
    # A block whose name is no helper ignores its parameters, and tests that name.
    return "undefined" if use.role in ("helper", "unknown-helper") else use.role
