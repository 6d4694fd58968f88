"""The structure of a shell command line, as far as permission rules care. Nothing is run."""

from functools import cache
from typing import NamedTuple

import tree_sitter_bash
from tree_sitter import Language, Node, Parser

from slash_lsp.base.text import Span

_COMPOUND = frozenset(
    (
        "subshell",
        "compound_statement",
        "case_statement",
        "function_definition",
        "process_substitution",
    )
)
_EXPANSIONS = frozenset(("simple_expansion", "expansion"))


class SimpleCommand(NamedTuple):
    text: str
    """As written, with leading assignments and without redirections."""
    words: tuple[str, ...]
    """The program and its arguments, without their outer quotes."""
    assigned: tuple[str, ...]
    """The variables that are set for it."""
    outer: int | None = None
    """The index of the command that has this one in a `$(...)`."""


class CommandLine(NamedTuple):
    commands: list[SimpleCommand]
    written_files: list[str]
    """The targets of `>` and `>>`."""
    read_files: list[str]
    """The sources of `<`."""
    variables: list[str]
    """Each `$NAME` and `${...}`, as written."""
    constructs: list[str]
    """Each subshell, group and lone assignment, and each `$(...)` but a plain one amid text."""
    is_valid: bool


class Word(NamedTuple):
    text: str
    span: Span
    unquoted: str
    """The expansions in it that stand outside quotes, whose values the shell splits."""


def simple_commands(text: str) -> list[list[Word]]:
    """Return the words of each command, as written; none if the line does not parse."""
    data = text.encode("utf-8", "replace")
    root = Parser(_language()).parse(data).root_node

    def word(node: Node) -> Word:
        parts = node.named_children if node.type == "concatenation" else [node]
        span = Span(*(len(data[:at].decode("utf-8", "replace")) for at in node.byte_range))
        return Word(span.of(text), span, " ".join(_text(p) for p in parts if p.type in _EXPANSIONS))

    commands, pending = [], [] if root.has_error else [root]
    while pending:
        node = pending.pop()
        if node.type == "command" and (name := node.child_by_field_name("name")):
            nodes = (*name.children[:1], *node.children_by_field_name("argument"))
            commands.append(list(map(word, nodes)))
        pending += node.named_children[::-1]
    return commands


def parse_command_line(text: str) -> CommandLine:
    root = Parser(_language()).parse(text.encode("utf-8", "replace")).root_node
    line = CommandLine([], [], [], [], [], is_valid=not root.has_error)
    pending: list[tuple[Node, int | None]] = [(root, None)]
    while pending:
        node, outer = pending.pop()
        if node.type == "command":
            line.commands.append(_simple_command(node)._replace(outer=outer))
            outer = len(line.commands) - 1
        elif node.type in ("declaration_command", "unset_command"):
            line.commands.append(SimpleCommand(_text(node), tuple(_text(node).split()), ()))
        elif node.type == "test_command" and "$(" in _text(node):
            line.commands.append(SimpleCommand(_text(node), tuple(_text(node).split()), (), outer))
            outer = len(line.commands) - 1
        elif node.type == "file_redirect":
            operators = {child.type for child in node.children}
            if target := node.child_by_field_name("destination"):
                if operators & {">", ">>", "&>", "&>>"}:
                    line.written_files.append(_unquoted(target))
                elif "<" in operators:
                    line.read_files.append(_unquoted(target))
        elif node.type in _EXPANSIONS:
            line.variables.append(_text(node).strip())
        elif _is_construct(node):
            line.constructs.append(_text(node).strip())
        pending += [(child, outer) for child in node.named_children[::-1]]
    return line


@cache
def _language() -> Language:
    return Language(tree_sitter_bash.language())


def _text(node: Node) -> str:
    return (node.text or b"").decode("utf-8", "replace")


def _unquoted(node: Node) -> str:
    return _text(node)[1:-1] if node.type in ("string", "raw_string") else _text(node)


def _simple_command(node: Node) -> SimpleCommand:
    children = [child for child in node.named_children if not child.type.endswith("_redirect")]
    assignments = [child for child in children if child.type == "variable_assignment"]
    words = (
        _unquoted(child.children[0] if child.type == "command_name" else child)
        for child in children[len(assignments) :]
    )
    names = (_text(child).partition("=")[0] for child in assignments)
    return SimpleCommand(" ".join(map(_text, children)), tuple(words), tuple(names))


def _is_construct(node: Node) -> bool:
    if node.type == "variable_assignment" and (parent := node.parent):
        return parent.type not in ("command", "declaration_command")
    if node.type == "command_substitution" and (parent := node.parent):
        return node.named_child_count > 1 or _has_pipe(node) or _stands_alone(node, parent)
    return node.type in _COMPOUND


def _stands_alone(substitution: Node, parent: Node) -> bool:
    """Whether it is neither a variable's value nor amid quoted text."""
    if parent.type != "string":
        return parent.type != "variable_assignment"
    nested = (child for child in parent.named_children if child.type == substitution.type)
    return len(_unquoted(parent)) - sum(len(_text(child).strip()) for child in nested) < 2


def _has_pipe(substitution: Node) -> bool:
    pending = substitution.named_children
    while pending and pending[-1].type != "pipeline":
        *pending, node = pending
        pending += node.named_children if node.type in ("list", "redirected_statement") else []
    return bool(pending)
