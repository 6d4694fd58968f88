"""A text that features work on, and what its name says about it."""

import os
import re
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import NamedTuple

from slash_lsp.catalog.entries import Entry
from slash_lsp.hosts import get_host, host_names
from slash_lsp.project.snapshot import Snapshot

_COMMAND_FOLDER = (
    r"(?s)(.*)[\\/]\.[\w-]+[\\/](?:agent[\\/])?(?:commands?|skills|prompts|extensions)[\\/]"
)


class Document(NamedTuple):
    text: str
    key: str | None = None
    """Which file it is, if it is one."""
    is_chat: bool = False
    """It is one message to the agent."""

    def entry(self, snapshot: Snapshot) -> Entry | None:
        """The command that this document defines."""
        return snapshot.catalog.best_in_file(self.key)


@lru_cache(maxsize=256)
def agent_of(path: str) -> str | None:
    """The host whose own prompt file this is."""
    path = "/" + path.replace("\\", "/")
    for name in host_names():
        if any(fnmatchcase(path, f"*/{glob}") for glob in get_host(name).prompt_files):
            return name
    return None


def is_chat_file(snapshot: Snapshot, path: str, key: str | None) -> bool:
    if snapshot.catalog.in_file(key):
        return False
    if path.endswith(".chat.md") or agent_of(path):
        return True
    patterns = snapshot.settings.chat_patterns
    return bool(patterns) and _matches(patterns, snapshot.environment.shorten(path))


@lru_cache(maxsize=256)
def _matches(patterns: tuple[str, ...], path: str) -> bool:
    from pathspec import GitIgnoreSpec

    try:
        return GitIgnoreSpec.from_lines(patterns).match_file(path)
    except (ValueError, re.error):
        return False


def project_of(path: str) -> str | None:
    """For a file in a folder such as `.claude/commands`, the directory that holds `.claude`."""
    match = re.match(_COMMAND_FOLDER, path)
    return os.path.normpath(match[1] + os.sep) if match else None


def other_project(owner: str | None, cwd: str, home: str) -> str | None:
    """A command folder that `cwd` does not read belongs to an agent started beside it."""
    is_own = owner and os.path.normcase(owner) in map(os.path.normcase, (cwd, home))
    return None if is_own else owner
