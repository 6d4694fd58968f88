"""The documents that are open in the editor."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from lsprotocol import types

from slash_lsp.base.lines import Lines
from slash_lsp.catalog.files import file_key
from slash_lsp.index.documents import Document
from slash_lsp.index.vscode_chat import INPUT_SCHEMES
from slash_lsp.project.hosts_for import addressable, hosts_for
from slash_lsp.project.ownership import is_chat_file
from slash_lsp.project.project import Project
from slash_lsp.project.view import HostView
from slash_lsp.server.uris import split_uri, to_path

_CHAT_SCHEMES = (*INPUT_SCHEMES, "slash")
_CHAT_LANGUAGE = "slash-chat"


class Buffer(NamedTuple):
    """One version of an open document."""

    uri: str
    version: int
    language: str
    path: str | None
    key: str | None
    lines: Lines

    @classmethod
    def opened(cls, item: types.TextDocumentItem, encoding: str) -> Buffer:
        path = to_path(item.uri)
        key = file_key(path) if path else None
        return cls(item.uri, item.version, item.language_id, path, key, Lines(item.text, encoding))

    @property
    def name(self) -> str:
        return self.path or split_uri(self.uri)[1]

    def changed(
        self, version: int, changes: Iterable[types.TextDocumentContentChangeEvent]
    ) -> Buffer:
        lines = self.lines
        for change in changes:
            text = change.text
            if isinstance(change, types.TextDocumentContentChangePartial):
                ends = (change.range.start, change.range.end)
                start, end = sorted(lines.offset(at.line, at.character) for at in ends)
                text = lines.text[:start] + text + lines.text[end:]
            lines = Lines(text, lines.encoding)
        # The file may have become a link, or stopped being one, since it was opened.
        key = file_key(self.path) if self.path else None
        return self._replace(version=version, key=key, lines=lines)

    def offset(self, position: types.Position) -> int:
        return self.lines.offset(position.line, position.character)

    def views(self, project: Project) -> Sequence[HostView]:
        """Return its views. Chat's input has only those whose commands slash-lsp can send."""
        views = hosts_for(project, self.name, self.key)
        if split_uri(self.uri)[0] not in INPUT_SCHEMES:
            return views
        return [view for view in addressable(views) if not view.host.is_vscode_chat] or views

    def document(self, view: HostView) -> Document:
        scheme = split_uri(self.uri)[0]
        is_marked = self.language == _CHAT_LANGUAGE or scheme in _CHAT_SCHEMES
        is_chat = is_marked or is_chat_file(view, self.name, self.key)
        return Document(self.lines.text, self.key, is_chat, scheme in INPUT_SCHEMES)
