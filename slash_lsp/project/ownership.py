"""Which project and which host own a document. The server and `check` both ask here."""

import os
from collections.abc import Callable, Container, Sequence
from fnmatch import fnmatchcase
from functools import cache, lru_cache
from os.path import normcase
from typing import NamedTuple

from slash_lsp.base.globs import matches_globs
from slash_lsp.catalog.scan import is_within
from slash_lsp.hosts import DEFAULT_HOST, all_hosts, get_host, host_names
from slash_lsp.project.project import Project
from slash_lsp.project.view import HostView


class Owner(NamedTuple):
    directory: str
    """Where the agent is taken to be started."""
    default_host: str
    """The host there, unless the settings name one."""
    view: HostView | None
    """The host's view of that directory; None until it has been scanned."""


def find_owner(
    name: str,
    key: str | None,
    roots: Sequence[str],
    home: str,
    project_at: Callable[[str, str], Project | None],
    *,
    is_directory: bool = False,
) -> Owner:
    """Decide which project and host own a document.

    `name` is its path, and `key` is None if it is no file. The first of `roots` serves what lies in
    none of them. `snapshot_at` takes a directory and a default host.
    """
    holders = (root for root in roots if key and is_within(normcase(name), normcase(root)))
    holder = max(holders, key=len, default=roots[0])
    # A link's target belongs to the folder that links to it, wherever it lies.
    for root in dict.fromkeys((holder, *roots)):
        project = project_at(root, DEFAULT_HOST)
        if project and (views := project.views_of(key)):
            return Owner(root, DEFAULT_HOST, views[0])
    project = project_at(holder, DEFAULT_HOST)
    for view in project.views if project and key else ():
        if not view.package and view.reads(name):
            return Owner(holder, DEFAULT_HOST, view)
    nested = _project_in(name) if is_directory else project_above(name)
    default_host = (None if nested else agent_of(name)) or DEFAULT_HOST
    is_another = key and nested and normcase(nested) not in (normcase(holder), normcase(home))
    directory = nested if nested and is_another else holder
    project = project_at(directory, default_host)
    return Owner(directory, default_host, _view_for(project, name, key) if project else None)


def _view_for(project: Project, path: str, key: str | None) -> HostView:
    """Return a command file's view, or for any other document that of the package it lies in."""
    main = project.main
    if not key or project.views_of(key) or is_chat_file(main, path, key):
        return project.view_of(key)
    around = [
        view
        for view in project.views
        if view.catalog.packages and is_within(path, view.package or "")
    ]
    nearest = max(around, key=lambda view: len(view.package or ""), default=main)
    # Beside a package at the root, a document is more likely about the project's own commands.
    is_in_plugin = any(
        is_within(path, p) for p in nearest.catalog.packages - {main.environment.cwd}
    )
    own = (entry for entry in main.catalog.entries if entry.origin.level == "project")
    return nearest if nearest is main or is_in_plugin or not any(own) else main


def is_chat_file(view: HostView, path: str, key: str | None) -> bool:
    if view.catalog.in_file(key):
        return False
    if path.endswith(".chat.md") or agent_of(path):
        return True
    return matches_globs(view.settings.chat_patterns, view.environment.shorten(path))


@lru_cache(maxsize=256)
def agent_of(path: str) -> str | None:
    """Return the host that opens this file in `$EDITOR`, if there is one."""
    path = "/" + path.replace("\\", "/")
    for host in all_hosts():
        if any(fnmatchcase(path, f"*/{glob}") for glob in host.patterns.prompt_files):
            return host.name
    return None


@lru_cache(maxsize=256)
def project_above(path: str) -> str | None:
    """For a file in a folder such as `.claude/commands`, return the parent of `.claude`."""
    spelled = path.replace(os.sep, "/")
    start = max(spelled.rfind(folder) for folder in _folder_paths(*host_names()))
    return os.path.normpath(path[:start] + os.sep) if start >= 0 else None


def _project_in(directory: str) -> str | None:
    marks = _marks(*host_names())
    if is_project(directory, {mark[0] for mark in marks}):
        return directory
    parent, name = os.path.split(directory)
    return parent if (name,) in marks else project_above(os.path.join(directory, ""))


def is_project(directory: str, names: Container[str]) -> bool:
    """Whether a directory has a folder that marks a project. Only these names in it are tried."""
    marks = (mark for mark in _marks(*host_names()) if mark[0] in names)
    return any(os.path.isdir(os.path.join(directory, *mark)) for mark in marks)


@cache
def _marks(*hosts: str) -> set[tuple[str, ...]]:
    patterns = [get_host(name).patterns for name in hosts]
    roots = {(root,) for each in patterns for root in each.roots}
    return {*roots, *(mark for each in patterns for mark in each.inner_marks)}


@cache
def _folder_paths(*hosts: str) -> set[str]:
    folders = (folder for host in map(get_host, hosts) for folder in host.patterns.folders)
    return {f"/{f.root}/{name}/" for f in folders for name in (f.name, *f.lookalikes)}
