"""Files that a command attaches and that are not there."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence

from slash_lsp.base.problems import Problem, quoted
from slash_lsp.catalog.ignore import ignoring_line
from slash_lsp.catalog.scan import is_within
from slash_lsp.diagnostics.registry import CommandFile, file_rule
from slash_lsp.index.attachments import in_file, resolve
from slash_lsp.index.path_wording import is_hedged
from slash_lsp.project.disk import Disk
from slash_lsp.project.view import HostView
from slash_lsp.prompts.inclusions import Attachment, is_plainly_a_path

# Naming one of these asks what kind of project this is.
_CONVENTIONAL = (
    r"package(?:-lock)?\.json|[jt]sconfig\.json|[\w.-]+\.config\.[cm]?[jt]s|\.env[\w.]*|pom\.xml"
    r"|pyproject\.toml|requirements\.txt|setup\.py|Cargo\.toml|go\.mod|(?:docker-)?compose\.ya?ml"
)
# The start of a path that tells nothing by its absence: a hidden folder, the scope of a package as
# in `@babel/core.js`, or a library such as `@Next.js`.
_MAY_BE_NO_FOLDER = (
    r"\.\w[^/]*(?=/)|(?!(?:src|lib|app|docs|tests?|scripts)/)[a-z][\w-]*(?=/.*\.(?:[cm]?js|css)$)"
    r"|[A-Z]\w*\.js$"
)
_DECORATOR = r"[a-z_.]+\.(?:tool|route|get|post|put|delete|command|option|fixture|task|wraps)"


@file_rule
def missing_file(file: CommandFile) -> Iterable[Problem]:
    entry = file.entry
    # A package's paths belong to whichever project it is used in.
    if entry.origin.package or entry.origin.is_published or not (found := in_file(entry)):
        return ()
    assert entry.file, "only a file has attachments"
    view, disk = file.view, file.disk
    text, folder = entry.file.text, os.path.dirname(entry.path or "")
    needed = tuple(
        item
        for item in found
        if entry.origin.level == "project" or item.path.startswith("~/")
        if not is_hedged(text, item.span) and not re.fullmatch(_CONVENTIONAL, item.path)
        # The model is told a skill's folder, and finds the file there.
        if entry.kind != "skill" or not disk.exists(os.path.join(folder, item.path))
    )
    return () if _is_for_another_project(file, found) else missing_attachments(view, disk, needed)


@file_rule
def ignored_file(file: CommandFile) -> Iterator[Problem]:
    entry = file.entry
    syntax = entry.dialect.inclusions.attachments if entry.dialect else None
    if not syntax or not syntax.ignore_file or not (found := in_file(entry)):
        return
    if entry.origin.level != "project" or entry.origin.is_published:
        return
    view, disk, cwd = file.view, file.disk, file.view.environment.cwd
    for span, path in found:
        target = resolve(view, path)
        if not is_within(target, cwd) or not disk.ask(os.path.isfile, target):
            continue
        if verdict := ignoring_line(disk.scan, cwd, target, syntax.ignore_file):
            message = (
                f"{view.host.agent} leaves {quoted(path, 80)} out, because {quoted(verdict.line)} "
                f"in {view.environment.shorten(verdict.path)} ignores it. Move the file, or add a "
                f"`!` line for it to `{syntax.ignore_file}`."
            )
            yield Problem("missing-file", span, message)


def _is_for_another_project(file: CommandFile, found: Sequence[Attachment]) -> bool:
    """Whether a file names several paths, and none of their top folders exists."""
    paths = {
        item.path
        for item in found
        if is_plainly_a_path(item.path) or item.path.count("/") > 1 or item.path.endswith("/")
    }
    starts = (re.sub(r"(?<=[^./~])/.*", "", path) for path in paths)
    return len(paths) > 1 and not any(
        file.disk.exists(resolve(file.view, start)) for start in starts
    )


def missing_attachments(
    view: HostView, disk: Disk, found: Sequence[Attachment]
) -> Iterator[Problem]:
    for span, path in found:
        if not is_plainly_a_path(path) or re.fullmatch(_DECORATOR, path):
            continue
        target = resolve(view, path)
        # The absence of a folder that a tool makes later, or another machine has, tells nothing.
        if path.startswith("~/") and not disk.exists(os.path.dirname(target)):
            continue
        if (start := re.match(_MAY_BE_NO_FOLDER, path)) and not disk.exists(
            resolve(view, start[0])
        ):
            continue
        if not disk.exists(target):
            message = (
                f"{quoted(path, 80)} does not exist, so {view.host.agent} silently attaches "
                "nothing. Paths count from the working directory."
            )
            yield Problem("missing-file", span, message)
