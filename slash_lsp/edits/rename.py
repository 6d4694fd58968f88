"""Renaming a command, and following a file or folder that the user moves."""

import contextlib
import json
import os
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from slash_lsp.base.problems import Fix, InputError, quoted
from slash_lsp.base.text import Edit, Span, apply_edits
from slash_lsp.catalog.entries import Entry
from slash_lsp.catalog.files import SourceFile, file_key
from slash_lsp.catalog.scan import is_within
from slash_lsp.edits.naming import (
    own_name_span,
    refusal,
    renamed_value,
    renaming,
    require_own_file,
    twin_name_span,
)
from slash_lsp.edits.safeguards import ignore_changes, is_switched_off, switch_changes
from slash_lsp.formats.json import locate_values, parse_json
from slash_lsp.index.documents import Document
from slash_lsp.index.precedence import label
from slash_lsp.index.records import SearchedText
from slash_lsp.index.references import path_references, references
from slash_lsp.project.project import Project
from slash_lsp.project.view import HostView

_SETTINGS_ENDINGS = (".json", ".jsonc", "ignore")


class Change(NamedTuple):
    text: SearchedText
    edit: Edit
    is_certain: bool = True


class Renaming(NamedTuple):
    changes: list[Change]
    move: tuple[str, str] | None = None
    refused: tuple[str, ...] = ()
    """The new names that are taken or would not run, and to which no call is changed."""
    harm: str | None = None
    """A warning that the move changes what git ignores or settings hold back."""


def name_at(entry: Entry, at: Span, document: Document) -> str:
    """Return the name that a rename would change. Raises InputError if there is none."""
    _, file = require_own_file(entry)
    if (typed := at.of(document.text)) in entry.aliases:
        message = f"{quoted(typed)} is a second name of {quoted(entry.name)}."
        raise refusal(f"{message} Rename it in the command's frontmatter.")
    span = own_name_span(entry) if file.key == document.key and not typed else None
    second = entry.origin.prefix + entry.read().string("name") if span else None
    is_second = span and span.touches(at.start) and second in entry.aliases
    return second if second and is_second else entry.name


def rename(
    project: Project,
    view: HostView,
    entry: Entry,
    old: str,
    typed: str,
    texts: Sequence[SearchedText],
) -> Renaming:
    """Return all that changes with one of a command's names. Raises InputError to refuse."""
    renamed, fix = checked_rename(project, view, entry, typed, old)
    changes = [*_definition_changes(entry, fix.edits), *_call_changes(view, entry, renamed, texts)]
    changes += _path_changes(view, fix.move, texts)
    file = _as_moved(entry, fix.edits, fix.move)
    if harm := next(_harms(project, fix.move, [(entry, file)], changes), None):
        raise refusal(harm)
    return Renaming(changes, fix.move)


def follow_move(
    project: Project, view: HostView, move: tuple[str, str], texts: Sequence[SearchedText]
) -> Renaming:
    """Return the edits that keep calls and paths true once a file or folder has been moved."""
    entries = (entry for entry in moved_entries(view, move[0]) if not entry.declaration.span)
    moved = [(entry, _as_moved(entry, _twin_edits(entry, move), move)) for entry in entries]
    after = project.with_drafts(*(file for _, file in moved)).view_like(view)
    changes, refused = list(_path_changes(view, move, texts)), []
    for entry, file in moved:
        edits = _twin_edits(entry, move)
        renamed = after.catalog.best_in_file(file.key)
        if not renamed or (renamed.name == entry.name and not edits):
            continue
        is_taken = any(_is_rival(other, entry) for other in view.catalog.named(renamed.name))
        is_as_before = renamed.status == "active" or all(map(is_switched_off, (entry, renamed)))
        if is_taken or not is_as_before or after.router.interceptor(renamed):
            refused.append(view.host.route.spelling(renamed))
        else:
            changes += _definition_changes(entry, edits)
            changes += _call_changes(view, entry, renamed, texts)
    harm = next(_harms(project, move, moved, changes), None)
    return Renaming(changes, refused=tuple(refused), harm=harm)


def _harms(
    project: Project,
    move: tuple[str, str] | None,
    moved: Sequence[tuple[Entry, SourceFile]],
    changes: Sequence[Change],
) -> Iterator[str]:
    """Describe what would be ignored or switched off only before, or only after, the changes."""
    edits: dict[tuple[str, str], set[Edit]] = {}
    for change in changes:
        document = change.text.document
        if change.is_certain and document.key and document.key.endswith(_SETTINGS_ENDINGS):
            edits.setdefault((document.key, document.text), set()).add(change.edit)
    edited = [
        SourceFile.unsaved(key, apply_edits(text, sorted(own)))
        for (key, text), own in edits.items()
    ]
    if move:
        yield from ignore_changes(project.environment, move, edited)
    yield from switch_changes(project, moved, edited)


def moved_entries(view: HostView, path: str) -> list[Entry]:
    return [e for e in view.catalog.entries if e.dialect and e.path and is_within(e.path, path)]


def checked_rename(
    project: Project, view: HostView, entry: Entry, typed: str, old: str | None = None
) -> tuple[Entry, Fix]:
    """Return the command as it would be, and the change to its file.

    Raises InputError unless the new name would run it, and all others would run what they do now.
    """
    name = entry.origin.prefix + typed.strip().lstrip("/$").removeprefix(entry.origin.prefix)
    fix = renaming(entry, name, is_second_name=old not in (None, entry.name))
    if twin := next((e for e in view.catalog.shadowed_by(entry) if e.declaration.span), None):
        message = f"{label(view, twin)} defines it too, and would keep the old name."
        raise InputError("shadowed", f"{message} Remove one of them first.")
    if fix.move:
        _require_no_links(project, entry, fix.move[0])
    file = _as_moved(entry, fix.edits, fix.move)
    # Asking the host itself covers every rule: precedence, built-ins, ignore files, settings.
    after = project.with_drafts(file).view_like(view)
    spelled = view.host.route.spelling(entry, name)
    match = after.router.first_match(spelled)
    if match and match.entry.file is not file:
        outcome = f"would run {label(after, match.entry)}"
        raise InputError("shadowed", f"{quoted(spelled)} {outcome}. Choose another name.")
    if rival := next((e for e in view.catalog.named(name) if _is_rival(e, entry)), None):
        outcome = f"is taken by {label(view, rival)}"
        raise InputError("shadowed", f"{quoted(spelled)} {outcome}. Choose another name.")
    if not match:
        renamed = after.catalog.best_in_file(file.key)
        if renamed and is_switched_off(entry) and is_switched_off(renamed):
            return renamed, fix
        reason = next((e.reason for e in after.catalog.in_file(file.key) if e.reason), "")
        message = f"{quoted(spelled)} would not run this command. {reason}".strip()
        raise InputError("not-loaded", message)
    return match.entry, fix


def _is_rival(other: Entry, entry: Entry) -> bool:
    is_same = other.file is entry.file and other.declaration.span == entry.declaration.span
    return other.status != "not-loaded" and not is_same


def _require_no_links(project: Project, entry: Entry, moved: str) -> None:
    assert entry.file, "only a file can move"
    for view in project.views if not os.path.islink(moved) else ():
        for other in view.catalog.in_file(entry.file.key):
            path = other.path or ""
            link = os.path.dirname(path) if os.path.isdir(moved) else path
            if path != entry.path and os.path.islink(link):
                shown = view.environment.shorten(link)
                raise refusal(f"The link {shown} would break. Remove it first.")


def _as_moved(entry: Entry, edits: Sequence[Edit], move: tuple[str, str] | None) -> SourceFile:
    assert entry.file and entry.path, "only a file can be renamed"
    path = move[1] + entry.path[len(move[0]) :] if move else entry.path
    return SourceFile.unsaved(file_key(path), apply_edits(entry.file.text, edits))


def _twin_edits(entry: Entry, move: tuple[str, str]) -> tuple[Edit, ...]:
    span = twin_name_span(entry) if os.path.dirname(entry.path or "") == move[0] else None
    return (renamed_value(entry.read().text, span, os.path.basename(move[1])),) if span else ()


def _definition_changes(entry: Entry, edits: Sequence[Edit]) -> Iterator[Change]:
    assert entry.file and entry.path, "only a file can be renamed"
    text = SearchedText(entry.path, Document(entry.file.text, entry.file.key))
    return (Change(text, edit) for edit in edits)


def _call_changes(
    view: HostView, entry: Entry, renamed: Entry, texts: Sequence[SearchedText]
) -> Iterator[Change]:
    names = _new_names(entry, renamed)
    # A command that keeps the old name must keep the settings for that name.
    is_shared = any(_is_rival(other, entry) for other in view.catalog.named(entry.name))
    for found in references(view, entry, texts) if names else ():
        content, span = found.source.document.text, found.span
        is_kept = is_shared and content.endswith('"Skill(', 0, span.start)
        if not is_kept and (new := names.get(span.of(content))):
            yield Change(found.source, Edit(span, new), found.is_certain)
    if not is_shared and not entry.origin.package:
        yield from _override_changes(entry.name, renamed.name, texts)


def _override_changes(old: str, new: str, texts: Sequence[SearchedText]) -> Iterator[Change]:
    for text in texts:
        content = text.document.text
        if (text.document.key or "").endswith(".json") and "skillOverrides" in content:
            with contextlib.suppress(InputError):
                parse_json(content)
                keys = locate_values(content)
                found = keys.get(("skillOverrides", old))
                if found and ("skillOverrides", new) not in keys:
                    yield Change(text, Edit(found[0], json.dumps(new, ensure_ascii=False)))


def _new_names(entry: Entry, renamed: Entry) -> Mapping[str, str]:
    """Pair each name that stops working with the one that takes its place."""
    before, after = entry.callable_names, renamed.callable_names
    lost = [name for name in before if name not in after]
    gained = [name for name in after if name not in before]
    return dict(zip(lost, gained + [renamed.name] * len(lost), strict=False))


def _path_changes(
    view: HostView, move: tuple[str, str] | None, texts: Sequence[SearchedText]
) -> Iterator[Change]:
    if move:
        base = os.path.commonpath([os.path.dirname(path) for path in move])
        old, new = (os.path.relpath(path, base).replace(os.sep, "/") for path in move)
        for found in path_references(view, move[0], old, texts):
            yield Change(found.source, Edit(found.span, new), found.is_certain)
