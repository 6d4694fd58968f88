"""What a path that leads nowhere may mean."""

import os
import posixpath
import re

from slash_lsp.base.text import is_one_slip_from
from slash_lsp.project.disk import Disk

_MOST_FOLDERS = 30


def nearest(disk: Disk, base: str, path: str, home: str | None = None) -> str | None:
    """Find what a path from `base` may mean: another case or place in `home`, or a slip."""
    if stored := respelled(disk, base, path):
        return stored
    name, folders = posixpath.basename(path).lower(), [home or base]
    found: list[str] = []
    for folder in folders:
        for child in disk.children(folder):
            if not child.is_directory:
                found += [os.path.join(folder, child.name)] if child.name.lower() == name else []
            elif len(folders) < _MOST_FOLDERS and not child.name.startswith("."):
                folders.append(os.path.join(folder, child.name))
    if len(found) == 1 and name not in ("skill.md", "readme.md", "index.md"):
        return relative(found[0], base)
    parent = posixpath.dirname(path)
    beside = disk.children(os.path.normpath(os.path.join(base, parent)))
    is_distinct = len(name) > 6 and not re.search(r"\d", name)
    slips = (c.name for c in beside if is_distinct and is_one_slip_from(name, c.name))
    return next((posixpath.join(parent, slip) for slip in slips), None)


def respelled(disk: Disk, base: str, path: str) -> str | None:
    """Return a path in the letter case that it has on disk, if that is another."""
    parts = []
    for part in posixpath.normpath(path).split("/"):
        names = ("..", *(child.name for child in disk.children(base)))
        if not (stored := next((n for n in names if n.lower() == part.lower()), None)):
            return None
        parts.append(stored)
        base = os.path.normpath(os.path.join(base, stored))
    return "/".join(parts) if parts != posixpath.normpath(path).split("/") else None


def relative(path: str, base: str) -> str:
    return os.path.relpath(path, base).replace(os.sep, "/")
