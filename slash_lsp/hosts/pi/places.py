"""The folders and files that pi reads, apart from those of packages."""

import os
from collections.abc import Callable, Iterator
from typing import NamedTuple

from slash_lsp.catalog.discovery import Source
from slash_lsp.catalog.entries import Origin
from slash_lsp.catalog.scan import Scan
from slash_lsp.hosts.base import Folder
from slash_lsp.hosts.pi import AGENT, PROMPTS, ROOT, SHARED_SKILLS, SKILL_PREFIX, SKILLS
from slash_lsp.hosts.pi.filters import Filter, is_glob, is_override
from slash_lsp.hosts.pi.settings import Scope

Selection = Callable[[str], bool | None]
"""Says whether a file is switched on, or None if the place does not offer it at all."""

# Unlike pi's own `prompts` folder, one that is named somewhere is read at any depth.
_NAMED_PROMPTS = PROMPTS.layout._replace(
    depths=SKILLS.layout.depths, skips_node_modules=True, finds_near_misses=False
)


class Place(NamedTuple):
    source: Source
    selection: Selection = lambda path: True
    is_shared: bool = False
    """Whether it is an `.agents/skills`, where loose Markdown is found by another rule."""


def origin_for(folder: Folder, provider: str, level: str, label: str) -> Origin:
    prefix = SKILL_PREFIX if folder.kind == "skill" else ""
    return Origin(folder.kind, provider, level, f"via {label}", prefix=prefix)


def named_place(scan: Scan, origin: Origin, path: str, selection: Selection) -> Iterator[Place]:
    """Yield the file or folder that a setting or a manifest names, if pi can use it."""
    if scan.exists(path) and os.path.isdir(path):
        layout = SKILLS.layout if origin.kind == "skill" else _NAMED_PROMPTS
        yield Place(Source(origin._replace(directory=path), layout), selection)
    elif path.endswith(".md"):
        yield Place(Source(origin, file=path), selection)


def configured_places(scan: Scan, scope: Scope) -> Iterator[Place]:
    for folder in (PROMPTS, SKILLS):
        label = f"{AGENT} {scope.level.title()} settings"
        origin = origin_for(folder, "pi-settings", scope.level, label)
        entries = scope.entries(folder.name)
        # A glob here finds nothing: it only chooses among the files that the paths give.
        patterns = [entry for entry in entries if is_override(entry) or is_glob(entry)]
        selection = Filter(patterns, scope.directory, scan).allows
        for entry in entries:
            if not is_override(entry) and not is_glob(entry):
                yield from named_place(scan, origin, scope.resolve(entry, scan.home), selection)


def standard_places(scan: Scan, scope: Scope) -> Iterator[Place]:
    if scope.level == "user":
        shared = [scan.home]
    else:
        above = scan.upwards(scan.repository_root(scan.cwd))
        shared = [directory for directory in above if directory != scan.home]
    roots = [(_prompts_folder(scan, scope.directory), scope.directory), (SKILLS, scope.directory)]
    roots += ((SHARED_SKILLS, os.path.join(directory, SHARED_SKILLS.root)) for directory in shared)
    for folder, root in roots:
        origin = origin_for(folder, "pi", scope.level, f"{AGENT} {scope.level.title()}")
        entries = scope.entries(SKILLS.name if folder.kind == "skill" else PROMPTS.name)
        selection = Filter(list(filter(is_override, entries)), root, scan).allows
        for source in folder.sources(root, origin):
            yield Place(source, selection, is_shared=folder is SHARED_SKILLS)
        if root == scope.directory and scan.cwd != scan.home:
            # Each level is mistaken for the other's layout: only home has `agent` in its path.
            other = (scan.home, ROOT) if scope.level == "user" else (root, "agent")
            meant = origin._replace(directory=os.path.join(root, folder.name))
            yield Place(Source(meant, folder.layout, lookalike=os.path.join(*other, folder.name)))


def _prompts_folder(scan: Scan, root: str) -> Folder:
    """Where there is no `prompts`, pi gives that name to `commands` as it starts."""
    former, *others = PROMPTS.lookalikes
    proper, old = os.path.join(root, PROMPTS.name), os.path.join(root, former)
    is_renamed = not scan.exists(proper) and scan.exists(old)
    return PROMPTS._replace(name=former, lookalikes=tuple(others)) if is_renamed else PROMPTS
