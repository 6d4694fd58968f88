"""The places where a project calls a command, or names the path of its file or folder."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import partial

from slash_lsp.base.text import Span
from slash_lsp.catalog.entries import Entry
from slash_lsp.catalog.files import file_key, place_key, read_file
from slash_lsp.catalog.parts import Definition
from slash_lsp.catalog.scan import is_within, lineage
from slash_lsp.catalog.walk import SKILL_FILE
from slash_lsp.index.documents import Document
from slash_lsp.index.names import SCRIPT_ENDINGS, Name, name_references, resolve
from slash_lsp.index.records import Reference, SearchedText
from slash_lsp.project.detect import is_project
from slash_lsp.project.ownership import is_chat_file
from slash_lsp.project.packages import files_around, project_directories
from slash_lsp.project.project import Project
from slash_lsp.project.settings import SETTINGS_FILE
from slash_lsp.project.view import HostView

_VENDORED = frozenset(("vendor", "vendored", "third_party", "third-party", "thirdparty", "Pods"))
_PATH_SO_FAR = (
    r"(?:(?P<url>://[^\s\"'<>()]*)"
    r"|(?P<start>\$\{?(?P<variable>\w++)(?::?-[^}\s]*)?\}?|~|[)}%])\\?[\"']?(?=/)"
    r"|(?P<rule>\b(?:Read|Edit|Write)\()(?=/[^/]))?"
    r"(?P<folders>[\w.~/${}-]*)\Z"
)
_IGNORE_FILES = (".gitignore", ".ignore", ".geminiignore")
_TEXT_ENDINGS = (".md", ".mdx", ".mcp.json")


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
        yield from path_references(view, target, os.path.basename(target), texts)
        return
    names = target.callable_names if isinstance(target, Entry) else (target.name,)
    spellings = {*names, *(name.removeprefix(target.origin.prefix) for name in names)}

    def reaches(document: Document, name: Name) -> bool:
        return name.span.of(document.text) in spellings and resolve(view, document, name) == target

    for text in texts:
        if any(each in text.document.text for each in spellings) and not _is_ignore_file(text):
            found = name_references(view, text, partial(reaches, text.document))
            yield from sorted(found, key=lambda reference: reference.span)


def path_references(
    view: HostView, path: str, tail: str, texts: Iterable[SearchedText]
) -> Iterator[Reference]:
    """Find the paths that lead to or into `path`. Each span is that of its last part, `tail`."""
    pattern = re.compile(rf"(?<![\w.-]){re.escape(tail)}(?![\w-]|\.\w)")
    moved = place_key(path)
    for text in texts:
        content, key = text.document.text, text.document.key or ""
        for match in pattern.finditer(content) if tail in content else ():
            span, before = Span(*match.span()), content[max(0, match.start() - 300) : match.start()]
            if _is_ignore_file(text):
                line = re.split(r"[\n\ufeff]", before)[-1].removeprefix("!")
                # Only a line with a slash before its end counts from the ignore file's folder.
                rest = content[span.end :].partition("\n")[0].rstrip()
                place = os.path.join(os.path.dirname(key), (line + tail).removeprefix("/"))
                is_anchored = "/" in (line + tail + rest).rstrip("/") and rest[:1] in "/"
                if is_anchored and place_key(os.path.normpath(place)) == moved:
                    yield Reference(text, span, "path", tail)
                continue
            lead = re.search(_PATH_SO_FAR, before)
            assert lead, "the pattern matches an empty text"
            # A bare word is no path, and `/name` is a call.
            is_bare = not (lead[0] or "." in tail or content.startswith("/", span.end))
            if is_bare or lead[0] == "/" or lead["url"]:
                continue
            written = (lead["folders"] + tail)[bool(lead["start"] or lead["rule"]) :]
            bases = _bases(view, key, lead, moved)
            places = (os.path.normpath(os.path.join(base, written)) for base in bases)
            if found := next(filter(os.path.lexists, places), None):
                if place_key(found) == moved:
                    yield Reference(text, span, "path", tail)
            elif "/" in written and not (bases and lead["start"]) and _may_lead_to(path, written):
                yield Reference(text, span, "path", tail, is_certain=False)


def _bases(view: HostView, key: str, lead: re.Match[str], moved: str) -> list[str]:
    """Return the folders that a path in a file may count from, likeliest first; none if unknown."""
    cwd, folder = view.environment.cwd, os.path.dirname(key)
    marked = (directory for directory, _ in files_around(file_key(cwd), key).manifests)
    packages = {*marked, *map(file_key, view.catalog.packages)}
    package = [above for above in lineage(folder) if above in packages][:1]
    skill = [above for above in lineage(folder) if os.path.isfile(os.path.join(above, SKILL_FILE))]
    by_variable = {
        r"~|HOME|USERPROFILE": [view.environment.home],
        r"\w*PROJECT_DIR|workspace(?:Folder|Path)": [cwd],
        r"\w*PLUGIN_ROOT|extensionPath": package,
        r"\w*SKILL_DIR": skill[:1],
    }
    if name := lead["variable"] or lead["start"]:
        return next((v for pattern, v in by_variable.items() if re.fullmatch(pattern, name)), [])
    # Another package runs in its users' projects, not in this one.
    project = [cwd] if all(is_within(moved, own) for own in package) else []
    return [cwd] if lead["rule"] else [*filter(None, [folder]), *skill[:1], *package, *project]


def _may_lead_to(path: str, written: str) -> bool:
    """Whether a relative path, counted from somewhere unknown, may be this one."""
    return path.replace(os.sep, "/").endswith("/" + re.sub(r"^(?:\.\.?/)+", "", written))


def _is_ignore_file(text: SearchedText) -> bool:
    return os.path.basename(text.document.key or "") in _IGNORE_FILES
