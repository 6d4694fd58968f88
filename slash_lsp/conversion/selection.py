"""What `convert` takes when no path is named: the project's own files, and not their copies."""

import os
from collections.abc import Sequence
from itertools import permutations

from slash_lsp.catalog.scan import is_within
from slash_lsp.conversion.batch import convert, target_project
from slash_lsp.conversion.originals import project_originals
from slash_lsp.conversion.records import Conversion, Original
from slash_lsp.edits.copies import is_current
from slash_lsp.edits.creating import own_folders
from slash_lsp.hosts.base import Host
from slash_lsp.project.project import Project


def select(project: Project, target: Host) -> tuple[list[Original], list[Conversion]]:
    """Return what to convert, and a refusal for each file that may be another's outdated copy."""
    found = project_originals(project)
    if host := project.plan.overrides.get("host"):
        found = [each for each in found if each.view.host.name == host]
    foreign = [each for each in found if not _is_in_own_folder(each, target)]
    # A repository's packages are for other people, unless they are all that it has.
    found = [each for each in foreign if not each.view.package] or foreign or found
    paths = {each.entry.path for each in found}
    found = [each for each in found if each.entry.shadowed_by not in paths]
    dropped, outdated = _copies(project, found)
    pairs = [pair for pair in outdated if dropped.isdisjoint(pair)]
    rivals = dict((*pairs, *(pair[::-1] for pair in pairs)))
    kept = [each for each in found if each.entry.path not in dropped]
    refusals = [
        Conversion.refusal(
            each.entry,
            f"{project.environment.shorten(rival)} is the same command for another agent, and "
            "they differ. Pass --from to say whose is the source.",
        )
        for each in kept
        if (rival := rivals.get(each.entry.path or ""))
    ]
    return [each for each in kept if each.entry.path not in rivals], refusals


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
        theirs = {each.entry.path for each in left if each.view.host is other}
        own = [each for each in left if each.view.host is source]
        for done in convert(own, target_project(project, other)) if own and theirs else ():
            if done.copies and done.target and done.target in theirs:
                if is_current(done.copies[-1]):
                    current.add(done.target)
                else:
                    outdated.append((done.entry.path or "", done.target))
    return current, outdated
