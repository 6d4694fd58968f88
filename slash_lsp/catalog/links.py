"""Which of a project's links are read. A clone can link a command to any of the user's secrets."""

import os

from slash_lsp.base.problems import Fault
from slash_lsp.catalog.files import SourceFile
from slash_lsp.catalog.git import common_directory
from slash_lsp.catalog.ignore import ignoring_line
from slash_lsp.catalog.scan import Scan, is_within, lineage

_COMMAND_FOLDERS = frozenset(("command", "commands", "prompts", "skill", "skills"))
WITHHELD = Fault(
    "not-loaded",
    "It leads out of the project or to a private file, so slash-lsp does not read it, but the "
    "agent may. Remove the link or setting unless it is yours. To check the file, copy it here.",
)


def withheld(scan: Scan, path: str, key: str) -> SourceFile | None:
    """Return an empty stand-in, if a project's link leads to what may be a secret."""
    if key == path or not (root := _project_of(scan, path)):
        return None
    real = scan.key(root)
    ending = os.path.splitext(path)[1]
    is_same_kind = key.endswith(ending) and os.path.basename(key) != "config.toml"
    if not is_within(key, real):
        is_shown = is_same_kind and _is_shared(scan, real, key)
    else:
        is_shown = is_same_kind or not _is_private(scan, root, path, key)
    return None if is_shown or not os.path.exists(key) else SourceFile(key, fault=WITHHELD)


def is_personal(scan: Scan, path: str) -> bool:
    """Whether a path that a project's settings name lies among the user's own documents."""
    home = scan.excluded_home or scan.home
    if _project_of(scan, path) or not is_within(key := scan.key(path), scan.key(home)):
        return False
    is_in_cwd = is_within(key, scan.key(scan.cwd))
    return not is_in_cwd and _COMMAND_FOLDERS.isdisjoint(key[len(scan.key(home)) :].split(os.sep))


def _project_of(scan: Scan, path: str) -> str | None:
    """Return the project that supplies a path; None if it lies in the user's own folders."""
    home = scan.excluded_home or scan.home
    root = scan.root_of(scan.cwd)
    if is_within(home, root):  # Home is no project, even where a repository holds its dotfiles.
        if is_within(path, home) and (scan.cwd == home or not is_within(path, scan.cwd)):
            return _project_above(scan, path, home)
        root = scan.cwd if is_within(scan.cwd, home) else root
    if is_within(path, root):
        return root
    if os.path.isfile(os.path.join(root, ".git")):  # A worktree may use its main checkout's.
        main = os.path.dirname(common_directory(scan, root))
        if is_within(path, main) and not is_within(home, main):
            return main
    return _project_above(scan, path, home)


def _project_above(scan: Scan, path: str, home: str) -> str | None:
    """Return the folder above the working directory that has a path in one of its agent folders."""
    above = (each for each in lineage(scan.cwd) if not is_within(home, each))
    return next((each for each in above if path.startswith(each + os.sep + ".")), None)


def _is_private(scan: Scan, root: str, path: str, key: str) -> bool:
    """Whether a link leads to a hidden or ignored file, such as `.env` or `.git/config`."""
    target = os.path.relpath(key, scan.key(root))
    if target == os.path.relpath(path, root):
        return False
    is_hidden = any(part.startswith(".") for part in target.split(os.sep))
    return is_hidden or bool(ignoring_line(scan, root, os.path.join(root, target)))


def _is_shared(scan: Scan, root: str, key: str) -> bool:
    """Whether a file outside the project is where people keep the commands that they share."""
    if scan.excluded_home:
        return False
    folders = key.split(os.sep)[len(os.path.dirname(root).split(os.sep)) : -1]
    is_beside = is_within(key, os.path.dirname(root))
    if not _COMMAND_FOLDERS.isdisjoint(folders if is_beside else key.split(os.sep)[:-1]):
        return True
    is_plain = key.endswith(".md") and not any(folder.startswith(".") for folder in folders)
    return (
        is_beside and is_plain and not (scan.is_for_report or is_within(key, scan.key(scan.home)))
    )
