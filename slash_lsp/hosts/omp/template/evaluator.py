"""Renders a tree as omp's engine does. Every piece is text, and every block is a `../` level."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from slash_lsp.base import limits
from slash_lsp.base.problems import InputError, quoted
from slash_lsp.base.text import Span
from slash_lsp.formats import javascript as js
from slash_lsp.hosts.omp.template.helpers import HELPERS, INTERNAL
from slash_lsp.hosts.shared.omp_family.handlebars import nodes
from slash_lsp.hosts.shared.omp_family.handlebars.budget import Budget
from slash_lsp.hosts.shared.omp_family.handlebars.runtime import (
    Frame,
    HelperError,
    Options,
    Renderer,
)


class _Scope(NamedTuple):
    context: object
    data: Frame
    parents: tuple[tuple[object, Frame], ...] = ()
    """The enclosing contexts and `@` variables, innermost first."""

    def child(self, context: object, **data: object) -> "_Scope":
        return _Scope(context, self.data | data, ((self.context, self.data), *self.parents))


def render(program: nodes.Program, context: dict[str, object]) -> str:
    try:
        return _Evaluator().program(program, _Scope(context, {"root": context}))
    except RecursionError:
        raise InputError("limit", f"The template nests deeper than {limits.NESTING}.") from None


class _Evaluator:
    def __init__(self) -> None:
        self._budget = Budget()

    def program(self, program: nodes.Program | None, scope: _Scope) -> str:
        self._budget.spend()
        body = program.body if program else ()
        return js.join(self._text(node, scope) for node in body)

    def _text(self, node: nodes.Statement, scope: _Scope) -> str:
        value: object = None
        if isinstance(node, nodes.Text):
            value = node.value
        elif isinstance(node, nodes.Mustache):
            value = self._call(node.call, scope)
        elif isinstance(node, nodes.Block):
            value = self._block(node, scope)
        elif isinstance(node, nodes.Partial):
            raise _fault(str(node.name), "is not a partial", node.span)
        text = "" if js.is_nullish(value) else js.to_string(value)
        self._budget.spend(text)
        return text

    def _value(self, expression: nodes.Expression, scope: _Scope) -> object:
        if isinstance(expression, nodes.Constant):
            value = expression.value
        elif isinstance(expression, nodes.Path):
            value = _resolve(expression, scope)
        else:
            value = self._call(expression, scope)
        self._budget.spend(value)
        return value

    def _arguments(self, call: nodes.Call, scope: _Scope) -> tuple[list[object], Frame]:
        values = [self._value(parameter, scope) for parameter in call.parameters]
        return values, {key: self._value(value, scope) for key, value in call.hash}

    def _call(self, call: nodes.Call, scope: _Scope, block: nodes.Block | None = None) -> object:
        name = call.path.spelling
        values, hash_ = self._arguments(call, scope)
        if name in HELPERS:
            # Outside a block, a helper's two parts are empty, and not missing as in Handlebars.
            first, second = (block.program, block.inverse) if block else (None, None)
            parts = (self._bind(first, scope), self._bind(second, scope))
            try:
                options = Options(name, hash_, scope.data, parts)
                return HELPERS[name](scope.context, [*values, options])
            except HelperError as error:
                raise _fault(name, str(error), call.span) from None
        if name in INTERNAL:
            complaint = "is a helper internal to omp, whose output slash-lsp cannot know"
            raise InputError("not-modelled", f"{quoted(name)} {complaint}.", call.span)
        if name == "lookup" and len(values) >= 2:
            return _property(values[0], js.to_string(values[1]))
        if values or hash_:
            raise _fault(name, "is not a helper", call.span)
        return self._value(call.path, scope)

    def _bind(self, program: nodes.Program | None, scope: _Scope) -> Renderer:
        def run(
            context: object, data: Frame | None = None, values: Sequence[object] | None = None
        ) -> object:
            return self.program(program, scope.child(context))

        return run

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
            inside = list(_iterations(value, scope))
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


def _fault(name: str, complaint: str, span: Span) -> InputError:
    return InputError("template-syntax", f"{quoted(name)} {complaint}.", span)


def _holds(value: object) -> bool:
    return js.is_truthy(value) and value != []


def _iterations(collection: object, scope: _Scope) -> Iterator[_Scope]:
    keys = js.own_keys(collection) if isinstance(collection, (list, dict)) else []
    for index, key in enumerate(keys):
        yield scope.child(
            js.own_property(collection, key),
            index=float(index),
            key=float(index) if isinstance(collection, list) else key,
            first=not index,
            last=index == len(keys) - 1,
        )


def _property(owner: object, key: str) -> object:
    """Return an own property. Text has a length, but no characters to index."""
    is_character = isinstance(owner, str) and key != "length"
    return js.UNDEFINED if is_character else js.own_property(owner, key)


def _resolve(path: nodes.Path, scope: _Scope) -> object:
    # Too many `../` stop at the root.
    context, data = ((scope.context, scope.data), *scope.parents[: path.depth])[-1]
    value = data if path.is_data else context
    for part in path.parts:
        if (value := _property(value, part)) is js.UNDEFINED:
            break
    return value
