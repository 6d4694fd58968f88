"""The paths in a document that lead to a file, as references."""

import os
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from slash_lsp.base.limits import EXAMINED
from slash_lsp.index import attachments
from slash_lsp.index.documents import Document
from slash_lsp.index.paths import WrittenPath, folders_of, locate, written_paths
from slash_lsp.index.records import Reference, SearchedText
from slash_lsp.project.disk import Disk
from slash_lsp.project.view import HostView


class FileLink(NamedTuple):
    reference: Reference
    path: str
    """The file that it leads to."""


def file_links(view: HostView, document: Document, at: int | None = None) -> Iterator[FileLink]:
    """Yield them all, or those that touch an offset."""
    source, disk = SearchedText(document.key or "", document), Disk(view.environment)
    attached = attachments.in_document(view, document)
    for span, path in attached:
        if (at is None or span.touches(at)) and os.path.isfile(
            target := attachments.resolve(view, path)
        ):
            yield FileLink(Reference(source, span, "path", path), target)
    if document.is_chat or not document.key:
        return
    own = document.definition(view)
    folders = folders_of(view, (own.path if own else None) or document.key, disk)
    # The host looks for an attachment in one place only, so no other may stand in for it.
    taken = {offset for span, _ in attached for offset in range(*span)}
    wanted = (each for each in _written(view, document) if at is None or each.whole.touches(at))
    for written in islice(wanted, EXAMINED):
        found = None if written.span.start in taken else locate(written, folders, disk)
        if found and os.path.isfile(found.path):
            yield FileLink(Reference(source, written.whole, "path", written.path), found.path)


def file_link_at(view: HostView, document: Document, offset: int) -> FileLink | None:
    return next(file_links(view, document, offset), None)


def _written(view: HostView, document: Document) -> Sequence[WrittenPath]:
    own = document.definition(view)
    if own and own.file and own.file.text == document.text:
        return own.file.derived(written_paths, lambda: written_paths(document.text))
    return written_paths(document.text)
