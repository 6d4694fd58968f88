"""Reading command names out of TypeScript and JavaScript, without running any of it."""

from __future__ import annotations

import json
from collections.abc import Iterator
from functools import cache, cached_property
from itertools import islice
from typing import Literal, NamedTuple

import tree_sitter_typescript
from tree_sitter import Language, Node, Parser

from slash_lsp.base import limits
from slash_lsp.base.text import Span, first_line

_WRAPPERS = frozenset(
    ("parenthesized_expression", "as_expression", "satisfies_expression", "await_expression")
) | {"non_null_expression", "spread_element"}
_FUNCTIONS = frozenset(
    ("arrow_function", "function_expression", "function_declaration", "method_definition")
)
_CLASSES = frozenset(("class", "class_declaration", "enum_declaration"))
_MOST_STEPS = 20_000
_DEEPEST = 40
# One more than is checked, so that the rules see that there are too many.
_MOST_COMMANDS = limits.EXAMINED + 1


class Declared(NamedTuple):
    name: str | None
    """The command's name; None if it is computed."""
    description: str
    span: Span
    fault: Literal["computed", "syntax", "no-export"] = "computed"
    """Why there is no name."""


class ExtensionModule(NamedTuple):
    commands: tuple[Declared, ...]
    imports: tuple[str, ...]
    """The relative imports, which may register more commands."""


class Constant(NamedTuple):
    """An object that is written in literals alone."""

    values: dict[str, object]
    spans: dict[str, Span]
    """Where each value is written."""


def read_leading_constant(text: str, name: str) -> Constant:
    """Read a first statement `export const name = {...}`. Anything else gives no values."""
    module = _Module(text)
    statements = (
        node for node in _descendants(module.root) if node.type not in ("comment", "hash_bang_line")
    )
    found = list(islice(statements, 5))
    shape = [
        "export_statement",
        "lexical_declaration",
        "variable_declarator",
        "identifier",
        "object",
    ]
    if [node.type for node in found] != shape or _text(found[3]) != name:
        return Constant({}, {})
    try:
        pairs = _pairs(found[4])
        values = {key: _literal(value, 0) for key, value in pairs.items()}
    except ValueError:
        return Constant({}, {})
    return Constant(values, {key: module.span(pairs[key]) for key in islice(pairs, 20)})


def _pairs(node: Node) -> dict[str, Node]:
    pairs = [_children(pair) if pair.type == "pair" else [] for pair in _children(node)]
    return {_text(key).strip("\"'"): value for key, value in pairs}


def _literal(node: Node, depth: int) -> object:
    """Return a literal's value; None if it is no text or container. Raises ValueError for code."""
    if node.type == "object" and depth < _DEEPEST:
        return {key: _literal(value, depth + 1) for key, value in _pairs(node).items()}
    if node.type == "array" and depth < _DEEPEST:
        return [_literal(item, depth + 1) for item in _children(node)]
    if node.type in ("number", "true", "false", "null", "unary_expression"):
        return None
    pieces = _children(node)
    is_text = node.type in ("string", "template_string")
    if not is_text or any(piece.type == "template_substitution" for piece in pieces):
        raise ValueError("not a literal")
    text = "".join(
        _unescaped(_text(p)) if p.type == "escape_sequence" else _text(p) for p in pieces
    )
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def read_extension(text: str) -> ExtensionModule:
    module = _Module(text)
    commands: list[Declared] = []
    imports = []
    for node in module.nodes:
        callee = node.child_by_field_name("function") if node.type == "call_expression" else None
        arguments = _children(node.child_by_field_name("arguments")) if callee else []
        called = _member_name(callee)
        if called == "registerCommand" and arguments and len(commands) < _MOST_COMMANDS:
            options = module.resolve(arguments[1]) if len(arguments) > 1 else None
            commands.append(module.declared(arguments[0], module.member(options, "description")))
        elif called in ("require", "import") and arguments:
            imports.append(module.string(arguments[0]))
        elif node.type in ("import_statement", "export_statement"):
            if not any(child.type == "type" for child in node.children):
                imports.append(module.string(node.child_by_field_name("source")))
        elif _is_passed_on(node):
            commands.append(Declared(None, "", module.span(node)))
    if not commands and "registerCommand" in text and (broken := module.syntax_fault()):
        commands.append(broken)
    return ExtensionModule(
        tuple(commands), tuple(path for path in imports if path and path[0] == ".")
    )


def read_custom_commands(text: str) -> tuple[Declared, ...]:
    """Read the commands that the default export, a factory, returns."""
    module = _Module(text)
    export = module.default_export()
    factory = module.resolve(export)
    found: list[Declared] = []
    if factory and factory.type in _FUNCTIONS:
        found += islice(module.commands_in(factory, 0), _MOST_COMMANDS)
    if not any(command.name for command in found) and (broken := module.syntax_fault()):
        return (broken,)
    if not export:
        return (Declared(None, "", first_line(text), "no-export"),)
    return tuple(found) or (Declared(None, "", module.span(export)),)


def _member_name(node: Node | None) -> str:
    """Return the `b` of `a.b`, `a["b"]` or `b`."""
    name = node and (
        node.child_by_field_name("property") or node.child_by_field_name("index") or node
    )
    return _text(name).strip("\"'") if name and name.end_byte - name.start_byte < 100 else ""


def _is_passed_on(node: Node) -> bool:
    """Whether this gives `registerCommand` another name, whose calls cannot be followed."""
    field = {"variable_declarator": "value", "pair_pattern": "key", "member_expression": "object"}
    part = node.child_by_field_name(field[node.type]) if node.type in field else None
    return _member_name(part) == "registerCommand"


@cache
def _language() -> Language:
    # TypeScript's grammar reads JavaScript too.
    return Language(tree_sitter_typescript.language_typescript())


def _text(node: Node | None) -> str:
    return (node.text or b"").decode("utf-8", "replace") if node else ""


def _children(node: Node | None) -> list[Node]:
    return [child for child in node.named_children if child.type != "comment"] if node else []


def _descendants(root: Node, barriers: frozenset[str] = frozenset()) -> Iterator[Node]:
    """Yield a node's descendants in source order, without recursion since nesting is unbounded."""
    pending = root.named_children[::-1]
    while pending:
        yield (node := pending.pop())
        if node.type not in barriers:
            pending += node.named_children[::-1]


class _Module:
    def __init__(self, text: str) -> None:
        self._source = text.encode("utf-8", "replace")
        self.root = Parser(_language()).parse(self._source).root_node
        self._steps = 0

    @cached_property
    def nodes(self) -> list[Node]:
        return list(_descendants(self.root))

    @cached_property
    def _bindings(self) -> dict[str, list[Node | None]]:
        """A name is trusted only if the whole file binds it once, and never assigns or grows it."""
        bindings: dict[str, list[Node | None]] = {}
        for node in self.nodes:
            self._note_bindings(node, bindings)
        return bindings

    def _note_bindings(self, node: Node, bindings: dict[str, list[Node | None]]) -> None:
        field = node.child_by_field_name
        name: Node | None = None
        value: Node | None = None
        if node.type == "variable_declarator":
            name, value = field("name"), field("value")
        elif node.type in ("function_declaration", "class_declaration", "enum_declaration"):
            name, value = field("name"), node
        elif node.type in (
            "assignment_expression",
            "augmented_assignment_expression",
            "for_in_statement",
        ):
            name = field("left")
        elif node.type in ("required_parameter", "optional_parameter", "arrow_function"):
            name = field("pattern") or field("parameter")
        elif node.type == "shorthand_property_identifier_pattern":
            name = node
        elif node.type == "member_expression" and _text(field("property")) in ("push", "unshift"):
            name = field("object")
        if name and name.child_count == 0:
            bindings.setdefault(_text(name), []).append(value)

    def span(self, node: Node) -> Span:
        start = len(self._source[: node.start_byte].decode("utf-8", "replace"))
        return Span(start, start + len(_text(node).partition("\n")[0].rstrip()))

    def syntax_fault(self) -> Declared | None:
        """Return the first syntax error.

        Use it only if no name was found: the grammar may lag behind the language.
        """
        broken = next((node for node in self.nodes if node.is_error or node.is_missing), None)
        return Declared(None, "", self.span(broken), "syntax") if broken else None

    def default_export(self) -> Node | None:
        for node in self.nodes:
            field = node.child_by_field_name
            if node.type == "export_statement" and any(
                child.type == "default" for child in node.children
            ):
                return field("value") or field("declaration")
            if node.type == "export_specifier" and _text(field("alias") or node) == "default":
                return field("name")
            exports = ("module.exports", "exports.default", "module.exports.default")
            if node.type == "assignment_expression" and _text(field("left")) in exports:
                return self.member(self.resolve(field("right")), "default") or field("right")
        return None

    def resolve(self, node: Node | None, depth: int = 0) -> Node | None:
        """Follow wrappers, constants and their properties to the value itself."""
        self._steps += 1
        if node is None or depth > _DEEPEST or self._steps > _MOST_STEPS:
            return None
        if node.type in _WRAPPERS:
            return self.resolve(next(iter(_children(node)), None), depth + 1)
        if node.type in ("identifier", "shorthand_property_identifier"):
            values = self._bindings.get(_text(node), [])
            return self.resolve(values[0], depth + 1) if len(values) == 1 else None
        if node.type == "member_expression":
            owner = self.resolve(node.child_by_field_name("object"), depth + 1)
            key = _text(node.child_by_field_name("property"))
            return self.resolve(self.member(owner, key, depth), depth + 1)
        return node

    def member(self, owner: Node | None, key: str, depth: int = 0) -> Node | None:
        """Return a property of an object literal, or a field of a class or enum."""
        if owner and owner.type in _CLASSES:
            for node in _descendants(owner):
                is_assignment = node.type == "assignment_expression"
                if is_assignment and _text(node.child_by_field_name("left")) == f"this.{key}":
                    return node.child_by_field_name("right")
            owner = owner.child_by_field_name("body")
        if not owner or owner.type not in ("object", "class_body", "enum_body"):
            return None
        for item in reversed(_children(owner)):
            if item.type == "spread_element" and (
                found := self.member(self.resolve(item, depth + 1), key, depth + 1)
            ):
                return found
            name = item.child_by_field_name("key") or item.child_by_field_name("name") or item
            if _text(name).strip("\"'") == key:
                return item.child_by_field_name("value") or item
        return None

    def string(self, node: Node | None, depth: int = 0) -> str | None:
        if not (node := self.resolve(node, depth)):
            return None
        if node.type == "string_fragment":
            return _text(node)
        if node.type == "escape_sequence":
            return _unescaped(_text(node))
        is_sum = (
            node.type == "binary_expression" and _text(node.child_by_field_name("operator")) == "+"
        )
        if not is_sum and node.type not in ("string", "template_string", "template_substitution"):
            return None
        parts = [self.string(child, depth + 1) for child in _children(node)]
        return None if None in parts else "".join(filter(None, parts))[:2000]

    def declared(self, name: Node, description: Node | None) -> Declared:
        return Declared(self.string(name) or None, self.string(description) or "", self.span(name))

    def commands_in(self, expression: Node, depth: int) -> Iterator[Declared]:
        """Yield the commands that an expression gives, or that a function returns."""
        node = self.resolve(expression, depth)
        if node and node.type in ("new_expression", "call_expression"):
            callee = node.child_by_field_name("constructor") or node.child_by_field_name("function")
            node = self.resolve(callee, depth)
        if node and (parts := _results(node)) is not None:
            for part in parts:
                yield from self.commands_in(part, depth + 1)
        elif name := self.member(node, "name"):
            yield self.declared(name, self.member(node, "description"))
        else:
            yield Declared(None, "", self.span(expression))


def _results(node: Node) -> list[Node] | None:
    """Return the expressions that a list, choice or function stands for."""
    if node.type == "array":
        return _children(node)
    if node.type == "ternary_expression":
        return _children(node)[1:]
    body = node.child_by_field_name("body") if node.type in _FUNCTIONS else None
    if not body or body.type != "statement_block":
        return [body] if body else None
    returns = (item for item in _descendants(body, _FUNCTIONS) if item.type == "return_statement")
    return [value for statement in returns for value in _children(statement)]


def _unescaped(escape: str) -> str:
    if escape.startswith(("\\u{", "\\x")):
        return chr(min(int(escape[2:].strip("{}"), 16), 0x10FFFF))
    try:
        return str(json.loads(f'"{escape}"'))
    except ValueError:
        return escape[1:].strip("\r\n")
