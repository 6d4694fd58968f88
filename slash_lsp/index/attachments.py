"""`@path`: the files that a host attaches. They are looked for, and never read."""

import os
from itertools import islice

from slash_lsp.base.limits import EXAMINED
from slash_lsp.base.text import Excerpt
from slash_lsp.catalog.entries import Entry, kept_with_file
from slash_lsp.formats.markdown import CodeRegions
from slash_lsp.index.documents import Document
from slash_lsp.index.mentions import mention_at
from slash_lsp.project.view import HostView
from slash_lsp.prompts.inclusions import Attachment, AttachmentSyntax


def _in(syntax: AttachmentSyntax, text: Excerpt) -> tuple[Attachment, ...]:
    found = list(islice(syntax.find(text.text), EXAMINED + 1))
    code = CodeRegions(text.text) if found and syntax.applies_to_arguments else None
    return tuple(
        Attachment(text.locate(*span), path.partition("#")[0])
        for span, path in found
        if not (code and code.at(span.start))
    )


@kept_with_file
def in_file(entry: Entry) -> tuple[Attachment, ...]:
    syntax = entry.dialect.inclusions.attachments if entry.file and entry.dialect else None
    return _in(syntax, entry.read().body) if syntax else ()


def attachment_syntax(view: HostView, document: Document) -> AttachmentSyntax | None:
    """Return how a document attaches files. A chat buffer does as the command that it calls."""
    entry = document.entry(view)
    if document.is_chat:
        mention = mention_at(view, document, len(document.text), in_arguments=True)
        match = mention.match(view, document) if mention and mention.is_live else None
        entry = match.entry if match else None
    syntax = entry.dialect.inclusions.attachments if entry and entry.dialect else None
    return syntax if syntax and (syntax.applies_to_arguments or not document.is_chat) else None


def in_document(view: HostView, document: Document) -> tuple[Attachment, ...]:
    if entry := document.entry(view):
        return in_file(entry)
    syntax = attachment_syntax(view, document)
    return _in(syntax, Excerpt(document.text)) if syntax else ()


def resolve(view: HostView, path: str) -> str:
    path = view.environment.home + path[1:] if path.startswith("~/") else path
    return os.path.normpath(os.path.join(view.environment.cwd, path))
