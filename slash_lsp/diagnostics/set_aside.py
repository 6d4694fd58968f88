"""Signs that a file which the host does not load is left that way on purpose."""

import os
import re

from slash_lsp.catalog.entries import Entry
from slash_lsp.catalog.scan import is_within
from slash_lsp.catalog.walk import SKILL_FILE
from slash_lsp.project.disk import Disk
from slash_lsp.project.unshipped import is_archive
from slash_lsp.project.view import HostView

_SHARE_OF_A_COPY = 0.8
_FEWEST_LINES_OF_A_COPY = 3


def is_set_aside(view: HostView, entry: Entry, disk: Disk) -> bool:
    is_superseded = is_flat_skill(entry) and not entry.proper_path
    return (
        is_superseded
        or _is_archived(entry)
        or _is_in_unlisted_group(view, entry)
        or _is_spare_copy(view, entry)
        or _is_twin_of_only_skill(view, entry, disk)
    )


def is_near_copy(entry: Entry, original: str | None, disk: Disk) -> bool:
    """Whether another file has most lines of its body, so that little is lost without it."""
    if not (entry.dialect and original and (file := disk.read(original))):
        return False
    lines = set(map(str.strip, entry.read().body.text.splitlines())) - {""}
    shared = len(lines.intersection(map(str.strip, file.text.splitlines())))
    return shared >= max(_FEWEST_LINES_OF_A_COPY, _SHARE_OF_A_COPY * len(lines))


def _is_twin_of_only_skill(view: HostView, entry: Entry, disk: Disk) -> bool:
    """Whether it repeats a SKILL.md that loads in place of its whole folder of skills."""
    if entry.kind != "skill" or not entry.origin.directory:
        return False
    path = os.path.join(entry.origin.directory, SKILL_FILE)
    only = view.catalog.best_in_file(disk.scan.key(path))
    return bool(only and only.status == "active" and is_near_copy(entry, path, disk))


def is_flat_skill(entry: Entry) -> bool:
    """Whether it is a skill that is saved as `<name>.md`."""
    return (
        entry.kind == "skill" and os.path.basename(entry.path or "").upper() != SKILL_FILE.upper()
    )


def reader_of(view: HostView, entry: Entry) -> str | None:
    """Return a command or skill that names a flat skill by its path, and so can use it as it is."""
    if not is_flat_skill(entry):
        return None
    readers = view.catalog.derived(_readers, lambda: _readers(view))
    return readers.get(os.path.basename(entry.path or ""))


def _readers(view: HostView) -> dict[str, str]:
    return {
        name: each.path
        for each in view.catalog.definitions
        if each.file and each.path and not each.origin.is_installed
        if each.status != "not-loaded" or each.is_blocked
        for name in each.file.fact(_flat_skills_named)
    }


def _flat_skills_named(text: str) -> frozenset[str]:
    return frozenset(re.findall(r"skills/([\w-]++\.md)\b", text))


def _is_archived(entry: Entry) -> bool:
    below = (entry.path or "").removeprefix(entry.origin.directory or os.devnull)
    # A skill's own folder has its name, which may be `archive`.
    groups = below.split(os.sep)[: -2 if entry.kind == "skill" else -1]
    return below != entry.path and any(map(is_archive, groups))


def is_supporting_page(entry: Entry) -> bool:
    """Whether it has no header and is set apart from a package's commands, for them to read."""
    origin, (folder, name) = entry.origin, os.path.split(entry.path or "")
    is_below = origin.directory and is_within(os.path.dirname(folder), origin.directory)
    is_apart = is_below or name.startswith("_")
    is_command = origin.package and origin.kind == "file" and name.endswith(".md")
    return bool(is_apart and is_command and entry.file and not entry.file.text.startswith("---"))


def _is_spare_copy(view: HostView, entry: Entry) -> bool:
    """Whether it is a skill that is filed too deep, beside one of its name that loads."""
    folder, directory = os.path.dirname(entry.path or ""), entry.origin.directory
    if entry.kind != "skill" or not directory or os.path.dirname(folder) == directory:
        return False
    twins = (each for each in view.catalog.named(entry.name) if each.status == "active")
    return any(twin.origin.directory == directory for twin in twins)


def _is_in_unlisted_group(view: HostView, entry: Entry) -> bool:
    """Whether its package ships other groups of skills, and none of this one, such as drafts."""
    origin, group = entry.origin, _group_of(entry)
    if not origin.package or origin.kind != "skill" or os.path.dirname(group) != origin.directory:
        return False
    shipped = view.catalog.derived(_shipped_groups, lambda: _shipped_groups(view))
    groups = shipped.get(origin.directory)
    return bool(groups and group not in groups)


def _shipped_groups(view: HostView) -> dict[str, set[str]]:
    """Return the folders that hold a package's loaded skills, by the folder above them."""
    shipped: dict[str, set[str]] = {}
    for entry in view.catalog.entries:
        if entry.origin.package and entry.origin.kind == "skill" and entry.status != "not-loaded":
            group = _group_of(entry)
            shipped.setdefault(os.path.dirname(group), set()).add(group)
    return shipped


def _group_of(skill: Entry) -> str:
    return os.path.dirname(os.path.dirname(skill.path or ""))
