"""Definitions, references, symbols and renaming."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from slash_lsp.analysis.documents import Document
from slash_lsp.analysis.mentions import find_mentions, mention_at
from slash_lsp.analysis.name_index import NameIndex
from slash_lsp.analysis.naming import renaming, require_own_file
from slash_lsp.analysis.precedence import label
from slash_lsp.base.problems import Fix, InputError, quoted
from slash_lsp.base.text import Span, apply_edits
from slash_lsp.catalog.entries import Entry, Origin
from slash_lsp.catalog.files import SourceFile, file_key
from slash_lsp.catalog.scan import Scan, is_within
from slash_lsp.catalog.walk import Layout, walk
from slash_lsp.project.ownership import is_chat_file
from slash_lsp.project.snapshot import Snapshot
from slash_lsp.project.view import HostView

_MOST_SYMBOLS = 200
_MARKDOWN = Layout(
    "",
    ignore_files="anywhere",
    follows_folder_links=False,
    follows_file_links=False,
    skips_node_modules=True,
    finds_near_misses=False,
)


class Target(NamedTuple):
    entry: Entry
    span: Span
    """The span of its name at the cursor, without the sigil."""


class Text(NamedTuple):
    """A document to search. `location` is the caller's name for it, such as a path or URI."""

    location: str
    document: Document


class Reference(NamedTuple):
    text: Text
    span: Span
    """The span of the name, without the sigil."""


def target_at(view: HostView, document: Document, offset: int) -> Target | None:
    """Return the command that is named at the cursor, or else the one that the document defines."""
    if mention := mention_at(view, document, offset):
        match = mention.match(view, document)
        return (
            Target(match.entry, Span(mention.span.start + 1, mention.span.end)) if match else None
        )
    entries = view.catalog.in_file(document.key)
    declared = (e for e in entries if e.declaration.span and e.declaration.span.touches(offset))
    entry = next(declared, None) or document.entry(view)
    is_named = entry and (entry.dialect or (entry.declaration.span or Span(-1, -1)).touches(offset))
    return Target(entry, Span(offset, offset)) if entry and is_named else None


def unopened_texts(
    snapshot: Snapshot, view: HostView, open_keys: set[str | None]
) -> Iterator[Text]:
    """Find the project's Markdown that is not ignored, and its command files even if they are."""
    cwd, seen = view.environment.cwd, set(open_keys)
    scan = Scan(view.environment, snapshot.files, {})
    files = [
        (found.path, found.file)
        for found in walk(scan, Origin("file", "", None, "", cwd), _MARKDOWN)
    ]
    real = file_key(cwd)
    for entry in view.catalog.entries:
        if entry.dialect and entry.file and entry.path and is_within(entry.file.key, real):
            files.append((entry.path, entry.file))
    for path, file in files:
        if file.key not in seen:
            seen.add(file.key)
            yield Text(path, Document(file.text, file.key, is_chat_file(view, path, file.key)))


def references(view: HostView, entry: Entry, texts: Iterable[Text]) -> Iterator[Reference]:
    for text in texts:
        if not any(name in text.document.text for name in entry.callable_names):
            continue
        for mention in find_mentions(view, text.document):
            if mention.token[1:] in entry.callable_names:
                match = mention.match(view, text.document)
                if match and match.entry == entry:
                    yield Reference(text, Span(mention.span.start + 1, mention.span.end))


def symbols(view: HostView, query: str) -> Iterator[Entry]:
    catalog = view.catalog
    index = catalog.derived(
        "symbols", lambda: NameIndex({e.name for e in catalog.entries if e.path})
    )
    for name in index.ranked(" ".join(query.lstrip("/$").split())[:200], _MOST_SYMBOLS):
        yield from (e for e in catalog.named(name) if e.path and e.name == name)


def require_renamable(target: Target, document: Document) -> None:
    """Raises InputError if a rename would not change the name at the cursor."""
    require_own_file(target.entry)
    if (typed := target.span.of(document.text)) in target.entry.aliases:
        message = f"{quoted(typed)} is a second name of {quoted(target.entry.name)}."
        raise InputError("invalid-name", f"{message} Change it in the command's frontmatter.")


def checked_rename(snapshot: Snapshot, view: HostView, entry: Entry, typed: str) -> tuple[str, Fix]:
    """Return the new name and the change to make.

    Raises InputError unless that name would then run the command.
    """
    name = entry.origin.prefix + typed.strip().lstrip("/$").removeprefix(entry.origin.prefix)
    fix = renaming(entry, name)
    assert entry.file and entry.path, "`renaming` refuses the others"
    path = fix.move[1] + entry.path[len(fix.move[0]) :] if fix.move else entry.path
    file = SourceFile.unsaved(file_key(path), apply_edits(entry.file.text, fix.edits))
    # Asking the host itself covers every rule: precedence, built-ins, ignore files, settings.
    after = snapshot.supposing(file).view_like(view)
    spelled = view.host.route.spelling(entry, name)
    match = after.router.first_match(spelled)
    if match and match.entry.file is not file:
        raise InputError(
            "shadowed",
            f"{quoted(spelled)} would run {label(after, match.entry)}. Choose another name.",
        )
    if not match:
        reason = next((e.reason for e in after.catalog.in_file(file.key) if e.reason), "")
        raise InputError(
            "not-loaded", f"{quoted(spelled)} would not run this command. {reason}".strip()
        )
    return name, fix
