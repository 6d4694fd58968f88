"""Renders a tree as omp's engine does. Every piece is text, and every block is a `../` level."""

from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

from slash_lsp.formats import javascript as js
from slash_lsp.hosts.shared.omp_family.handlebars import helpers, nodes, runtime
from slash_lsp.hosts.shared.omp_family.handlebars.runtime import (
    Frame,
    Options,
    Renderer,
    syntax_error,
)

INTERNAL = frozenset(("jtdToTypeScript", "renderYieldSchema"))


def _join(this: object, values: Sequence[object]) -> object:
    """Join as xcsh does, but with `\\n` and `\\t` in the separator read as escapes."""
    unescaped = [helpers.unescaped(item) if isinstance(item, str) else item for item in values]
    return helpers.HELPERS["join"].run(this, unescaped)


HELPERS: dict[str, runtime.Helper] = {
    **{name: entry.run for name, entry in helpers.HELPERS.items() if name not in helpers.BUILT_IN},
    "join": _join,
}
"""omp's helpers. `if`, `unless`, `each`, `with` and `lookup` are part of the evaluator."""


class _Scope(NamedTuple):
    context: object
    data: Frame
    parents: tuple[tuple[object, Frame], ...] = ()
    """The enclosing contexts and `@` variables, innermost first."""

    def child(self, context: object, **data: object) -> "_Scope":
        return _Scope(context, self.data | data, ((self.context, self.data), *self.parents))


def render(program: nodes.Program, context: dict[str, object]) -> str:
    return _Evaluator().program(program, _Scope(context, {"root": context}))


class _Evaluator:
    def __init__(self) -> None:
        self._budget = runtime.Budget()

    def program(self, program: nodes.Program | None, scope: _Scope) -> str:
        self._budget.spend()
        body = program.body if program else ()
        return js.join(self._text(node, scope) for node in body)

    def _text(self, node: nodes.Statement, scope: _Scope) -> str:
        value: object = None
        if isinstance(node, nodes.Verbatim):
            value = node.value
        elif isinstance(node, nodes.Mustache):
            value = self._call(node.call, scope)
        elif isinstance(node, nodes.Block):
            value = self._block(node, scope)
        elif isinstance(node, nodes.Partial):
            raise syntax_error(str(node.name), "is not a partial", node.span)
        text = "" if js.is_nullish(value) else js.to_string(value)
        self._budget.spend(text)
        return text

    def _value(self, expression: nodes.Expression, scope: _Scope) -> object:
        if isinstance(expression, nodes.Constant):
            return self._budget.spend(expression.value)
        if isinstance(expression, nodes.Path):
            return self._budget.spend(self._resolve(expression, scope))
        return self._budget.spend(self._call(expression, scope))

    def _resolve(self, path: nodes.Path, scope: _Scope) -> object:
        # Too many `../` stop at the root.
        context, data = ((scope.context, scope.data), *scope.parents[: path.depth])[-1]
        return reduce(_property, path.parts, data if path.is_data else context)

    def _arguments(self, call: nodes.Form, scope: _Scope) -> tuple[list[object], Frame]:
        values = [self._value(parameter, scope) for parameter in call.parameters]
        return values, {key: self._value(value, scope) for key, value in call.hash}

    def _call(self, call: nodes.Form, scope: _Scope, block: nodes.Block | None = None) -> object:
        name = call.path.spelling
        values, hash_ = self._arguments(call, scope)
        if name in HELPERS:
            # Outside a block, a helper's two parts are empty, and not missing as in Handlebars.
            first, second = (block.program, block.inverse) if block else (None, None)
            parts = (self._bind(first, scope), self._bind(second, scope))
            try:
                options = Options(name, hash_, scope.data, parts)
                return HELPERS[name](scope.context, [*values, options])
            except runtime.HelperError as error:
                raise syntax_error(name, str(error), call.span) from None
        if name in INTERNAL:
            raise runtime.not_modelled("omp", name, call.span)
        if name == "lookup" and len(values) >= 2:
            return _property(values[0], js.to_string(values[1]))
        if values or hash_:
            raise syntax_error(name, "is not a helper", call.span)
        return self._value(call.path, scope)

    def _bind(self, program: nodes.Program | None, scope: _Scope) -> Renderer:
        return lambda context, *_: self.program(program, scope.child(context))

    def _block(self, block: nodes.Block, scope: _Scope) -> object:
        path, name = block.call.path, block.call.path.spelling
        if name in HELPERS or name in INTERNAL:
            return self._call(block.call, scope, block)
        values, hash_ = self._arguments(block.call, scope)
        value = values[0] if values else js.UNDEFINED
        if name in ("if", "unless"):
            is_zero = hash_.get("includeZero") is True and js.strictly_equal(value, 0.0)
            is_taken = (is_zero or _holds(value)) == (name == "if")
            return self.program(block.program if is_taken else block.inverse, scope)
        if name == "each":
            inside = [scope.child(item, **data) for item, data in helpers.iterations(value)]
        elif name == "with":
            inside = [scope.child(value)] if _holds(value) else []
        elif isinstance(value := self._value(path, scope), list):
            text = js.join(self.program(block.program, scope.child(item)) for item in value)
            return text or self.program(block.inverse, scope)
        else:
            inside = [] if value is False or js.is_nullish(value) else [scope.child(value)]
        if not inside:
            return self.program(block.inverse, scope)
        return js.join(self.program(block.program, each) for each in inside)


def _holds(value: object) -> bool:
    return js.is_truthy(value) and value != []


def _property(owner: object, key: str) -> object:
    """Return an own property. Text has a length, but no characters to index."""
    is_character = isinstance(owner, str) and key != "length"
    return js.UNDEFINED if is_character else js.own_property(owner, key)
