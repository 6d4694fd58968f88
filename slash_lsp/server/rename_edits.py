"""A rename as a workspace edit: versioned, with its doubtful places left to the user."""

import os
from collections.abc import Awaitable, Callable
from typing import NamedTuple

from lsprotocol import types

from slash_lsp.base.lines import Lines
from slash_lsp.base.problems import InputError
from slash_lsp.edits.moves import Change
from slash_lsp.edits.rename import Renaming
from slash_lsp.index.records import SearchedText
from slash_lsp.server.convert import to_range
from slash_lsp.server.state import State
from slash_lsp.server.unseen import attached, guard_of, is_always_attached
from slash_lsp.server.uris import split_uri, to_path, to_uri
from slash_lsp.server.workspace_edits import require_operation

_DOUBTFUL, _UNSEEN = "doubtful", "unseen"
_LABELS = {_DOUBTFUL: "May not mean the command", _UNSEEN: "Right only if this file is saved"}
_MOST_LISTED = 20


class PlannedRename(NamedTuple):
    renaming: Renaming
    searched: list[SearchedText]


async def to_workspace_edit(
    state: State, make_plan: Callable[[], Awaitable[PlannedRename]], *, is_rename: bool
) -> tuple[Renaming, types.WorkspaceEdit]:
    """Plan on the text that the editor holds, as far as it will show it.

    Raises InputError if the editor cannot apply the edit, or a buffer has changed meanwhile.
    """
    guard = guard_of(state.client, is_rename=is_rename)
    renaming, searched = await make_plan()
    # Unsaved text may name the command where the saved text does not.
    uris = {text.location for text in searched if not is_always_attached(text.location)}
    closed = {*uris, *_by_document(state, renaming.changes)} - state.buffers.keys()
    asked = filter(None, map(to_path, sorted(closed))) if guard == "unknown" else ()
    async with attached(state.client, asked) as has_agreed:
        if closed & state.buffers.keys():
            renaming, _ = await make_plan()
        groups = _by_document(state, renaming.changes)
        seen = state.buffers.keys() | (closed if has_agreed else set())
        unseen = [uri for uri in groups if uri not in seen and not is_always_attached(uri)]
        if guard == "blind":
            _leave_out(state, groups, unseen, is_rename=is_rename)
        # A rename's own move is announced too, and doubts declined there must not come back.
        may_ask = is_rename or any(change.is_certain for change in renaming.changes)
        unseen = unseen if guard == "unknown" else []
        return renaming, _edit(state, renaming, groups, unseen, may_ask=may_ask)


def _leave_out(
    state: State, groups: dict[str, list[Change]], unseen: list[str], *, is_rename: bool
) -> None:
    """Refuse a rename that needs these files. A move cannot be stopped, so it goes without them."""
    names = _listed([_short(state, uri) for uri in unseen])
    if is_rename and any(change.is_certain for uri in unseen for change in groups[uri]):
        how = "Attach slash-lsp there (Helix: `:lang markdown`), and rename again."
        raise InputError("unsupported", f"Cannot see unsaved text in {names}. {how}")
    if unseen:
        message = f"Cannot see unsaved text in {names}, so the old name stays there."
        state.client.show(message, types.MessageType.Warning)
    for uri in unseen:
        del groups[uri]


def _edit(
    state: State,
    renaming: Renaming,
    groups: dict[str, list[Change]],
    unseen: list[str],
    *,
    may_ask: bool,
) -> types.WorkspaceEdit:
    client = state.client
    if renaming.move:
        require_operation(client, types.ResourceOperationKind.Rename)
    # File operations exist only in that form, and Neovim announces them without it.
    forms = ("document_changes", "resource_operations")
    has_versions = any(client.supports(f"workspace.workspace_edit.{form}") for form in forms)
    can_confirm = (
        may_ask
        and has_versions
        and client.supports("workspace.workspace_edit.change_annotation_support")
    )
    edits: dict[str, list[types.TextEdit | types.AnnotatedTextEdit]] = {}
    left, annotations = [], {}
    for uri, changes in groups.items():
        lines = Lines(changes[0].text.document.text, client.encoding)
        for _, (span, text), is_certain in changes:
            where = to_range(lines, span)
            if can_confirm and (uri in unseen or not is_certain):
                why = _UNSEEN if uri in unseen else _DOUBTFUL
                annotations[why] = types.ChangeAnnotation(_LABELS[why], needs_confirmation=True)
                edit = types.AnnotatedTextEdit(annotation_id=why, range=where, new_text=text)
                edits.setdefault(uri, []).append(edit)
            elif is_certain:
                edits.setdefault(uri, []).append(types.TextEdit(where, text))
            else:
                left.append(f"{_short(state, uri)}:{where.start.line + 1}")
    if left:
        listed = _listed(left)
        message = f"These places may not mean the command, so they keep the old name: {listed}."
        client.show(message, types.MessageType.Warning)
    if not has_versions:
        plain = {
            uri: [types.TextEdit(e.range, e.new_text) for e in es] for uri, es in edits.items()
        }
        return types.WorkspaceEdit(changes=plain)
    documents = [types.TextDocumentEdit(_versioned(state, uri), es) for uri, es in edits.items()]
    moves = (
        [types.RenameFile(to_uri(renaming.move[0]), to_uri(renaming.move[1]))]
        if renaming.move
        else []
    )
    # The move goes last, so that the edits still find their files.
    return types.WorkspaceEdit(
        document_changes=[*documents, *moves], change_annotations=annotations or None
    )


def _by_document(state: State, changes: list[Change]) -> dict[str, list[Change]]:
    """Group changes under one URI for each file, in order and without overlaps."""
    uris = {buffer.key: buffer.uri for buffer in state.buffers.values() if buffer.key}
    groups: dict[str, list[Change]] = {}
    for change in sorted(changes, key=lambda change: (change.text.document.key or "", change.edit)):
        location, document = change.text
        uri = to_uri(location) if os.path.isabs(location) else location
        uri = uris.setdefault(document.key, uri) if document.key else uri
        if (buffer := state.buffers.get(uri)) and buffer.lines.text != document.text:
            raise InputError("invalid-name", "A file changed during the rename. Try again.")
        group = groups.setdefault(uri, [])
        if not group or group[-1].edit.span.end <= change.edit.span.start:
            group.append(change)
    return groups


def _versioned(state: State, uri: str) -> types.OptionalVersionedTextDocumentIdentifier:
    buffer = state.buffers.get(uri)
    version = buffer.version if buffer else None
    return types.OptionalVersionedTextDocumentIdentifier(uri=uri, version=version)


def _listed(places: list[str]) -> str:
    more = f", and {len(places) - _MOST_LISTED} more" if len(places) > _MOST_LISTED else ""
    return ", ".join(places[:_MOST_LISTED]) + more


def _short(state: State, uri: str) -> str:
    return state.indexer_for(uri).environment.shorten(to_path(uri) or split_uri(uri)[1])
