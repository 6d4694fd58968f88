"""What `convert` takes when no path is named: the project's own files, and not their copies."""

import os
from collections.abc import Iterator, Sequence
from itertools import permutations

from slash_lsp.catalog.ignore import ignoring_line
from slash_lsp.catalog.scan import Scan, is_within
from slash_lsp.conversion.batch import convert, target_project
from slash_lsp.conversion.originals import project_originals
from slash_lsp.conversion.records import Conversion, Original
from slash_lsp.edits.copies import Copy, is_current
from slash_lsp.edits.creating import own_folders
from slash_lsp.hosts.base import Host
from slash_lsp.project.project import Project


def select(project: Project, target: Host) -> tuple[list[Original], list[Conversion]]:
    """Return what to convert, and a refusal for each file that may be another's copy."""
    found = project_originals(project)
    if host := project.plan.overrides.get("host"):
        found = [each for each in found if each.view.host.name == host]
    own = [each for each in found if _is_in_own_folder(each, target)]
    foreign = [each for each in found if not _is_in_own_folder(each, target)]
    # A repository's packages are for other people, unless they are all that it has.
    found = [each for each in foreign if not each.view.package] or foreign or found
    paths = {each.entry.path for each in found}
    found = [each for each in found if each.entry.shadowed_by not in paths]
    dropped, outdated = _copies(project, found)
    found = [each for each in found if each.entry.path not in dropped]
    pairs = [pair for pair in outdated if dropped.isdisjoint(pair)]
    pairs += _ways_back(project, own, found, target)
    rivals = dict((*pairs, *(pair[::-1] for pair in pairs)))
    refusals = [
        Conversion.refusal(
            each.entry,
            f"{project.environment.shorten(rival)} is the same command for another agent, and "
            "they differ. Pass --from to say whose is the source.",
        )
        for each in found
        if (rival := rivals.get(each.entry.path or ""))
    ]
    return [each for each in found if each.entry.path not in rivals], refusals


def unless_private(conversion: Conversion, scan: Scan) -> Conversion:
    """Return a refusal if git ignores the source, and would take its copy."""

    def is_ignored(path: str) -> bool | None:
        root = scan.repository_root(os.path.dirname(path))
        return bool(ignoring_line(scan, root, path)) if root else None

    if not conversion.copies or not is_ignored(conversion.entry.path or ""):
        return conversion
    if is_ignored(conversion.copies[-1].path) is not False:
        return conversion
    reason = "Git ignores it, and would commit its copy. To convert it even so, pass its path."
    return Conversion.refusal(conversion.entry, reason)


def _is_in_own_folder(original: Original, host: Host) -> bool:
    cwd, path = original.project.environment.cwd, original.entry.path or ""
    folders = (*own_folders(host, "file"), *own_folders(host, "skill"))
    return any(is_within(path, os.path.join(cwd, each.root, each.name)) for each in folders)


def _copies(project: Project, found: Sequence[Original]) -> tuple[set[str], list[tuple[str, str]]]:
    """Return the paths of the current copies, and each pair of a file and its different copy."""
    current: set[str] = set()
    outdated: list[tuple[str, str]] = []
    hosts = {each.view.host.name: each.view.host for each in found}
    for source, other in permutations(hosts.values(), 2):
        left = [each for each in found if each.entry.path not in current]
        own = [each for each in left if each.view.host is source]
        for path, copy in _copies_among(project, own, left, other):
            if is_current(copy):
                current.add(copy.path)
            else:
                outdated.append((path, copy.path))
    return current, outdated


def _ways_back(
    project: Project, own: Sequence[Original], found: Sequence[Original], target: Host
) -> list[tuple[str, str]]:
    """Return each pair of a copy, and the target's file that it came from and would change."""
    hosts = {each.view.host.name: each.view.host for each in found if each.view.host is not target}
    sources = {
        copy.path: path
        for host in hosts.values()
        for path, copy in _copies_among(project, own, found, host)
        if is_current(copy)
    }
    copies = [each for each in found if each.entry.path in sources]
    back = convert(copies, target_project(project, target)) if copies else ()
    return [
        (path, sources[path])
        for each in back
        if each.target == sources[path := each.entry.path or ""]
        and not all(map(is_current, each.copies))
    ]


def _copies_among(
    project: Project, sources: Sequence[Original], files: Sequence[Original], host: Host
) -> Iterator[tuple[str, Copy]]:
    """Yield each source's path with its copy for a host, if one of `files` is in that place."""
    theirs = {each.entry.path for each in files if each.view.host is host}
    for done in convert(sources, target_project(project, host)) if sources and theirs else ():
        if done.copies and done.target in theirs:
            yield done.entry.path or "", done.copies[-1]
