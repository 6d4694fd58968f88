"""A text that features work on, and what its name says about it."""

import re
from functools import lru_cache
from typing import NamedTuple

from slash_lsp.catalog.entries import Entry
from slash_lsp.project.ownership import agent_of
from slash_lsp.project.view import HostView


class Document(NamedTuple):
    text: str
    key: str | None = None
    """Which file it is, if it is one."""
    is_chat: bool = False
    """It is one message to the agent."""

    def entry(self, view: HostView) -> Entry | None:
        """The command that this document defines."""
        return view.catalog.best_in_file(self.key)


def is_chat_file(view: HostView, path: str, key: str | None) -> bool:
    if view.catalog.in_file(key):
        return False
    if path.endswith(".chat.md") or agent_of(path):
        return True
    patterns = view.settings.chat_patterns
    return bool(patterns) and _matches(patterns, view.environment.shorten(path))


@lru_cache(maxsize=256)
def _matches(patterns: tuple[str, ...], path: str) -> bool:
    from pathspec import GitIgnoreSpec

    try:
        return GitIgnoreSpec.from_lines(patterns).match_file(path)
    except (ValueError, re.error):
        return False
