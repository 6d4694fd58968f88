"""How omp fills in a body: one pass for the `$` placeholders, then its own take on Handlebars."""

import re
from collections.abc import Iterator

from slash_lsp.formats import javascript
from slash_lsp.hosts.omp.folders import AGENT
from slash_lsp.hosts.omp.template.evaluator import HELPERS, INTERNAL, render
from slash_lsp.hosts.omp.template.parser import parse
from slash_lsp.hosts.shared.omp_family.arguments import DOLLAR_PLACEHOLDER, dollar_bounds
from slash_lsp.hosts.shared.omp_family.handlebars import nodes
from slash_lsp.hosts.shared.omp_family.handlebars.survey import Role, Use, survey
from slash_lsp.hosts.shared.omp_family.template import Engine

_BLOCKS_ONLY = ("if", "unless", "each", "with")
# A backslash escapes nothing here, but a helper can return the braces.
_ESCAPE = ('{{default "', '"}}')


def _fill(body: str, words: list[str]) -> str:
    def taken(match: re.Match[str]) -> str:
        return " ".join(words[slice(*dollar_bounds(match))])

    return javascript.substitute(DOLLAR_PLACEHOLDER, taken, body) if "$" in body else body


def _survey(program: nodes.Program) -> Iterator[Use]:
    return (use._replace(role=_role(use)) for use in survey(program))


def _role(use: Use) -> Role:
    """Return what a name is to omp's engine, which takes some otherwise than Handlebars does."""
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


ENGINE = Engine(AGENT, _ESCAPE, _fill, parse, render, _survey, INTERNAL, missing_helpers=("log",))
