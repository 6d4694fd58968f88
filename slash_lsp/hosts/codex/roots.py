"""The folders of skills, which Codex calls roots: their order, and their paths in its listing."""

import os
import re
from collections.abc import Mapping

from slash_lsp.catalog.entries import Entry, Origin
from slash_lsp.hosts.codex import OWN_SKILLS, SHARED_SKILLS
from slash_lsp.hosts.codex.dialect import CONVERTED_PREFIX

CACHED_PLUGIN = re.compile(r"(.*/plugins/cache/[^/]+)/[^/]+/[^/]+")
"""Matches the folder of an installed plugin. The group is that of its marketplace."""
_SHARED = os.path.join(SHARED_SKILLS.root, SHARED_SKILLS.name)


def root_rank(origin: Origin) -> tuple[int, int]:
    """Return when Codex reads a root. All plugins rank alike."""
    directory = origin.directory or ""
    is_shared = directory.endswith(_SHARED)
    if origin.package:
        return 4, 0
    if origin.level == "project":
        return (5, len(directory)) if is_shared else (0, -len(directory))
    return {"system": 2, "admin": 3}.get(origin.level or "", 1), is_shared


def listed_place(entry: Entry, real_roots: Mapping[str, str]) -> tuple[str, str]:
    """Return a skill's root and path, as they will be once its package is installed."""
    origin, path = entry.origin, entry.path or ""
    directory = origin.directory or os.path.dirname(path)
    root, rest = slashed(real_roots.get(directory, directory)), slashed(path[len(directory) :])
    if origin.is_published:
        plugin = f"{OWN_SKILLS.root}/plugins/cache/marketplace/{origin.package}/local"
        root = f"~/{plugin if origin.package else SHARED_SKILLS.root}/skills"
    if origin.prefix.endswith(CONVERTED_PREFIX) and (cached := CACHED_PLUGIN.match(root)):
        root = f"{cached[0]}/.codex-plugin/migrated-command-skills"
        rest = f"/{entry.name.rpartition(':')[2]}/SKILL.md"
    return root, root + rest


def slashed(path: str) -> str:
    return path.replace("\\", "/")
