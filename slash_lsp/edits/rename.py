"""Renaming a command or a subagent, and following the files that the user moves."""

import os
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from slash_lsp.base.problems import Fix, InputError, quoted
from slash_lsp.base.text import Edit, Span, apply_edits
from slash_lsp.catalog.entries import Entry
from slash_lsp.catalog.files import SourceFile, file_key, read_file
from slash_lsp.catalog.parts import Definition, Part
from slash_lsp.edits.calls import name_changes, rivals, settings_elsewhere
from slash_lsp.edits.moves import Change, Move, Moves, broken_links, path_changes
from slash_lsp.edits.naming import (
    own_name_span,
    refusal,
    renamed_value,
    renaming,
    require_own_file,
    twin_name_span,
)
from slash_lsp.edits.safeguards import ignore_changes, is_switched_off, switch_changes
from slash_lsp.index.documents import Document
from slash_lsp.index.precedence import label
from slash_lsp.index.records import SearchedText
from slash_lsp.index.references import spellings, texts_by_name
from slash_lsp.project.project import Project
from slash_lsp.project.view import HostView

_SETTINGS_ENDINGS = (".json", ".jsonc", "ignore")


class Renaming(NamedTuple):
    changes: list[Change]
    move: Move | None = None
    refused: tuple[str, ...] = ()
    """The new names that are taken or would not run, and to which no call is changed."""
    harm: str | None = None
    """A warning that the move changes what git ignores or settings hold back."""


def name_at(entry: Definition, at: Span, document: Document) -> str:
    """Return the name that a rename would change. Raises InputError if there is none."""
    _, file = require_own_file(entry)
    if isinstance(entry, Part):
        return entry.name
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
    entry: Definition,
    old: str,
    typed: str,
    texts: Sequence[SearchedText],
) -> Renaming:
    """Return all that changes with one of its names. Raises InputError to refuse."""
    fix = renaming(entry, _full_name(entry, typed), is_second_name=old != entry.name)
    moves = Moves([fix.move] if fix.move else [])
    changes = list(path_changes(view, moves, texts)) if fix.move else []
    drafts, renamed = _settings(changes), entry
    if isinstance(entry, Entry):
        renamed = checked_rename(project, view, entry, typed, old, drafts)[0]
    else:
        renamed = _checked_part(project, view, entry, _full_name(entry, typed), fix, drafts)
    changes += _definition_changes(entry, fix.edits)
    changes += name_changes(project, view, entry, renamed, texts)
    moved = [(entry, _as_moved(entry, fix.edits, moves))]
    if harm := next(_harms(project, view, moves, moved, _settings(changes)), None):
        raise refusal(harm)
    if harm := next(settings_elsewhere(project, view, entry, renamed, texts), None):
        raise refusal(harm)
    return Renaming(changes, fix.move)


def follow_moves(
    project: Project, view: HostView, moves: Moves, texts: Sequence[SearchedText]
) -> Renaming:
    """Return the edits that keep calls and paths true once files or folders have been moved.

    An editor also announces the move that a rename asks for, with that rename's edits made but not
    saved. So the settings before the move are the saved ones.
    """
    saved = {
        text: SourceFile.unsaved(key, file.text)
        for text in texts
        if (key := text.document.key) and key.endswith(_SETTINGS_ENDINGS)
        if (file := read_file(key, None)) and file.text != text.document.text
    }
    project = project.with_drafts(*saved.values()) if saved else project
    view = project.view_like(view)
    changes, refused = list(path_changes(view, moves, texts)), []
    entries = [entry for entry in moved_definitions(view, moves) if not entry.span]
    moved = [(entry, _as_moved(entry, _twin_edits(entry, moves), moves)) for entry in entries]
    drafts = [*_settings(changes, list(saved)), *(file for _, file in moved)]
    after = project.with_drafts(*drafts).view_like(view) if moved else view
    naming = texts_by_name(view, texts) if moved else {}
    for entry, file in moved:
        edits = _twin_edits(entry, moves)
        renamed = after.catalog.defined_by(file.key)
        if not renamed or (renamed.name == entry.name and not edits):
            continue
        is_as_before = renamed.status == "active" or all(map(is_switched_off, (entry, renamed)))
        is_intercepted = isinstance(renamed, Entry) and after.router.interceptor(renamed)
        if rivals(view, entry, renamed.name) or not is_as_before or is_intercepted:
            spell = view.host.route.spelling
            refused.append(spell(renamed) if isinstance(renamed, Entry) else renamed.name)
        else:
            changes += _definition_changes(entry, edits)
            own = dict.fromkeys(
                at for name in (*spellings(entry), None) for at in naming.get(name, ())
            )
            changes += name_changes(project, view, entry, renamed, [texts[at] for at in own])
    harm = next(_harms(project, view, moves, moved, _settings(changes, list(saved))), None)
    return Renaming(changes, refused=tuple(refused), harm=harm)


def _settings(changes: Sequence[Change], unsaved: Sequence[SearchedText] = ()) -> list[SourceFile]:
    """Return the settings, manifests and ignore files that will differ from those on disk."""
    edits: dict[Document, set[Edit]] = {text.document: set() for text in unsaved}
    for (_, document), edit, is_certain in changes:
        if is_certain:
            edits.setdefault(document, set()).add(edit)
    return [
        SourceFile.unsaved(document.key, apply_edits(document.text, sorted(own)))
        for document, own in edits.items()
        if document.key and document.key.endswith(_SETTINGS_ENDINGS)
    ]


def _harms(
    project: Project,
    view: HostView,
    moves: Moves,
    moved: Sequence[tuple[Definition, SourceFile]],
    edited: Sequence[SourceFile],
) -> Iterator[str]:
    """Describe what would break, or be ignored or switched off only before or only after."""
    yield from broken_links(view, moves) if moves.names else ()
    for move in moves:
        yield from ignore_changes(project.environment, move, edited)
    if commands := [(entry, file) for entry, file in moved if isinstance(entry, Entry)]:
        yield from switch_changes(project, commands, edited)


def moved_definitions(view: HostView, moves: Moves) -> list[Definition]:
    return [e for e in view.catalog.definitions if e.dialect and e.path and moves.source(e.path)]


def checked_rename(
    project: Project,
    view: HostView,
    entry: Entry,
    typed: str,
    old: str | None = None,
    drafts: Sequence[SourceFile] = (),
) -> tuple[Entry, Fix]:
    """Return the command as it would be beside these drafts, and the change to its file.

    Raises InputError unless the new name would run it, and all others would run what they do now.
    """
    name = _full_name(entry, typed)
    fix = renaming(entry, name, is_second_name=old not in (None, entry.name))
    if twin := next((e for e in view.catalog.shadowed_by(entry) if e.span), None):
        message = f"{label(view, twin)} defines it too, and would keep the old name."
        raise InputError("shadowed", f"{message} Remove one of them first.")
    if fix.move:
        _require_no_links(project, entry, fix)
    file = _as_moved(entry, fix.edits, Moves([fix.move] if fix.move else []))
    # Asking the host itself covers every rule: precedence, built-ins, ignore files, settings.
    after = project.with_drafts(*drafts, file).view_like(view)
    spelled = view.host.route.spelling(entry, name)
    match = after.router.first_match(spelled)
    if match and match.entry.file is not file:
        outcome = f"would run {label(after, match.entry)}"
        raise InputError("shadowed", f"{quoted(spelled)} {outcome}. Choose another name.")
    _require_free(view, entry, name, spelled)
    if not match:
        renamed = after.catalog.best_in_file(file.key)
        if renamed and is_switched_off(entry) and is_switched_off(renamed):
            return renamed, fix
        reason = next((e.reason for e in after.catalog.in_file(file.key) if e.reason), "")
        message = f"{quoted(spelled)} would not run this command. {reason}".strip()
        raise InputError("not-loaded", message)
    return match.entry, fix


def _checked_part(
    project: Project, view: HostView, part: Part, name: str, fix: Fix, drafts: Sequence[SourceFile]
) -> Part:
    """Return the subagent as it would be. Raises InputError unless the new name would reach it."""
    _require_free(view, part, name, name)
    if fix.move:
        _require_no_links(project, part, fix)
    file = _as_moved(part, fix.edits, Moves([fix.move] if fix.move else []))
    found = project.with_drafts(*drafts, file).view_like(view).catalog.parts_in(file.key)
    renamed = next((each for each in found if each.name == name), None)
    if renamed and (renamed.status == "active" or all(map(is_switched_off, (part, renamed)))):
        return renamed
    reason = next((each.reason for each in found if each.reason), "")
    raise InputError(
        "not-loaded", f"{quoted(name)} would not reach this subagent. {reason}".strip()
    )


def _full_name(entry: Definition, typed: str) -> str:
    return entry.origin.prefix + typed.strip().lstrip("/$").removeprefix(entry.origin.prefix)


def _require_free(view: HostView, entry: Definition, name: str, spelled: str) -> None:
    if taken := rivals(view, entry, name):
        outcome = f"is taken by {label(view, taken[0])}"
        raise InputError("shadowed", f"{quoted(spelled)} {outcome}. Choose another name.")


def _require_no_links(project: Project, entry: Definition, fix: Fix) -> None:
    """Refuse to part a link from its target, where an agent reads both: in home, too."""
    assert entry.file and fix.move, "only a file can move"
    moved, shorten = fix.move[0], project.environment.shorten
    if os.path.islink(moved):
        if fix.edits:
            outcome = f"is a link to {shorten(file_key(moved))}, which would keep the old name"
            raise refusal(f"{shorten(moved)} {outcome}. Remove the link, and rename that.")
        return
    for view in project.views:
        for other in view.catalog.definitions:
            path = other.path or ""
            link = os.path.dirname(path) if os.path.isdir(moved) else path
            if other.file is entry.file and path != entry.path and os.path.islink(link):
                raise refusal(f"The link {shorten(link)} would break. Remove it first.")


def _as_moved(entry: Definition, edits: Sequence[Edit], moves: Moves) -> SourceFile:
    assert entry.file and entry.path, "only a file can be renamed"
    key = file_key(moves.after(entry.path))
    return SourceFile.unsaved(key, apply_edits(entry.file.text, edits))


def _twin_edits(entry: Definition, moves: Moves) -> tuple[Edit, ...]:
    folder = os.path.dirname(entry.path or "")
    name, span = os.path.basename(moves.after(folder)), twin_name_span(entry)
    is_renamed = name != os.path.basename(folder)
    return (renamed_value(entry.read().text, span, name),) if span and is_renamed else ()


def _definition_changes(entry: Definition, edits: Sequence[Edit]) -> Iterator[Change]:
    assert entry.file and entry.path, "only a file can be renamed"
    text = SearchedText(entry.path, Document(entry.file.text, entry.file.key))
    return (Change(text, edit) for edit in edits)
