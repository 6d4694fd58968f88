"""Finding the manifests and loose skills below a project."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from slash_lsp.catalog.ignore import IgnoreRules
from slash_lsp.catalog.scan import Environment, Scan, as_prefix, is_within, lineage
from slash_lsp.catalog.walk import ENVIRONMENT_MARKS, SKILL_FILE
from slash_lsp.hosts import all_hosts

if TYPE_CHECKING:
    from threading import Event

_NEVER_ENTERED = frozenset((".git", "node_modules", "site-packages", "__pycache__"))


class PackageFiles(NamedTuple):
    """The files that show what a project publishes."""

    manifests: frozenset[tuple[str, str]] = frozenset()
    """Each package's directory, with a manifest's path in it."""
    skills: frozenset[str] = frozenset()
    """The path of each `SKILL.md`."""

    def merged(self, other: "PackageFiles") -> "PackageFiles":
        return PackageFiles(self.manifests | other.manifests, self.skills | other.skills)

    def directories(self, names: Sequence[str]) -> list[str]:
        """Return the directories with these manifests: in that order, then outermost first."""
        found = sorted(
            (names.index(name), len(path), path) for path, name in self.manifests if name in names
        )
        return list(dict.fromkeys(path for *_, path in found))


def find_package_files(environment: Environment, stop: "Event | None" = None) -> PackageFiles:
    """Walk the project. Home itself is none: it is huge, and holds the installed packages."""
    if is_within(environment.excluded_home or environment.home, environment.cwd):
        return files_around(environment.cwd, os.path.join(environment.cwd, SKILL_FILE))
    names = [(name.partition("/")[0], name) for name in _manifest_names()]
    starts = {start for start, _ in names}
    manifests, skills = set(), set()
    for directory, present, is_kept in project_directories(environment, stop):
        if SKILL_FILE in present and is_kept(SKILL_FILE):
            skills.add(as_prefix(directory) + SKILL_FILE)
        for start, name in () if starts.isdisjoint(present) else names:
            if (
                start in present
                and is_kept(start)
                and os.path.lexists(os.path.join(directory, name))
            ):
                manifests.add((directory, name))
    return PackageFiles(frozenset(manifests), frozenset(skills))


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
    environment: Environment,
    stop: "Event | None" = None,
    skips: Callable[[str, Mapping[str, bool]], bool] = lambda directory, present: False,
) -> Iterator[tuple[str, Mapping[str, bool], Callable[[str], bool]]]:
    """Yield each directory that is not ignored, which names in it are folders, and which count."""
    top = IgnoreRules.around(Scan(environment, {}, {}), environment.cwd, needs_repository=False)
    pending = [(environment.cwd, top, "")]
    while pending and not (stop and stop.is_set()):
        directory, rules, name = pending.pop()
        try:
            with os.scandir(directory) as entries:
                present = {entry.name: entry.is_dir(follow_symlinks=False) for entry in entries}
        except OSError:
            continue
        if name and (not ENVIRONMENT_MARKS.isdisjoint(present) or skips(directory, present)):
            continue
        rules = rules.below(name, present) if name else rules
        is_kept = partial(_is_kept, rules, present)
        yield directory, present, is_kept
        for child, is_directory in present.items():
            if is_directory and child not in _NEVER_ENTERED and is_kept(child):
                pending.append((as_prefix(directory) + child, rules, child))


def _is_kept(rules: IgnoreRules, present: Mapping[str, bool], name: str) -> bool:
    verdict = rules.verdict(name, is_directory=present[name])
    return not (verdict and verdict.is_ignored)


def _manifest_names() -> list[str]:
    return [name for host in all_hosts() for name in host.patterns.manifests]
