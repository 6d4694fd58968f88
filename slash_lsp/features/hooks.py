"""Hover and completion in a plugin's hooks."""

import os

from slash_lsp.base.text import Span
from slash_lsp.features import markup
from slash_lsp.features.items import Completions, Item
from slash_lsp.formats.json import key_being_typed
from slash_lsp.index.documents import Document
from slash_lsp.project.view import HostView


def describe_hook(view: HostView, document: Document, offset: int) -> tuple[Span, str] | None:
    for hook in view.catalog.hooks_in(document.key):
        is_current = hook.file and hook.file.text == document.text
        if is_current and hook.span and hook.span.touches(offset):
            title = f"**Hook on {markup.code(hook.name)}** · {markup.plain(hook.origin.source)}"
            lines = (title, markup.fenced(hook.action), markup.plain(hook.reason or ""))
            return hook.span, "\n\n".join(filter(None, lines))
    return None


def complete_hook_key(view: HostView, document: Document, offset: int) -> Completions | None:
    """Offer the events or keys that belong where a key's quotes are open."""
    for name, keys in view.host.patterns.package_files.items():
        is_open = (document.key or "").endswith(os.path.normpath(f"/{name}"))
        if is_open and (typed := key_being_typed(document.text, offset)):
            depth, span = typed
            return Completions(span, [Item(key, "key") for key in keys.get(depth, "").split()])
    return None
