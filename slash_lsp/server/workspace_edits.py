"""Fixes and renames as workspace edits, within what the editor can apply."""

from collections.abc import Iterable

from lsprotocol import types

from slash_lsp.base.lines import Lines
from slash_lsp.base.problems import Fix, InputError
from slash_lsp.base.text import Edit
from slash_lsp.server.convert import FILE_START, to_range
from slash_lsp.server.state import State
from slash_lsp.server.uris import to_uri


class EditBuilder:
    def __init__(self, state: State) -> None:
        self._state = state
        self._created: list[types.CreateFile] = []
        self._edits: dict[str, list[types.TextEdit]] = {}
        self._moved: list[types.RenameFile] = []

    def edit(self, uri: str, lines: Lines, edits: Iterable[Edit]) -> None:
        for span, text in edits:
            self._edits.setdefault(uri, []).append(types.TextEdit(to_range(lines, span), text))

    def fix(self, uri: str, lines: Lines, fix: Fix) -> "EditBuilder":
        """Add a fix. Raises InputError if it creates or moves a file and the editor cannot."""
        self.edit(uri, lines, fix.edits)
        if fix.create:
            self._require(types.ResourceOperationKind.Create)
            path, text = fix.create
            self._created.append(types.CreateFile(to_uri(path)))
            self._edits[to_uri(path)] = [types.TextEdit(FILE_START, text)]
        if fix.move:
            self._require(types.ResourceOperationKind.Rename)
            self._moved.append(types.RenameFile(to_uri(fix.move[0]), to_uri(fix.move[1])))
        return self

    def build(self) -> types.WorkspaceEdit:
        if not self._created and not self._moved:
            return types.WorkspaceEdit(changes=self._edits)
        edits = [
            types.TextDocumentEdit(types.OptionalVersionedTextDocumentIdentifier(uri=uri), changes)
            for uri, changes in self._edits.items()
        ]
        # Moves go last, so that the edits still find their files.
        return types.WorkspaceEdit(document_changes=[*self._created, *edits, *self._moved])

    def _require(self, operation: types.ResourceOperationKind) -> None:
        if operation not in (
            self._state.client.supports("workspace.workspace_edit.resource_operations") or ()
        ):
            raise InputError(
                "unsupported", f"This editor does not let a server {operation.value} files."
            )
