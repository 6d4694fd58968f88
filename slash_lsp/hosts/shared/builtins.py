"""Built-in commands of which only the names are known."""

from slash_lsp.catalog.entries import BUILT_IN, Declaration, Entry


def named_builtins(agent: str, names: str) -> tuple[Entry, ...]:
    declaration = Declaration(f"Built into {agent}")
    return tuple(Entry(name, BUILT_IN, declaration=declaration) for name in names.split())
