"""Changing a finding about a file's text by what the repository around the file shows."""

import os
import re
from collections.abc import Iterable, Sequence
from pathlib import PurePath

from slash_lsp.base.problems import Problem
from slash_lsp.catalog.entries import Entry
from slash_lsp.catalog.scan import is_within, lineage
from slash_lsp.diagnostics.rules.header import QUOTE_VALUE
from slash_lsp.formats.markdown import CodeRegions
from slash_lsp.project.disk import Disk
from slash_lsp.project.project import Project
from slash_lsp.project.view import HostView

_HOSTS_OWN = frozenset(
    "literal-dollar argument-mismatch frontmatter-value shell-refused accidental-shell".split()
)
_PLUGIN_ROOT = "CLAUDE_PLUGIN_ROOT"


def reweighed(
    project: Project,
    view: HostView,
    judges: Sequence[HostView],
    key: str,
    disk: Disk,
    problems: list[Problem],
) -> list[Problem]:
    entry = view.catalog.best_in_file(key)
    if not entry or not entry.file:
        return problems
    literal_reader = _reader_of_escapes(judges, entry, key)
    changed = []
    for problem in problems:
        if problem.code == "not-replaced":
            changed.append(_not_replaced(project, view, entry, disk, problem))
        elif view.is_stand_in and _is_hosts_own(problem):
            changed.append(problem._replace(severity="hint"))
        elif literal_reader and problem.code == "literal-dollar":
            changed.append(_for_both(literal_reader, entry.file.text, problem))
        else:
            changed.append(problem)
    return changed


def _is_hosts_own(problem: Problem) -> bool:
    """Whether it comes of how this host reads a skill, which says nothing of other agents."""
    return problem.code in _HOSTS_OWN and all(fix.title != QUOTE_VALUE for fix in problem.fixes)


def _reader_of_escapes(judges: Sequence[HostView], entry: Entry, key: str) -> str | None:
    """Return another agent of the package, which would send this host's escape as it is."""
    for view in judges:
        other = view.catalog.best_in_file(key)
        if not (entry.dialect and other and other.dialect):
            continue
        if other.dialect.arguments.literal_dollar != entry.dialect.arguments.literal_dollar:
            return view.host.agent
    return None


def _for_both(agent: str, text: str, problem: Problem) -> Problem:
    """Warn against an escape in code. In prose it does no harm."""
    if not problem.fixes or not CodeRegions(text).at(problem.span.start):
        return problem
    advice = (
        f"{agent} reads this file too, and would keep that escape. For both, "
        "move the code into a bundled file."
    )
    return problem._replace(message=f"{problem.message} {advice}")


def _not_replaced(
    project: Project, view: HostView, entry: Entry, disk: Disk, problem: Problem
) -> Problem:
    text = entry.file.text if entry.file else ""
    written = problem.span.of(text)
    if written == "$ARGUMENTS":
        # The model has the user's message, so it can tell what the word stands for.
        region = CodeRegions(text).at(problem.span.start)
        is_noun = not region or region.span.of(text).strip("`") == written
        if region and region.language in ("", "text", "yaml"):
            before = text[max(0, problem.span.start - 10) : problem.span.start]
            is_noun |= bool(re.search(r"(?:\w:|\b(?:from|in|of)) \Z", before))
        is_idle = (
            is_noun and entry.kind == "skill" and _original(project.views, entry, disk, written)
        )
        return problem._replace(severity="hint") if is_idle else problem
    if not (variable := re.fullmatch(r"\$\{?(CLAUDE_\w+)\}?", written)):
        return problem
    if "{" not in written and _is_exported(disk, entry, variable[1]):
        return problem._replace(severity="hint")
    problem = problem._replace(shared_cause=f"{entry.origin.directory} {variable[1]}")
    if entry.origin.package or not variable[1].startswith("CLAUDE_PLUGIN_"):
        return problem
    # On another host, the plugin itself would fare no better.
    own = (each for each in project.views if each.host is view.host)
    if not (original := _original(own, entry, disk, written)):
        return problem
    advice = (
        f"This copies {view.environment.shorten(original)}, where it works. "
        "Install that plugin instead, or put a real path in its place when you copy."
    )
    return problem._replace(message=f"{problem.message.partition('. ')[0]}. {advice}")


def _original(views: Iterable[HostView], entry: Entry, disk: Disk, written: str) -> str | None:
    """Return the file of this name in one of the repository's plugins, if it has this text too."""
    name = PurePath(entry.path or "").parts[-2:]
    for view in (view for view in views if view.package):
        for path in _plugin_files(view).get(name, ()):
            if (file := disk.read(path)) and written in file.text:
                return path
    return None


def _plugin_files(view: HostView) -> dict[tuple[str, ...], list[str]]:
    def by_name() -> dict[tuple[str, ...], list[str]]:
        files: dict[tuple[str, ...], list[str]] = {}
        for entry in view.catalog.entries:
            if entry.path and _PLUGIN_ROOT in entry.origin.variables:
                files.setdefault(PurePath(entry.path).parts[-2:], []).append(entry.path)
        return files

    return view.catalog.derived(_plugin_files, by_name)


def _is_exported(disk: Disk, entry: Entry, name: str) -> bool:
    """Whether a hook in a folder above the file gives the shell this variable."""
    folders = lineage(os.path.dirname(entry.path or ""))
    for folder in (each for each in folders if is_within(each, disk.environment.cwd)):
        hooks = os.path.join(folder, "hooks")
        paths = [os.path.join(hooks, c.name) for c in disk.children(hooks) if not c.is_directory]
        files = map(disk.read, (os.path.join(folder, "settings.json"), *paths))
        if any(file and f"export {name}=" in file.text for file in files):
            return True
    return False
