"""What slash-lsp needs to know about a coding agent."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from slash_lsp.catalog.entries import Entry
from slash_lsp.catalog.scan import Scan
from slash_lsp.pipeline.routing import Route


class Host(NamedTuple):
    name: str
    agent: str
    """The agent's name in messages."""
    discover: Callable[[Scan], Iterable[Entry]]
    """Every candidate, with its status settled."""
    route: Route
    folders: tuple[str, ...]
    """The project folders that it reads commands from, its own first."""
    signs: tuple[str, ...] = ()
    """Paths in a project that show that it uses this agent, its own folder first."""
    prompt_files: tuple[str, ...] = ()
    """Globs for the file that the agent opens in `$EDITOR`."""
    new_file: tuple[str, str] = (".md", "---\ndescription: Say what it does\n---\n$ARGUMENTS\n")
    """The ending and first text of a new command."""
