"""A rename as a workspace edit: versioned, with its doubtful places left to the user."""

import os

from lsprotocol import types

from slash_lsp.base.lines import Lines
from slash_lsp.base.problems import InputError
from slash_lsp.edits.rename import Change, Renaming
from slash_lsp.server.convert import to_range
from slash_lsp.server.state import State
from slash_lsp.server.uris import split_uri, to_path, to_uri
from slash_lsp.server.workspace_edits import require_operation

_DOUBTFUL = "doubtful"
_ANNOTATION = types.ChangeAnnotation("May not mean the command", needs_confirmation=True)
_MOST_LISTED = 20


def to_workspace_edit(state: State, renaming: Renaming) -> types.WorkspaceEdit:
    """Raises InputError if the editor cannot apply it, or a buffer has changed meanwhile."""
    client = state.client
    if renaming.move:
        require_operation(client, types.ResourceOperationKind.Rename)
    # File operations exist only in that form, and Neovim announces them without it.
    forms = ("document_changes", "resource_operations")
    has_versions = any(client.supports(f"workspace.workspace_edit.{form}") for form in forms)
    can_confirm = has_versions and client.supports(
        "workspace.workspace_edit.change_annotation_support"
    )
    edits: dict[str, list[types.TextEdit | types.AnnotatedTextEdit]] = {}
    left = []
    for uri, changes in _by_document(state, renaming.changes).items():
        lines = Lines(changes[0].text.document.text, client.encoding)
        for _, (span, text), is_certain in changes:
            where = to_range(lines, span)
            if is_certain:
                edits.setdefault(uri, []).append(types.TextEdit(where, text))
            elif can_confirm:
                edit = types.AnnotatedTextEdit(annotation_id=_DOUBTFUL, range=where, new_text=text)
                edits.setdefault(uri, []).append(edit)
            else:
                left.append(f"{_short(state, uri)}:{where.start.line + 1}")
    if left:
        more = f", and {len(left) - _MOST_LISTED} more" if len(left) > _MOST_LISTED else ""
        listed = ", ".join(left[:_MOST_LISTED]) + more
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
    has_doubts = can_confirm and not all(change.is_certain for change in renaming.changes)
    # The move goes last, so that the edits still find their files.
    return types.WorkspaceEdit(
        document_changes=[*documents, *moves],
        change_annotations={_DOUBTFUL: _ANNOTATION} if has_doubts else None,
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


def _short(state: State, uri: str) -> str:
    return state.project_for(uri).environment.shorten(to_path(uri) or split_uri(uri)[1])
