"""Completing an `@path`."""

import re

from slash_lsp.base.text import Span
from slash_lsp.features.items import MOST_ITEMS, Completions, Item
from slash_lsp.index.attachments import attachment_syntax, resolve
from slash_lsp.index.documents import Document
from slash_lsp.project.view import HostView


def typed_path(view: HostView, document: Document, offset: int) -> str | None:
    """Return the part of an attachment's path that is before the cursor, if it is in one."""
    before = document.text[max(0, offset - 300) : offset]
    syntax = attachment_syntax(view, document) if "@" in before else None
    matches = re.finditer(syntax.pattern, before) if syntax else ()
    return next((match[1] for match in matches if match.end() == len(before)), None)


def complete_path(view: HostView, document: Document, offset: int) -> Completions | None:
    """List the files that fit. Of all completion, only this reads the disk."""
    typed = typed_path(view, document, offset)
    if typed is None:
        return None
    folder, _, start = typed.rpartition("/")
    children = [
        child
        for child in view.children(resolve(view, typed[: len(folder) + 1] if "/" in typed else ""))
        if child.name.lower().startswith(start.lower()) and child.name.isprintable()
        if start or not child.name.startswith(".")
    ]
    items = [
        Item(child.name + "/", "folder") if child.is_directory else Item(child.name, "file")
        for child in children[:MOST_ITEMS]
    ]
    return Completions(Span(offset - len(start), offset), items, is_incomplete=True)
