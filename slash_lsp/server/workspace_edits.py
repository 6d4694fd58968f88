"""Fixes as workspace edits, within what the editor can apply."""

from lsprotocol import types

from slash_lsp.base.problems import Fix, InputError
from slash_lsp.server.buffers import Buffer
from slash_lsp.server.client import Client
from slash_lsp.server.convert import FILE_START, to_range
from slash_lsp.server.uris import to_uri


def to_fix_edit(client: Client, buffer: Buffer, fix: Fix) -> types.WorkspaceEdit:
    """Raises InputError if the fix creates or moves a file and the editor cannot."""
    own = [types.TextEdit(to_range(buffer.lines, span), text) for span, text in fix.edits]
    edits = {buffer.uri: own} if own else {}
    created, moved = [], []
    if fix.create:
        require_operation(client, types.ResourceOperationKind.Create)
        path, text = fix.create
        created.append(types.CreateFile(to_uri(path)))
        edits[to_uri(path)] = [types.TextEdit(FILE_START, text)]
    if fix.move:
        require_operation(client, types.ResourceOperationKind.Rename)
        moved.append(types.RenameFile(to_uri(fix.move[0]), to_uri(fix.move[1])))
    if not created and not moved:
        return types.WorkspaceEdit(changes=edits)
    documents = [
        types.TextDocumentEdit(types.OptionalVersionedTextDocumentIdentifier(uri=uri), changes)
        for uri, changes in edits.items()
    ]
    # Moves go last, so that the edits still find their files.
    return types.WorkspaceEdit(document_changes=[*created, *documents, *moved])


def require_operation(client: Client, operation: types.ResourceOperationKind) -> None:
    if operation not in (client.supports("workspace.workspace_edit.resource_operations") or ()):
        message = f"This editor does not let a server {operation.value} files."
        raise InputError("unsupported", message)
