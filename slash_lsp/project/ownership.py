"""Which project owns a document. The server and `check` both ask here."""

from collections.abc import Callable, Sequence
from os.path import normcase
from typing import NamedTuple

from slash_lsp.base.globs import matches_globs
from slash_lsp.catalog.scan import is_within
from slash_lsp.project.detect import project_above, project_in, prompting_host
from slash_lsp.project.project import Project
from slash_lsp.project.view import HostView


class Owner(NamedTuple):
    directory: str
    """The directory whose scan covers the document."""
    project: Project | None
    """That directory's project, or one nested in it; None until it has been scanned."""


def find_owner(
    path: str,
    key: str | None,
    roots: Sequence[str],
    home: str,
    project_at: Callable[[str], Project | None],
    *,
    is_directory: bool = False,
) -> Owner:
    """`key` is None if the document is no file. The first of `roots` serves what lies in none."""
    holders = (root for root in roots if key and is_within(normcase(path), normcase(root)))
    holder = max(holders, key=len, default=roots[0])
    # A link's target belongs to the folder that links to it, wherever it lies.
    for root in dict.fromkeys((holder, *roots)):
        project = outer.holder_of(key) if (outer := project_at(root)) else None
        if project and any(key in view.catalog.file_keys for view in project.views):
            return Owner(root, project)
    project = project_at(holder)
    inner = key and (project_in(path) if is_directory else project_above(path))
    if not inner or normcase(inner) in (normcase(holder), normcase(home)):
        return Owner(holder, project)
    if project and any(not view.package and view.reads(path) for view in project.views):
        return Owner(holder, project)
    if project and inner in project.nested:
        return Owner(holder, project if is_directory else project.nested[inner])
    return Owner(inner, project_at(inner))


def is_chat_file(view: HostView, path: str, key: str | None) -> bool:
    if key in view.catalog.file_keys:
        return False
    if path.endswith(".chat.md") or prompting_host(path):
        return True
    return matches_globs(view.settings.chat_patterns, view.environment.shorten(path))
