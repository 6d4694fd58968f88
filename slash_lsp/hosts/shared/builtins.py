"""Built-in commands of which only the names are known."""

from slash_lsp.catalog.entries import BUILT_IN, Declaration, Entry, Kind


def named_builtins(
    agent: str, names: str, kind: Kind = "builtin", *, takes_arguments: bool = True
) -> tuple[Entry, ...]:
    origin = BUILT_IN._replace(kind=kind)
    declaration = Declaration(f"Built into {agent}", takes_arguments=takes_arguments)
    return tuple(Entry(name, origin, declaration=declaration) for name in names.split())
