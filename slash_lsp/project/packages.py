"""Finding the manifests, loose skills and nested projects below a project."""

import operator
import os
import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from slash_lsp.catalog.ignore import IgnoreRules
from slash_lsp.catalog.scan import Environment, Scan, as_prefix, is_within, lineage, listing_stamp
from slash_lsp.catalog.walk import ENVIRONMENT_MARKS, SKILL_FILE
from slash_lsp.hosts import all_hosts
from slash_lsp.project.detect import is_project, project_above
from slash_lsp.project.disk import Disk
from slash_lsp.project.tracked import TrackedFiles
from slash_lsp.project.unshipped import copies, fixture_area

_NEVER_ENTERED = frozenset((".git", "node_modules", "site-packages", "__pycache__"))
_Skips = Callable[[str, Mapping[str, bool]], bool]


class PackageFiles(NamedTuple):
    """The files that show what a project publishes."""

    manifests: frozenset[tuple[str, str]] = frozenset()
    """Each package's directory, with a manifest's path in it."""
    skills: frozenset[str] = frozenset()
    """The path of each `SKILL.md`."""
    apart: frozenset[str] = frozenset()
    """Skills that a listing of their folder gets wrong: tracked though ignored, or unshipped."""
    unlisted: frozenset[str] = frozenset()
    """The folders that could not be searched."""
    projects: frozenset[str] = frozenset()
    """The directories below that have an agent's folder of their own."""

    def merged(self, other: "PackageFiles") -> "PackageFiles":
        return PackageFiles(*map(operator.or_, self, other))

    def directories(self, names: Sequence[str]) -> list[str]:
        """Return the directories with these manifests: in that order, then outermost first."""
        found = sorted(
            (names.index(name), len(path), path) for path, name in self.manifests if name in names
        )
        return list(dict.fromkeys(path for *_, path in found))


def find_package_files(
    environment: Environment,
    disk: Disk | None = None,
    is_cancelled: Callable[[], bool] = lambda: False,
    named: Collection[str] = (),
) -> PackageFiles:
    """Walk the project, and record in `disk` what the result depends on.

    Home itself is not walked: it is huge, and holds the installed packages. Fixtures and copies are
    left out, unless they are among the `named` paths.
    """
    if is_within(environment.excluded_home or environment.home, environment.cwd):
        for name in _manifests():
            (disk or Disk(environment)).scan.exists(os.path.join(environment.cwd, name))
        return files_around(environment.cwd, os.path.join(environment.cwd, SKILL_FILE))
    names = [(name.partition("/")[0], name) for name in _manifests()]
    starts = {start for start, _ in names}
    manifests, skills, forced, projects = set(), set(), set(), set()
    unlisted: set[str] = set()
    scan = disk.scan if disk else Scan(environment, {}, {})
    for folder in _walk(environment, unlisted, lambda directory, present: is_cancelled(), disk):
        directory, present = folder.path, folder.present
        if directory != environment.cwd and is_project(directory, present):
            projects.add(directory)
        if present.get(SKILL_FILE) is False and folder.keeps(SKILL_FILE):
            skills.add(path := as_prefix(directory) + SKILL_FILE)
            if folder.matches(SKILL_FILE):
                forced.add(path)
        for start, name in () if starts.isdisjoint(present) else names:
            if start in present and folder.keeps(start) and _is_manifest(scan, directory, name):
                manifests.add((directory, name))
    found = PackageFiles(
        frozenset(manifests), *map(frozenset, (skills, forced, unlisted, projects))
    )
    return _shipped(found, environment.cwd, named)


def _shipped(found: PackageFiles, root: str, named: Collection[str]) -> PackageFiles:
    def counts(directory: str, area: str | None = None) -> bool:
        area = area or fixture_area(root, directory)
        inside = (path for path in named if area and is_within(path, area))
        return not area or any(is_within(p, directory) or is_within(directory, p) for p in inside)

    manifests = frozenset(pair for pair in found.manifests if counts(pair[0]))
    copied = dict(copies(root, found.skills, {directory for directory, _ in manifests}))
    skills = frozenset(s for s in found.skills if counts(os.path.dirname(s), copied.get(s)))
    return found._replace(
        manifests=manifests,
        skills=skills,
        apart=found.apart | (found.skills - skills),
        projects=frozenset(p for p in found.projects if counts(p, _skill_around(p, found, root))),
    )


def _skill_around(project: str, found: PackageFiles, root: str) -> str | None:
    """Return the skill that a project was copied into, if another project has that skill."""
    for above in lineage(project):
        is_skill = os.path.join(above, SKILL_FILE) in found.skills
        if is_skill and (owner := project_above(above)) and is_within(owner, root):
            return above
    return None


def _is_manifest(scan: Scan, directory: str, name: str) -> bool:
    path = os.path.normpath(os.path.join(directory, name))
    if not (mark := _manifests()[name]):
        return os.path.lexists(path)
    # The `plugin.json` in an agent's own folder describes the package above it.
    file = None if re.search(r"[\\/]\.\w+-plugin\Z", directory) else scan.read(path)
    return bool(file and re.search(mark, file.text))


def files_around(root: str, path: str) -> PackageFiles:
    """Find, without a walk, the packages that one file lies in."""
    if not is_within(path, root) or _NEVER_ENTERED & set(path[len(root) :].split(os.sep)):
        return PackageFiles()
    directories = (above for above in lineage(os.path.dirname(path)) if is_within(above, root))
    scan = Scan(Environment(root, os.devnull, {}), {}, {})
    manifests = (
        (directory, name)
        for directory in directories
        for name, mark in _manifests().items()
        if _is_manifest(scan, directory, name)
        or (not mark and os.path.normpath(os.path.join(directory, name)) == path)
    )
    is_skill = os.path.basename(path) == SKILL_FILE
    return PackageFiles(frozenset(manifests), frozenset([path] * is_skill))


def project_directories(
    environment: Environment,
    skips: _Skips = lambda directory, present: False,
    disk: Disk | None = None,
) -> Iterator[tuple[str, Mapping[str, bool], Callable[[str], bool]]]:
    """Yield each directory that is not ignored, which names in it are folders, and which count."""
    for folder in _walk(environment, set(), skips, disk):
        yield folder.path, folder.present, folder.keeps


class _Folder(NamedTuple):
    path: str
    present: Mapping[str, bool]
    rules: IgnoreRules
    tracked: TrackedFiles
    is_matched: bool = False
    """Whether an ignore line matches it, or a folder above it."""

    def below(self, path: str, present: Mapping[str, bool]) -> "_Folder":
        rules = self.rules.below(name := os.path.basename(path), present)
        tracked = TrackedFiles(rules.scan, rules.directory) if ".git" in present else self.tracked
        return _Folder(path, present, rules, tracked, self.matches(name))

    def keeps(self, name: str) -> bool:
        """As in git, nothing that is tracked is ignored."""
        real = as_prefix(self.rules.directory) + name
        return not self.matches(name) or self.tracked.includes(real)

    def matches(self, name: str) -> bool:
        verdict = self.rules.verdict(name, is_directory=self.present[name])
        return self.is_matched or bool(verdict and verdict.is_ignored)


def _walk(
    environment: Environment, unlisted: set[str], skips: _Skips, disk: Disk | None = None
) -> Iterator[_Folder]:
    scan = disk.scan if disk else Scan(environment, {}, {})
    rules = IgnoreRules.around(scan, environment.cwd, needs_repository=False)
    tracked = TrackedFiles(scan, scan.root_of(rules.directory))
    pending: list[tuple[str, _Folder | None]] = [(environment.cwd, None)]
    while pending:
        path, parent = pending.pop()
        if disk:
            disk.ask(listing_stamp, path)
        try:
            with os.scandir(path) as entries:
                present = {entry.name: entry.is_dir(follow_symlinks=False) for entry in entries}
        except OSError:
            unlisted.add(path)
            continue
        if parent and (not ENVIRONMENT_MARKS.isdisjoint(present) or skips(path, present)):
            continue
        folder = parent.below(path, present) if parent else _Folder(path, present, rules, tracked)
        yield folder
        for child, is_directory in present.items():
            if is_directory and child not in _NEVER_ENTERED and folder.keeps(child):
                pending.append((as_prefix(path) + child, folder))


def _manifests() -> dict[str, str | None]:
    """Return each manifest's path in a package, with the pattern that it must hold, if any."""
    patterns = [host.patterns for host in all_hosts()]
    return {name: each.manifest_marks.get(name) for each in patterns for name in each.manifests}
