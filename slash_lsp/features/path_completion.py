"""Completing an `@path`."""

import re

from slash_lsp.analysis.attachments import attachment_syntax, resolve
from slash_lsp.analysis.documents import Document
from slash_lsp.base.text import Span
from slash_lsp.features.items import MOST_ITEMS, Completions, Item
from slash_lsp.project.snapshot import Snapshot


def complete_path(snapshot: Snapshot, document: Document, offset: int) -> Completions | None:
    before = document.text[max(0, offset - 300) : offset]
    syntax = attachment_syntax(snapshot, document) if "@" in before else None
    typed = (
        next((m[1] for m in re.finditer(syntax.pattern, before) if m.end() == len(before)), None)
        if syntax
        else None
    )
    if typed is None:
        return None
    folder, _, start = typed.rpartition("/")
    children = [
        child
        for child in snapshot.children(
            resolve(snapshot, typed[: len(folder) + 1] if "/" in typed else "")
        )
        if child.name.lower().startswith(start.lower()) and child.name.isprintable()
        if start or not child.name.startswith(".")
    ]
    items = [
        Item(child.name + "/", "folder") if child.is_directory else Item(child.name, "file")
        for child in children[:MOST_ITEMS]
    ]
    return Completions(Span(offset - len(start), offset), items, is_incomplete=True)
