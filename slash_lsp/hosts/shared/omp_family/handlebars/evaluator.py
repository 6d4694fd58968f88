"""Renders a syntax tree by walking it, keeping the quirks of Handlebars' compiled code."""

from collections.abc import Sequence
from typing import NamedTuple

from slash_lsp.base import limits
from slash_lsp.formats import javascript as js
from slash_lsp.hosts.shared.omp_family.handlebars import helpers, nodes, runtime
from slash_lsp.hosts.shared.omp_family.handlebars.runtime import (
    Frame,
    Options,
    Renderer,
    syntax_error,
)

_NULL_CONTEXT: dict[str, object] = {}
_NOTHING = object()


class _Scope(NamedTuple):
    context: object
    data: Frame
    parents: tuple[object, ...]
    """What `.`, `..` and so on refer to."""
    bindings: tuple[tuple[tuple[str, ...], Sequence[object] | None], ...]
    """Block parameters' names and values, innermost first."""

    @property
    def this(self) -> object:
        return _NULL_CONTEXT if js.is_nullish(self.context) else self.context

    def binds(self, name: str) -> bool:
        return any(name in names for names, _ in self.bindings)


def render(program: nodes.Program, context: dict[str, object]) -> str:
    rendered = _Evaluator().bind(program, _Scope(context, {"root": context}, (), ()))(context)
    # Indexing a string can split a surrogate pair, and the halves can meet again.
    text = js.to_string(rendered)
    return text if text.isascii() else js.from_code_units(js.code_units(text))


class _Evaluator:
    def __init__(self) -> None:
        self._budget = runtime.Budget()
        self._depth = 0
        self._partials: dict[str, Renderer] = {}

    def bind(self, program: nodes.Program | None, outer: _Scope) -> Renderer:
        if program is None:
            return lambda *_: ""
        inline = self._inline_partials(program, outer)

        def run(
            context: object, data: Frame | None = None, values: Sequence[object] | None = None
        ) -> object:
            parents = outer.parents
            nearest = parents[0] if parents else js.UNDEFINED
            self._budget.spend(nearest if context is not nearest else None)
            stands_in = context is _NULL_CONTEXT and nearest is None
            if not stands_in and not js.loosely_equal(context, nearest):
                parents = (context, *parents)
            bindings = ((program.block_parameters, values), *outer.bindings)
            if self._depth > limits.NESTING:
                raise runtime.too_deep()
            visible = self._partials
            self._partials = visible | inline if inline else visible
            self._depth += 1
            result = self._program(program, _Scope(context, data or outer.data, parents, bindings))
            self._depth -= 1
            self._partials = visible
            return result

        return run

    def _inline_partials(self, program: nodes.Program, outer: _Scope) -> dict[str, Renderer]:
        """Collect a block's inline partials. They are defined even if the block is not rendered."""
        self._budget.charge(len(program.body) // 8)
        partials = {}
        for node in program.body:
            if isinstance(node, (nodes.Mustache, nodes.Block)) and node.is_decorator:
                if node.call.path.spelling != "inline":
                    raise syntax_error(node.call.path.spelling, "is not a decorator", node.span)
                scope = outer._replace(context=outer.parents[0] if outer.parents else js.UNDEFINED)
                names = [self._value(parameter, scope) for parameter in node.call.parameters]
                if isinstance(node, nodes.Block):
                    name = js.to_string(names[0] if names else js.UNDEFINED)
                    partials[name] = self.bind(node.program, outer)
        return partials

    def _program(self, program: nodes.Program, scope: _Scope) -> object:
        """Render a program, joining pieces with JavaScript's `+`, so adjacent numbers add up.

        A block with no parameters compiles to a statement, which splits the sum into runs.
        """
        total: list[object] = []
        run: list[object] = []
        size = 0
        for node in program.body:
            piece = self._statement(node, scope)
            if piece is _NOTHING:
                continue
            self._budget.spend(piece)
            js.check_output_size(size := size + (len(piece) if isinstance(piece, str) else 0))
            if len(program.body) > 1 and isinstance(node, nodes.Block) and _is_open(node, scope):
                if run or not total:
                    total.append(_sum(run))
                run = []
                if not js.is_nullish(piece):
                    total.append(piece)
            else:
                run.append("" if js.is_nullish(piece) else piece)
        return _sum(total + run)

    def _statement(self, node: nodes.Statement, scope: _Scope) -> object:
        if isinstance(node, nodes.Verbatim):
            return node.value or _NOTHING
        if isinstance(node, nodes.Partial):
            return self._partial(node, scope)
        if isinstance(node, nodes.Comment) or node.is_decorator:
            self._budget.spend()
            return _NOTHING
        if isinstance(node, nodes.Mustache):
            return self._call(node.call, scope)
        blocks = (self.bind(node.program, scope), self.bind(node.inverse, scope))
        return self._call(node.call, scope, blocks)

    def _value(self, expression: nodes.Expression, scope: _Scope) -> object:
        if isinstance(expression, nodes.Constant):
            return self._budget.spend(expression.value)
        if isinstance(expression, nodes.Path):
            return self._budget.spend(self._resolve(expression, scope))
        return self._budget.spend(self._call(expression, scope))

    def _hash(self, pairs: nodes.Pairs, scope: _Scope) -> Frame:
        # Handlebars assigns from the right, so the first of a repeated key wins.
        return {key: self._value(value, scope) for key, value in reversed(pairs)}

    def _call(
        self,
        call: nodes.Form,
        scope: _Scope,
        blocks: tuple[Renderer, Renderer] | None = None,
    ) -> object:
        path = call.path
        name = path.parts[0] if path.parts else ""
        is_bound = path.is_simple and scope.binds(name)
        has_arguments = not is_bound and bool(call.parameters or call.hash)
        is_built_in = has_arguments and name in helpers.BUILT_IN
        may_be_helper = not is_bound and (path.is_simple or is_built_in)
        values = [self._value(item, scope) for item in call.parameters if has_arguments]
        hash_ = self._hash(call.hash if has_arguments else (), scope)
        options = Options(name, hash_, scope.data, blocks)
        if may_be_helper and name in helpers.HELPERS:
            self._budget.charge(2)
            try:
                return helpers.HELPERS[name].run(scope.this, [*values, options])
            except runtime.HelperError as error:
                raise syntax_error(name, str(error), call.span) from None
        if may_be_helper and name in helpers.NOT_MODELLED:
            raise runtime.not_modelled("xcsh", name, call.span)
        value = self._resolve(path, scope, stop_at_falsy=has_arguments)
        is_hook = name in helpers.HOOKS and not is_bound
        if values or (has_arguments and js.is_truthy(value)) or (is_hook and may_be_helper):
            raise syntax_error(path.spelling, "is not a helper", call.span)
        if has_arguments or (may_be_helper and value is None):
            value = js.UNDEFINED
        return _section(value, scope, options) if blocks and not has_arguments else value

    def _resolve(self, path: nodes.Path, scope: _Scope, *, stop_at_falsy: bool = False) -> object:
        parts = path.parts
        value: object = scope.context
        if parts and not path.depth and not path.is_scoped and scope.binds(parts[0]):
            names, values = next(binding for binding in scope.bindings if parts[0] in binding[0])
            if values is None:
                complaint = "is a block parameter that its helper never sets"
                raise syntax_error(parts[0], complaint, path.span)
            index = names.index(parts[0])
            value, parts = (values[index] if index < len(values) else js.UNDEFINED), parts[1:]
            stop_at_falsy = False
        elif path.is_data and parts and parts[0]:
            value, stop_at_falsy = scope.data, True
            for _ in range(path.depth):
                value = js.own_property(value, "_parent")
        else:
            if path.depth:
                parents = scope.parents
                value = parents[path.depth] if path.depth < len(parents) else js.UNDEFINED
            parts = parts if parts and parts[0] else ()
        for part in parts:
            if js.is_nullish(value) or (stop_at_falsy and not js.is_truthy(value)):
                break
            self._budget.spend(value if isinstance(value, str) else None)
            value = js.own_property(value, part)
        return value

    def _partial(self, node: nodes.Partial, scope: _Scope) -> object:
        name = node.name if isinstance(node.name, str) else self._call(node.name, scope)
        context = self._value(node.parameters[0], scope) if node.parameters else scope.context
        if node.hash:
            own = {key: js.own_property(context, key) for key in js.own_keys(context)}
            self._budget.spend(context := own | self._hash(node.hash, scope))
        label, is_named = js.to_string(name), isinstance(node.name, str) or js.is_truthy(name)
        partial: object = self._partials.get(label) if is_named else None
        data = scope.data
        if node.name == "@partial-block":
            partial = partial or data.get("partial-block")
        if node.program:
            block = _partial_block(self.bind(node.program, scope), data.get("partial-block"))
            data = _with_block(data, block)
            partial = partial or block
        if not callable(partial):
            raise syntax_error(label, "is not a partial", node.span)
        result = partial(context, data)
        if not node.indent:
            return result
        if not isinstance(result, str):
            raise syntax_error(label, "cannot be indented, as it is not text", node.span)
        *lines, last = result.split("\n")
        return js.join(node.indent + line + "\n" for line in lines) + (last and node.indent + last)


def _is_open(block: nodes.Block, scope: _Scope) -> bool:
    """Whether only rendering can tell if the block names a helper or a value."""
    call = block.call
    if call.parameters or call.hash or not call.path.is_simple:
        return False
    return call.path.parts[0] not in helpers.BUILT_IN and not scope.binds(call.path.parts[0])


def _sum(pieces: list[object]) -> object:
    total = pieces[0] if pieces else ""
    for index in range(1, len(pieces)):
        if isinstance(total, str):
            return js.join(map(js.to_string, (total, *pieces[index:])))
        total = js.add(total, pieces[index])
    return total


def _section(value: object, scope: _Scope, options: Options) -> object:
    """Render a block that is named after a value, as in Mustache."""
    if isinstance(value, list):
        return helpers.each(scope.context, value, options)
    if isinstance(value, bool) or js.is_nullish(value):
        return options.block(taken=value is True)(scope.context)
    # A quirk: the enclosing blocks' parameter lists arrive as this block's parameters.
    leaked = [js.UNDEFINED if values is None else values for _, values in scope.bindings]
    return options.block()(value, options.data, leaked)


def _partial_block(body: Renderer, enclosing: object) -> Renderer:
    return lambda context, data=None, values=None: body(context, _with_block(data or {}, enclosing))


def _with_block(data: Frame, block: object) -> Frame:
    return runtime.child_frame(data) | {"partial-block": block}
