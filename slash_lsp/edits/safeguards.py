"""What a rename must keep: the files that git ignores, and the commands that settings hold back."""

import os
from collections.abc import Iterator, Sequence

from slash_lsp.base.problems import Fix, quoted
from slash_lsp.catalog.entries import Entry
from slash_lsp.catalog.files import SourceFile, file_key, place_key
from slash_lsp.catalog.ignore import Verdict, ignoring_line
from slash_lsp.catalog.parts import Definition
from slash_lsp.catalog.scan import Environment, Scan, is_within
from slash_lsp.hosts.base import Host
from slash_lsp.project.host_choice import hosts_to_verify
from slash_lsp.project.project import Project
from slash_lsp.project.view import HostView


def agents_in_use(project: Project, *, is_in_home: bool) -> list[str]:
    """Name the hosts that an edit must spare, even if the settings select only one of them."""
    return hosts_to_verify(_scan(project.environment), project.settings, is_in_home=is_in_home)


def is_safe_alone(view: HostView, entry: Entry, name: str, fix: Fix) -> bool:
    """Whether a rename that edits no other file keeps what is ignored or held back."""
    scan = _scan(view.environment)
    if any(_restriction_changes(view.host, (scan, scan), entry, entry._replace(name=name))):
        return False
    return not (fix.move and any(ignore_changes(view.environment, fix.move)))


def ignore_changes(
    environment: Environment, move: tuple[str, str], edited: Sequence[SourceFile] = ()
) -> Iterator[str]:
    """Describe each file that git would start or stop ignoring, given these edited files."""
    old, new = map(place_key, move)
    folders = [] if os.path.islink(old) else list(os.walk(old))
    carried = [
        SourceFile.unsaved(new + path[len(old) :], file.text)
        for folder, _, names in folders
        if ".gitignore" in names
        if (file := _scan(environment).load(path := os.path.join(folder, ".gitignore")))
    ]
    before, after = _scan(environment), _scan(environment, [*carried, *edited])
    cwd = file_key(environment.cwd)

    def verdict(scan: Scan, moved: str, rest: str) -> Verdict | None:
        parent = os.path.dirname(moved)
        root = scan.repository_root(parent) or (cwd if is_within(moved, cwd) else parent)
        return ignoring_line(scan, root, moved + rest)

    settled: tuple[str, ...] = ()
    for folder, _, names in folders or [(old, [], [""])]:
        if (folder + os.sep).startswith(settled) or ".git" in folder[len(old) :].split(os.sep):
            continue
        for name in sorted(names):
            rest = folder[len(old) :] + (name and os.sep + name)
            was, would = verdict(before, old, rest), verdict(after, new, rest)
            shown, target = environment.shorten(move[0] + rest), environment.shorten(move[1] + rest)
            if was and not would:
                line = f"{quoted(was.line)} in {environment.shorten(was.path)}"
                yield f"{line} ignores {shown}, but not {target}. Add a line for the new path."
            elif would and not was:
                line = f"{quoted(would.line)} in {environment.shorten(would.path)}"
                yield f"{line} ignores {target}, but not {shown}. Change that line or the name."
            elif was and would and all(_names_a_folder(v, rest) for v in (was, would)):
                settled += (folder + os.sep,)  # Such as `node_modules`, which is huge.
                break


def _names_a_folder(verdict: Verdict, path: str) -> bool:
    *folders, name = path.split(os.sep)
    return (last := verdict.line.strip("/")) in folders and last != name


def switch_changes(
    project: Project, moved: Sequence[tuple[Entry, SourceFile]], edited: Sequence[SourceFile]
) -> Iterator[str]:
    """Describe each setting, of any agent in use, that would start or stop holding a command back.

    `moved` pairs each command with its file as it would be.
    """
    before = project.with_guests(agents_in_use(project, is_in_home=True))
    if before is project:  # A setting may have been saved since the last scan.
        before = project.with_drafts()
    after = before.with_drafts(*edited, *(file for _, file in moved))
    scans = _scan(project.environment), _scan(project.environment, edited)
    for view in before.views:
        for entry, file in moved:
            old = view.catalog.best_in_file(entry.file.key) if entry.file else None
            if old and (new := after.view_like(view).catalog.best_in_file(file.key)):
                yield from _restriction_changes(view.host, scans, old, new)


def _restriction_changes(
    host: Host, scans: tuple[Scan, Scan], old: Entry, new: Entry
) -> Iterator[str]:
    """Describe how one agent's settings, before and after, treat two forms of a command apart."""
    was, would = host.restrictions(scans[0], old), host.restrictions(scans[1], new)
    shorten = scans[0].environment.shorten
    for setting in sorted(was.keys() - would.keys()):
        rule = f"{setting} in {shorten(was[setting])} applies to {quoted(old.name)}"
        yield f"{rule}, but not to {quoted(new.name)}. Add the new name there."
    for setting in sorted(would.keys() - was.keys()):
        rule = f"{setting} in {shorten(would[setting])} applies to {quoted(new.name)}"
        yield f"{rule}, but not to {quoted(old.name)}. Change that setting or the name."
    if is_switched_off(old) and new.status != "not-loaded":
        outcome = f"The rename would switch {quoted(old.name)} on in {host.agent}."
        yield f"{outcome} {old.reason} Make that cover the new name and path too."
    elif is_switched_off(new) and old.status != "not-loaded":
        outcome = f"The rename would switch {quoted(old.name)} off in {host.agent}."
        yield f"{outcome} {new.reason} Change that setting or the name."


def is_switched_off(entry: Definition) -> bool:
    return entry.status == "not-loaded" and entry.is_deliberate


def _scan(environment: Environment, files: Sequence[SourceFile] = ()) -> Scan:
    for file in files:
        file.is_draft = True
    return Scan(environment, {}, {file.key: file for file in files})
