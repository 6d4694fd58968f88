"""The places where a project names a command or a subagent, and the texts to look in."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import partial

from slash_lsp.base.text import Span
from slash_lsp.catalog.entries import Entry
from slash_lsp.catalog.files import file_key, read_file
from slash_lsp.catalog.parts import Definition
from slash_lsp.catalog.scan import is_within
from slash_lsp.index.documents import Document
from slash_lsp.index.names import SCRIPT_ENDINGS, Name, name_references, resolve, written_names
from slash_lsp.index.paths import WrittenPath, folders_of, locate, written_paths
from slash_lsp.index.records import Reference, SearchedText
from slash_lsp.project.detect import is_project
from slash_lsp.project.disk import Disk
from slash_lsp.project.ownership import is_chat_file
from slash_lsp.project.packages import project_directories
from slash_lsp.project.project import Project
from slash_lsp.project.settings import SETTINGS_FILE
from slash_lsp.project.view import HostView

_VENDORED = frozenset(("vendor", "vendored", "third_party", "third-party", "thirdparty", "Pods"))
_IGNORE_FILES = (".gitignore", ".ignore", ".geminiignore")
_TEXT_ENDINGS = (".md", ".mdx", ".mcp.json", "hooks.json")


def project_texts(
    project: Project, view: HostView, unsaved: Mapping[str, str]
) -> Iterator[SearchedText]:
    """Yield the project's own Markdown, command files and settings, whichever of them are open."""
    cwd = view.environment.cwd
    foreign: list[str] = []

    def is_foreign(directory: str, names: Mapping[str, bool]) -> bool:
        """Whether a folder is vendored, a submodule, or a project of its own."""
        is_vendored = os.path.basename(directory) in _VENDORED and not view.reads(directory)
        is_marked = ".git" in names or SETTINGS_FILE in names or is_project(directory, names)
        is_nested = is_marked and not is_within(view.package or cwd, directory)
        if is_vendored or is_nested:
            foreign.append(file_key(directory))
        return is_vendored or is_nested

    paths = sorted(
        os.path.join(directory, name)
        for directory, present, is_kept in project_directories(view.environment, skips=is_foreign)
        for name, is_directory in present.items()
        if name.endswith(_TEXT_ENDINGS)
        or name in _IGNORE_FILES
        or (name.endswith(SCRIPT_ENDINGS) and view.reads(directory))
        if not is_directory and is_kept(name)
    )
    paths += (each.path for each in view.catalog.definitions if each.dialect and each.path)
    paths += sorted(key for key in project.config_files if key.endswith((".json", ".jsonc")))
    real, seen = file_key(cwd), set()
    for path in paths:
        key = file_key(path)
        if key in seen or not is_within(key, real) or any(is_within(key, f) for f in foreign):
            continue
        seen.add(key)
        if (text := unsaved.get(key)) is None:
            text = file.text if (file := read_file(key, project.files.get(key))) else ""
        if text:
            place = key if os.path.islink(path) else path
            yield SearchedText(place, Document(text, key, is_chat_file(view, path, key)))


def references(
    view: HostView, target: Definition | str, texts: Iterable[SearchedText]
) -> Iterator[Reference]:
    """Find every reference to a command or a subagent, by any name that reaches it, or to a path.

    The span of a path is that of its last part.
    """
    if isinstance(target, str):
        yield from _path_references(view, target, texts)
        return
    names = spellings(target)

    def reaches(document: Document, name: Name) -> bool:
        return name.span.of(document.text) in names and resolve(view, document, name) == target

    for text in texts:
        if any(each in text.document.text for each in names) and not is_ignore_file(text):
            found = name_references(view, text, partial(reaches, text.document))
            yield from sorted(found, key=lambda reference: reference.span)


def spellings(target: Definition) -> set[str]:
    names = target.callable_names if isinstance(target, Entry) else (target.name,)
    return {*names, *(name.removeprefix(target.origin.prefix) for name in names)}


def texts_by_name(view: HostView, texts: Iterable[SearchedText]) -> dict[str | None, list[int]]:
    """Return the positions of the texts that spell each name, and under None the settings."""
    positions: dict[str | None, list[int]] = {}
    for position, (_, document) in enumerate(texts):
        names: set[str | None] = {n.span.of(document.text) for n in written_names(view, document)}
        for name in [None] if (document.key or "").endswith((".json", ".jsonc")) else names:
            positions.setdefault(name, []).append(position)
    return positions


def _path_references(
    view: HostView, path: str, texts: Iterable[SearchedText]
) -> Iterator[Reference]:
    name, key, disk = os.path.basename(path), file_key(path), Disk(view.environment)
    for text in texts:
        content, own = text.document.text, text.document.key
        if not own or name not in content:
            continue
        folders = folders_of(view, own, disk)
        for written in written_paths(content, [re.escape(name)]):
            if (found := locate(written, folders, disk)) and file_key(found.path) == key:
                start = written.span.start + written.span.of(content).rstrip("/").rfind("/") + 1
                yield Reference(text, Span(start, written.span.end), "path", written.path)


def ignored_paths(text: str) -> Iterator[WrittenPath]:
    """Yield the lines of an ignore file that count from its folder: they have an inner slash."""
    for line in re.finditer(r"(?m)^\ufeff?+!?+(?=[^\r\n]*/[^\s])(?!#)/?([^\r\n]*[^\s/])", text):
        yield WrittenPath(Span(*line.span(1)), line[1], "word")


def is_ignore_file(text: SearchedText) -> bool:
    return os.path.basename(text.document.key or "") in _IGNORE_FILES
