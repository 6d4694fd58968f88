"""Telling which agents a project uses, from the folders that they keep."""

import os
from collections.abc import Collection, Container, Iterable, Iterator, Mapping
from fnmatch import fnmatchcase
from functools import cache, lru_cache
from string import Template
from typing import NamedTuple

from slash_lsp.catalog.scan import Environment, Scan, is_within
from slash_lsp.hosts import all_hosts, get_host, host_names
from slash_lsp.hosts.base import Host


class Signs(NamedTuple):
    """The agents that show. Each host's name maps to the path that shows it."""

    in_use: Mapping[str, str]
    at_home: Mapping[str, str]
    is_project_marked: bool
    """Whether an agent's own folder is in the project."""
    stand_ins: Mapping[str, str]
    """For a shared folder that no agent in use reads, the host that judges it."""


def find_signs(scan: Scan) -> Signs:
    hosts, folders = all_hosts(), _project_folders(scan)
    in_project = _shown(scan, ((h, p) for h in hosts for p in _paths(folders, h.patterns.signs)))
    at_home = _shown(scan, ((host, path) for host in hosts for path in _home_paths(scan, host)))
    in_use = in_project | {
        name: path
        for name, path in at_home.items()
        if name not in in_project and (not in_project or get_host(name).is_in_use_from_home)
    }
    read = {sign for name in in_use for sign in get_host(name).patterns.folder_paths}
    places = folders if in_project else (*folders, scan.home)
    weak = _shown(
        scan,
        (
            (host, path)
            for host in hosts
            for sign in host.patterns.weak_signs
            if sign not in read and (not in_project or sign in host.patterns.folder_paths)
            for path in _paths(places, [sign])
        ),
    )
    in_use, stand_ins = (in_use, weak) if in_project else (weak | in_use, {})
    return Signs(in_use, at_home, bool(in_project), stand_ins)


def folder_with(scan: Scan, names: Collection[str]) -> str | None:
    """Return the project's nearest folder that holds one of these paths."""
    folders = _project_folders(scan)
    return next((each for each in folders if any(map(scan.exists, _paths([each], names)))), None)


def _project_folders(scan: Scan) -> list[str]:
    """Return the folders up to the repository's root; without one, up to an agent's folder."""
    root, folders = scan.repository_root(scan.cwd), []
    signs = [sign for host in all_hosts() for sign in host.patterns.signs]
    for folder in scan.upwards(root):
        if folder == scan.home != scan.cwd:
            break
        folders.append(folder)
        if not root and any(map(scan.exists, _paths([folder], signs))):
            break
    return folders


def _paths(folders: Iterable[str], names: Collection[str]) -> Iterator[str]:
    return (os.path.normpath(os.path.join(folder, name)) for folder in folders for name in names)


def _home_paths(place: Scan | Environment, host: Host) -> Iterator[str]:
    signs = (Template(sign).safe_substitute(place.variables) for sign in host.patterns.home_signs)
    return _paths([place.home], [*host.patterns.signs, *(s for s in signs if s[:1] not in "$")])


def _shown(scan: Scan, candidates: Iterable[tuple[Host, str]]) -> dict[str, str]:
    shown: dict[str, str] = {}
    for host, path in candidates:
        if host.name not in shown and scan.exists(path):
            shown[host.name] = path
    return shown


def is_in_own_folder(environment: Environment, host: Host, path: str) -> bool:
    """Whether a path lies in a folder that is this agent's alone, in any project or in home."""
    spelled = f"/{environment.shorten(path).replace(os.sep, '/')}/"
    return any(f"/{sign}/" in spelled for sign in host.patterns.signs) or any(
        is_within(path, folder) and not is_within(environment.cwd, folder)
        for folder in _home_paths(environment, host)
    )


def is_in_home(environment: Environment, path: str) -> bool:
    """Whether a path lies in home, and not in the project."""
    cwd, home, *_ = environment
    return is_within(path, home) and (cwd == home or not is_within(path, cwd))


@lru_cache(maxsize=256)
def prompting_host(path: str) -> str | None:
    """Return the host that opens this file in `$EDITOR`, if there is one."""
    path = "/" + path.replace("\\", "/")
    for host in all_hosts():
        if any(fnmatchcase(path, f"*/{glob}") for glob in host.patterns.prompt_files):
            return host.name
    return None


def guests_for(environment: Environment, path: str) -> frozenset[str]:
    """Return the hosts that one document may need, whether or not the project uses them."""
    if name := prompting_host(path):
        return frozenset([name])
    guests = {host.name for host in all_hosts() if is_in_own_folder(environment, host, path)}
    spelled = path.replace(os.sep, "/")
    shared = {h.name for h in all_hosts() for s in h.patterns.weak_signs if f"/{s}/" in spelled}
    if shared and is_in_home(environment, path):
        guests.update(find_signs(Scan(environment, {}, {})).at_home)
    return frozenset(guests | shared)


@lru_cache(maxsize=256)
def project_above(path: str) -> str | None:
    """For a file in a folder such as `.claude/commands`, return the parent of `.claude`."""
    spelled = path.replace(os.sep, "/")
    start = max(spelled.rfind(folder) for folder in _folder_paths(*host_names()))
    return os.path.normpath(path[:start] + os.sep) if start >= 0 else None


def project_in(directory: str) -> str | None:
    """As `project_above`, for a directory, which may itself be the project."""
    marks = _marks(*host_names())
    if is_project(directory, {mark[0] for mark in marks}):
        return directory
    parent, name = os.path.split(directory)
    return parent if (name,) in marks else project_above(os.path.join(directory, ""))


def is_project(directory: str, names: Container[str]) -> bool:
    """Whether a directory has what marks a project. Only these names in it are tried."""
    marks = (mark for mark in _marks(*host_names()) if mark[0] in names)
    return any(os.path.exists(os.path.join(directory, *mark)) for mark in marks)


@cache
def _marks(*hosts: str) -> set[tuple[str, ...]]:
    patterns = [get_host(name).patterns for name in hosts]
    roots = {(root,) for each in patterns for root in (*each.roots, *each.definitions)}
    return {*roots, *(mark for each in patterns for mark in each.inner_marks)}


@cache
def _folder_paths(*hosts: str) -> set[str]:
    folders = (folder for host in map(get_host, hosts) for folder in host.patterns.folders)
    return {f"/{f.root}/{name}/" for f in folders for name in (f.name, *f.lookalikes)}
