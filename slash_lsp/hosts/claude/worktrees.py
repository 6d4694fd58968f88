"""The main checkout of a git worktree, whose commands Claude Code falls back to."""

import os

from slash_lsp.catalog.git import common_directory, private_directory
from slash_lsp.catalog.scan import Scan


def main_checkout(scan: Scan, root: str) -> str | None:
    """Return the checkout that a repository's root is a linked worktree of, if it is one."""
    if not os.path.isfile(os.path.join(root, ".git")):
        return None
    common = common_directory(scan, root)
    if common == private_directory(scan, root) or os.path.basename(common) != ".git":
        return None
    return os.path.dirname(common)
