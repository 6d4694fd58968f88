"""`@path`: the files that a host attaches. They are looked for, and never read."""

import os
import re
from itertools import islice

from slash_lsp.base.limits import EXAMINED
from slash_lsp.base.text import Excerpt, Span
from slash_lsp.catalog.entries import Entry, kept_with_file
from slash_lsp.catalog.ignore import ignoring_line
from slash_lsp.catalog.parts import Part
from slash_lsp.catalog.scan import Scan, is_within
from slash_lsp.formats.markdown import CodeRegions
from slash_lsp.hosts.base import MessageSyntax
from slash_lsp.index.documents import Document
from slash_lsp.index.mentions import mention_at
from slash_lsp.project.view import HostView
from slash_lsp.prompts.inclusions import Attachment, AttachmentSyntax

_WORD = re.compile(r"(?<!\S)@[\w:./-]*\w")


def in_text(syntax: AttachmentSyntax, text: Excerpt) -> tuple[Attachment, ...]:
    found = list(islice(syntax.find(text.text), EXAMINED + 1))
    code = CodeRegions(text.text) if found and syntax.applies_to_arguments else None
    return tuple(
        Attachment(text.locate(*span), syntax.read(path))
        for span, path in found
        if not (code and code.at(span.start))
    )


@kept_with_file
def in_file(entry: Entry) -> tuple[Attachment, ...]:
    syntax = entry.dialect.inclusions.attachments if entry.file and entry.dialect else None
    return in_text(syntax, entry.read().body) if syntax else ()


def message_syntax(view: HostView, document: Document) -> MessageSyntax | None:
    """Return what `@` means in a chat buffer. In VS Code's Chat it belongs to participants."""
    return view.host.messages if document.is_chat and not document.is_vscode_chat else None


def path_syntax(view: HostView, document: Document) -> AttachmentSyntax | None:
    """Return how a document names files, whether or not the host attaches them."""
    messages = message_syntax(view, document)
    return attachment_syntax(view, document) or (messages.paths if messages else None)


def attachment_syntax(view: HostView, document: Document) -> AttachmentSyntax | None:
    """Return how a document attaches files. A chat buffer does as the command that it calls."""
    messages = message_syntax(view, document)
    if messages and messages.attaches:
        return messages.paths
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
    syntax = path_syntax(view, document)
    found = in_text(syntax, Excerpt(document.text)) if syntax else ()
    return tuple(each for each in found if not _subagent(view, document, f"@{each.path}"))


def subagent_at(view: HostView, document: Document, offset: int) -> tuple[Part, Span] | None:
    """Return the subagent that a message names at the cursor, and the span of its name."""
    for found in _WORD.finditer(document.text, max(0, offset - 300), offset + 300):
        if Span(*found.span()).touches(offset) and (part := _subagent(view, document, found[0])):
            return part, Span(found.end() - len(part.name), found.end())
    return None


def _subagent(view: HostView, document: Document, word: str) -> Part | None:
    messages = message_syntax(view, document)
    if not messages or not (prefix := messages.subagent_prefix) or not word.startswith(prefix):
        return None
    part = view.catalog.find_part(word.removeprefix(prefix))
    return part if part and messages.is_addressable(part) else None


def is_ignored(scan: Scan, path: str, own_file: str | None = None) -> bool:
    """Whether a path in the project is git's own, or an ignore line matches it."""
    if not is_within(path, scan.cwd) or path == scan.cwd:
        return False
    is_gits = ".git" in path[len(scan.cwd) :].split(os.sep)
    return is_gits or bool(ignoring_line(scan, scan.cwd, path, own_file))


def resolve(view: HostView, path: str) -> str:
    path = view.environment.home + path[1:] if path.startswith("~/") else path
    return os.path.normpath(os.path.join(view.environment.cwd, path))
