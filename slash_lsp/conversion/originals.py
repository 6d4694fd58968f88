"""Which commands and skills are converted."""

import os
from collections.abc import Iterator

from slash_lsp.catalog.scan import is_within
from slash_lsp.conversion.records import Original
from slash_lsp.project.hosts_for import judges
from slash_lsp.project.project import Project

_KINDS = ("file", "skill", "template")


def originals_in(project: Project, key: str) -> Iterator[Original]:
    """Yield what a file defines, as the host that it is written for reads it."""
    project = project.holder_of(key)
    for view in judges(project, key)[:1]:
        for entry in view.catalog.definitions_in(key):
            is_meant = entry.status != "not-loaded" or entry.is_blocked or not entry.is_deliberate
            is_readme = os.path.basename(entry.path or "").upper() == "README.MD"
            if entry.kind in _KINDS and is_meant and not is_readme:
                yield Original(project, view, entry)


def project_originals(project: Project) -> list[Original]:
    """Return the commands and skills of a project and its packages, but not of nested projects."""
    root = project.root
    return [
        original
        for key, path in sorted(project.checked_files().items(), key=lambda item: item[1])
        if project.holder_of(key) is project and is_within(path, root)
        for original in originals_in(project, key)
        if (origin := original.entry.origin).is_published
        or not (origin.is_installed or origin.level == "user")
    ]
