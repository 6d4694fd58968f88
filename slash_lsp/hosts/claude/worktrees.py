"""The main checkout of a git worktree, whose commands Claude Code falls back to."""

import os

from slash_lsp.catalog.scan import Scan


def main_checkout(scan: Scan, root: str) -> str | None:
    """Return the checkout that a repository's root is a linked worktree of, if it is one."""
    marker = os.path.join(root, ".git")
    private = _path_in(scan, marker, "gitdir:") if os.path.isfile(marker) else None
    common = _path_in(scan, os.path.join(private, "commondir")) if private else None
    if not common or os.path.basename(common) != ".git":
        return None
    return os.path.dirname(common)


def _path_in(scan: Scan, path: str, label: str = "") -> str | None:
    """Return the path that one of git's pointer files holds."""
    file = scan.read(path)
    if not file or not file.text.startswith(label) or "\0" in file.text:
        return None
    target = file.text.removeprefix(label).strip()
    return os.path.normpath(os.path.join(os.path.dirname(path), target))
