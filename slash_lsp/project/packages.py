"""Finding the manifests, loose skills and nested projects below a project."""

import operator
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from slash_lsp.catalog.ignore import IgnoreRules
from slash_lsp.catalog.scan import Environment, Scan, as_prefix, is_within, lineage, listing_stamp
from slash_lsp.catalog.walk import ENVIRONMENT_MARKS, SKILL_FILE
from slash_lsp.hosts import all_hosts
from slash_lsp.project.detect import is_project
from slash_lsp.project.disk import Disk
from slash_lsp.project.tracked import TrackedFiles

_NEVER_ENTERED = frozenset((".git", "node_modules", "site-packages", "__pycache__"))
_Skips = Callable[[str, Mapping[str, bool]], bool]


class PackageFiles(NamedTuple):
    """The files that show what a project publishes."""

    manifests: frozenset[tuple[str, str]] = frozenset()
    """Each package's directory, with a manifest's path in it."""
    skills: frozenset[str] = frozenset()
    """The path of each `SKILL.md`."""
    forced: frozenset[str] = frozenset()
    """The skills that git tracks although an ignore line matches them."""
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
) -> PackageFiles:
    """Walk the project, and record in `disk` what the result depends on.

    Home itself is not walked: it is huge, and holds the installed packages.
    """
    if is_within(environment.excluded_home or environment.home, environment.cwd):
        for name in _manifest_names():
            (disk or Disk(environment)).exists(os.path.join(environment.cwd, name))
        return files_around(environment.cwd, os.path.join(environment.cwd, SKILL_FILE))
    names = [(name.partition("/")[0], name) for name in _manifest_names()]
    starts = {start for start, _ in names}
    manifests, skills, forced, projects = set(), set(), set(), set()
    unlisted: set[str] = set()
    for folder in _walk(environment, unlisted, lambda directory, present: is_cancelled(), disk):
        directory, present = folder.path, folder.present
        if directory != environment.cwd and is_project(directory, present):
            projects.add(directory)
        if SKILL_FILE in present and folder.keeps(SKILL_FILE):
            skills.add(path := as_prefix(directory) + SKILL_FILE)
            if folder.matches(SKILL_FILE):
                forced.add(path)
        for start, name in () if starts.isdisjoint(present) else names:
            if (
                start in present
                and folder.keeps(start)
                and os.path.lexists(os.path.join(directory, name))
            ):
                manifests.add((directory, name))
    return PackageFiles(frozenset(manifests), *map(frozenset, (skills, forced, unlisted, projects)))


def files_around(root: str, path: str) -> PackageFiles:
    """Find, without a walk, the packages that one file lies in."""
    if not is_within(path, root) or _NEVER_ENTERED & set(path[len(root) :].split(os.sep)):
        return PackageFiles()
    directories = (above for above in lineage(os.path.dirname(path)) if is_within(above, root))
    manifests = (
        (directory, name)
        for directory in directories
        for name in _manifest_names()
        if os.path.lexists(file := os.path.normpath(os.path.join(directory, name))) or file == path
    )
    is_skill = os.path.basename(path) == SKILL_FILE
    return PackageFiles(frozenset(manifests), frozenset([path] * is_skill))


def project_directories(
    environment: Environment, skips: _Skips = lambda directory, present: False
) -> Iterator[tuple[str, Mapping[str, bool], Callable[[str], bool]]]:
    """Yield each directory that is not ignored, which names in it are folders, and which count."""
    for folder in _walk(environment, set(), skips):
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
    tracked = TrackedFiles(scan, scan.repository_root(rules.directory) or rules.directory)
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


def _manifest_names() -> list[str]:
    return [name for host in all_hosts() for name in host.patterns.manifests]
