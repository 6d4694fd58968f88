"""What `convert` takes when no path is named: the project's own files, and not their copies."""

import os
import re
from collections.abc import Iterator, Sequence
from itertools import permutations

from slash_lsp.catalog.ignore import ignoring_line
from slash_lsp.catalog.scan import Scan, is_within
from slash_lsp.conversion.batch import convert, target_project
from slash_lsp.conversion.originals import project_originals
from slash_lsp.conversion.places import is_shared
from slash_lsp.conversion.records import Conversion, Original
from slash_lsp.edits.copies import Copy, is_current
from slash_lsp.edits.creating import own_folders
from slash_lsp.hosts import all_hosts
from slash_lsp.hosts.base import Folder, Host
from slash_lsp.project.detect import is_in_own_folder
from slash_lsp.project.project import Project


def select(project: Project, target: Host) -> tuple[list[Original], list[Conversion]]:
    """Return what to convert, and a refusal for each file that may be another's copy."""
    found = project_originals(project)
    if host := project.plan.overrides.get("host"):
        found = [each for each in found if is_written_for(each, host)]
    folders = (*own_folders(target, "file"), *own_folders(target, "skill"))
    own = [] if host else [each for each in found if _is_in(each, folders)]
    foreign = [each for each in found if not _is_in(each, folders)]
    paths = {each.entry.path for each in foreign or found}
    found = [each for each in foreign or found if each.entry.shadowed_by not in paths]
    dropped, outdated = _copies(project, found)
    found = [each for each in found if each.entry.path not in dropped]
    # A repository's packages are for other people, unless they are all that it has.
    found = [each for each in found if not each.view.package] or found
    pairs = [pair for pair in outdated if dropped.isdisjoint(pair)]
    pairs += _ways_back(project, own, found, target)
    # No copy is put where several agents read, so what differs there is somebody's source.
    common = [folder for folder in folders if is_shared(target, folder)]
    shared = _copies_among(project, found, [each for each in own if _is_in(each, common)], target)
    pairs += ((path, copy.path) for path, copy in shared if not is_current(copy))
    rivals = dict((*pairs, *(pair[::-1] for pair in pairs)))
    refusals = [
        Conversion.rivalry(each.entry, project.environment.shorten(rival))
        for each in found
        if (rival := rivals.get(each.entry.path or ""))
    ]
    return [each for each in found if each.entry.path not in rivals], refusals


def is_written_for(original: Original, host: str) -> bool:
    """A host also judges loose skills, and to it those in another agent's folder look so."""
    environment, path = original.project.environment, original.entry.path or ""
    owners = [each.name for each in all_hosts() if is_in_own_folder(environment, each, path)]
    is_anothers = original.view.package and owners and host not in owners
    return original.view.host.name == host and not is_anothers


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


def _is_in(original: Original, folders: Sequence[Folder]) -> bool:
    cwd, path = original.project.environment.cwd, original.entry.path or ""
    return any(is_within(path, os.path.join(cwd, each.root, each.name)) for each in folders)


def _last_word(original: Original) -> str:
    """Return the part of a name that every copy keeps."""
    return re.split(r"[\W_]", original.entry.name)[-1].lower()


def _of(host: Host, originals: Sequence[Original]) -> list[Original]:
    return [each for each in originals if each.view.host is host]


def _copies(project: Project, found: Sequence[Original]) -> tuple[set[str], list[tuple[str, str]]]:
    """Return the paths of the current copies, and each pair of a file and its different copy."""
    current: set[str] = set()
    outdated: list[tuple[str, str]] = []
    hosts = {each.view.host.name: each.view.host for each in found}
    for source, other in permutations(hosts.values(), 2):
        left = [each for each in found if each.entry.path not in current]
        for path, copy in _copies_among(project, _of(source, left), _of(other, left), other):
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
        for path, copy in _copies_among(project, own, _of(host, found), host)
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
    theirs, names = {each.entry.path for each in files}, set(map(_last_word, files))
    if names.isdisjoint(map(_last_word, sources)):
        return
    for done in convert(sources, target_project(project, host)):
        if done.copies and done.target in theirs:
            yield done.entry.path or "", done.copies[-1]
