"""Completing what follows an `@`: a file, or a subagent."""

import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from slash_lsp.base.text import Span, one_line
from slash_lsp.catalog.scan import Scan
from slash_lsp.features.items import MOST_ITEMS, Completions, Item
from slash_lsp.index.attachments import is_ignored, message_syntax, path_syntax, resolve
from slash_lsp.index.documents import Document
from slash_lsp.index.file_index import FileIndex, fold, index_files
from slash_lsp.project.disk import Disk
from slash_lsp.project.view import HostView
from slash_lsp.prompts.inclusions import AttachmentSyntax

_OPEN_QUOTE = re.compile(r'(?<!\S)@"([^"\r\n]*)\Z')
_REST_IN_QUOTES = re.compile(r'(?:[^"\s]*")?')
# Accents, Greek and Cyrillic go on with a name. Chinese or Japanese after it is the sentence's.
_REST = re.compile(r"(?a)(?:[\w\u00c0-\u052f./-]*[\w\u00c0-\u052f/])?")
_PARTICIPANT = re.compile(r"@[\w-]*\Z")
_MOST_SUBAGENTS = 20


class TypedPath(NamedTuple):
    syntax: AttachmentSyntax
    span: Span
    """The whole mention, from its `@`."""
    text: str
    """The part of the path that is before the cursor."""


def typed_path(view: HostView, document: Document, offset: int) -> TypedPath | None:
    before = document.text[max(0, offset - 300) : offset]
    if "@" not in before or (document.is_vscode_chat and _PARTICIPANT.search(before)):
        return None
    if not (syntax := path_syntax(view, document)):
        return None
    matches = (each for each in re.finditer(syntax.pattern, before) if each.end() == len(before))
    in_quotes = _OPEN_QUOTE.search(before) if syntax.opening == "@" else None
    if not (match := in_quotes or next(matches, None)) or re.search(r"#L?\d*-?\d*\Z", match[1]):
        return None
    rest = (_REST_IN_QUOTES if in_quotes else _REST).match(document.text, offset)
    span = Span(offset - len(match[0]), rest.end() if rest else offset)
    return TypedPath(syntax, span, syntax.read(match[1]))


def complete_path(
    view: HostView, document: Document, offset: int, files: FileIndex | None = None
) -> Completions | None:
    """List the subagents and files that fit. Without `files`, the project is walked for them."""
    if not (typed := typed_path(view, document, offset)):
        return None
    items = list(_subagents(view, document, typed.text))
    inserted = {item.label: spaced(item.label, document, typed.span) for item in items}
    scan, own_file = Disk(view.environment).scan, typed.syntax.ignore_file
    has_own_file = own_file and os.path.isfile(resolve(view, own_file))
    for path in _paths(view, scan, files or index_files(view.environment), typed.text):
        if path in inserted or not (text := typed.syntax.spell(path)):
            continue
        if not has_own_file or not is_ignored(scan, resolve(view, path), own_file):
            items.append(Item(path, "folder" if path.endswith("/") else "file"))
            inserted[path] = text
        if len(items) >= MOST_ITEMS:
            break
    so_far = document.text[typed.span.start : offset]
    return Completions(typed.span, items, is_incomplete=True, typed=so_far, inserted=inserted)


def spaced(name: str, document: Document, span: Span) -> str:
    """Return a name with the space that follows it, if it ends its line outside a code span."""
    is_last = document.text[span.end : span.end + 1] in ("", "\r", "\n")
    return name + " " * (is_last and not document.text.endswith("`", 0, span.start))


def _subagents(view: HostView, document: Document, typed: str) -> list[Item]:
    messages = message_syntax(view, document)
    if not messages or not (prefix := messages.subagent_prefix):
        return []
    # `@a` fits every `@agent-`, and would push the files out of sight.
    wanted = f"@{typed}".casefold()
    is_addressed = len(wanted) > 2 and (wanted.startswith(prefix) or prefix.startswith(wanted))
    part_of_name = wanted[len(prefix) :] if is_addressed else wanted[1:]
    fitting = [
        part
        for part in view.catalog.parts
        if part.status == "active" and part_of_name in part.name.casefold()
        if re.fullmatch(r"[\w:./-]+", part.name) and messages.is_addressable(part)
    ]
    fitting.sort(
        key=lambda part: (not part.name.casefold().startswith(part_of_name), not part.path)
    )
    return [
        Item(prefix + part.name, "subagent", one_line(part.description, 160))
        for part in fitting[: MOST_ITEMS if is_addressed else _MOST_SUBAGENTS]
    ]


def _paths(view: HostView, scan: Scan, files: FileIndex, typed: str) -> Iterator[str]:
    """Yield what starts so in the typed folder, then what fits anywhere in the project."""
    query = typed.removeprefix("./")
    above, slash, start = query.rpartition("/")
    folder, start = above + slash, fold(start)
    names = files.folders.get(folder)
    # The index has nothing outside the project, or behind a link.
    if names is None and not is_ignored(scan, os.path.join(resolve(view, folder), "_")):
        children = view.children(resolve(view, folder))
        names = [c.name + "/" * c.is_directory for c in children if c.name.isprintable()]
    for name in names or ():
        if fold(name).startswith(start) and (start or not name.startswith(".")):
            yield folder + name
    if query and not query.startswith(("~/", "../")):
        yield from files.matching(query)
