"""Built-in commands, from a list of names or a table."""

import re
from collections.abc import Iterator
from functools import cache

from slash_lsp.catalog.entries import BUILT_IN, Declaration, Entry, Kind, Subcommand
from slash_lsp.catalog.parts import Part


def named_builtins(
    agent: str, names: str, kind: Kind = "builtin", *, takes_arguments: bool = True
) -> tuple[Entry, ...]:
    origin = BUILT_IN._replace(kind=kind)
    declaration = Declaration(f"Built into {agent}", takes_arguments=takes_arguments)
    return tuple(Entry(name, origin, declaration=declaration) for name in names.split())


def built_in_subagents(names: str) -> tuple[Part, ...]:
    return tuple(Part(name, BUILT_IN._replace(kind="agent")) for name in names.split())


@cache
def read_builtins(agent: str, table: str) -> tuple[Entry, ...]:
    """Return the commands in rows of `name,alias hint: description`, with subcommands indented.

    One that has neither a hint nor subcommands declines a message with arguments.
    """
    return tuple(_builtin(agent, rows) for rows in re.split(r"\n(?=\S)", table))


def _builtin(agent: str, rows: str) -> Entry:
    command, *subcommands = _rows(rows)
    name, *aliases = command.name.split(",")
    hint = command.usage or ("<subcommand>" if subcommands else None)
    sends = f"{agent} then sends any prompt that follows, by itself; that is not previewed."
    caveat = sends if hint and "[prompt]" in hint else None
    declared = Declaration(command.description, hint, tuple(subcommands), bool(hint), caveat=caveat)
    return Entry(name, BUILT_IN, aliases=tuple(aliases), declaration=declared)


def _rows(text: str) -> Iterator[Subcommand]:
    for row in re.finditer(r"(\S+)(?: (.+))?: (.+)", text):
        yield Subcommand(row[1], row[2], row[3])
