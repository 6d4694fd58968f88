"""Files that a command names and that are not there."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from urllib.parse import unquote

from slash_lsp.base.limits import examined
from slash_lsp.base.problems import Fix, Problem, quoted
from slash_lsp.base.text import Edit, Span, line_around
from slash_lsp.catalog.entries import Entry, kept_with_file
from slash_lsp.catalog.ignore import ignoring_line
from slash_lsp.catalog.scan import is_within
from slash_lsp.diagnostics.registry import CommandFile, file_rule
from slash_lsp.formats.markdown import CodeRegions
from slash_lsp.index.attachments import in_file, resolve
from slash_lsp.project.disk import Disk
from slash_lsp.project.view import HostView
from slash_lsp.prompts.inclusions import Attachment, is_plainly_a_path

_HEDGE = (
    r"(?i)\b(?:if|when|where|unless|whichever|any)\b[^.\n]{0,40}?\b(?:exists?|present|available|found"
    r"|applicable|there|has one|have one)\b|\bif any\b|\boptional|\b(?:may|might) not\b"
)
# Naming one of these asks what kind of project this is.
_CONVENTIONAL = (
    r"package(?:-lock)?\.json|[jt]sconfig\.json|[\w.-]+\.config\.[cm]?[jt]s|\.env[\w.]*|pom\.xml"
    r"|pyproject\.toml|requirements\.txt|setup\.py|Cargo\.toml|go\.mod|(?:docker-)?compose\.ya?ml"
)
_LINK = r"\]\(<?+(?![\w+.-]*+:|[/#~])([^()\s<>#?]++)(?:[#?][^()\s]*+)?>?(?: \"[^\"\n]*+\")?\)"
_OWN_FILE = r"(?!.*(?:[${}*\[]|\.\.|path/to/|\byour[-_]))(?:.*\.[A-Za-z]\w{0,5}|.+/)"


@file_rule
def missing_file(file: CommandFile) -> Iterable[Problem]:
    entry = file.entry
    # A package's paths belong to whichever project it is used in.
    if entry.origin.package or entry.origin.is_published or not (found := in_file(entry)):
        return ()
    assert entry.file, "only a file has attachments"
    view, disk = file.view, file.disk
    text, folder = entry.file.text, os.path.dirname(entry.path or "")
    needed = tuple(
        item
        for item in found
        if entry.origin.level == "project" or item.path.startswith("~/")
        if not _is_hedged(text, item.span) and not re.fullmatch(_CONVENTIONAL, item.path)
        # The model is told a skill's folder, and finds the file there.
        if entry.kind != "skill" or not disk.exists(os.path.join(folder, item.path))
    )
    return () if _is_for_another_project(file, found) else missing_attachments(view, disk, needed)


@file_rule
def ignored_file(file: CommandFile) -> Iterator[Problem]:
    entry = file.entry
    syntax = entry.dialect.inclusions.attachments if entry.dialect else None
    if not syntax or not syntax.ignore_file or not (found := in_file(entry)):
        return
    if entry.origin.level != "project" or entry.origin.is_published:
        return
    view, disk, cwd = file.view, file.disk, file.view.environment.cwd
    for span, path in found:
        target = resolve(view, path)
        if not is_within(target, cwd) or not disk.ask(os.path.isfile, target):
            continue
        if verdict := ignoring_line(disk.scan, cwd, target, syntax.ignore_file):
            message = (
                f"{view.host.agent} leaves {quoted(path, 80)} out, because {quoted(verdict.line)} "
                f"in {view.environment.shorten(verdict.path)} ignores it. Move the file, or add a "
                f"`!` line for it to `{syntax.ignore_file}`."
            )
            yield Problem("missing-file", span, message)


@file_rule
def broken_link(file: CommandFile) -> Iterator[Problem]:
    entry = file.entry
    if entry.origin.kind != "skill" or (entry.status == "not-loaded" and not entry.is_blocked):
        return
    view, disk, folder = file.view, file.disk, os.path.dirname(entry.path or "")
    for span, path in _links(entry):
        # The agent runs in the project root, so a link from there works too.
        if any(
            map(disk.exists, (os.path.normpath(os.path.join(folder, path)), resolve(view, path)))
        ):
            continue
        message = f"{quoted(path, 80)} does not exist in this skill, so the model cannot read it."
        if moved := _same_name_in(disk, folder, os.path.basename(path)):
            fix = Fix(f"Change to {quoted(moved, 80)}", (Edit(span, moved.replace(" ", "%20")),))
            yield Problem(
                "broken-link", span, f"{message} Did you mean {quoted(moved, 80)}?", fixes=(fix,)
            )
        else:
            yield Problem("broken-link", span, f"{message} Add the file, or remove the link.")


def _is_hedged(text: str, span: Span) -> bool:
    """Whether the text expects that the file may be absent: on its line, or above its list."""
    line = line_around(text, span.start)
    before = text[max(line.start, span.start - 300) : span.start]
    after = text[span.end : min(line.end, span.end + 300)]
    if re.search(r"\bor @\Z", before) or re.match(r"(?:,? @\S+)*,? or\b", after):
        return True
    above = text[max(0, line.start - 1000) : line.start].split("\n")[::-1]
    lead_in = next((row for row in above if not re.match(r"\s*(?:[-*@]|\d+\.|$)", row)), "")
    is_listed = re.match(r"\s*(?:[-*@]|\d+\.)", before)
    return bool(re.search(_HEDGE, before + after) or (is_listed and re.search(_HEDGE, lead_in)))


def _is_for_another_project(file: CommandFile, found: Sequence[Attachment]) -> bool:
    """Whether a file names several paths, and none of their top folders exists."""
    paths = {
        item.path
        for item in found
        if is_plainly_a_path(item.path) or item.path.count("/") > 1 or item.path.endswith("/")
    }
    starts = (re.sub(r"(?<=[^./~])/.*", "", path) for path in paths)
    return len(paths) > 1 and not any(
        file.disk.exists(resolve(file.view, start)) for start in starts
    )


@kept_with_file
def _links(entry: Entry) -> Sequence[tuple[Span, str]]:
    """Find the Markdown links, outside code, to files in or below the skill's own folder."""
    body = entry.read().body if entry.file and entry.dialect else None
    if not body or "]" not in body.text:
        return ()
    code = CodeRegions(body.text)
    return [
        (body.locate(*link.span(1)), unquote(link[1]))
        for link in examined(re.finditer(_LINK, body.text), "links")
        if len(link[1]) < 300 and re.fullmatch(_OWN_FILE, link[1]) and not code.at(link.start())
    ]


def _same_name_in(disk: Disk, folder: str, name: str) -> str | None:
    """Find a file of this name, in any letter case, at most one folder down."""
    children = disk.children(folder)
    paths = [child.name for child in children]
    for child in islice((child for child in children if child.is_directory), 20):
        paths += (f"{child.name}/{inner.name}" for inner in disk.children(child.key))
    return next((path for path in paths if os.path.basename(path).lower() == name.lower()), None)


def missing_attachments(
    view: HostView, disk: Disk, found: Sequence[Attachment]
) -> Iterator[Problem]:
    for span, path in found:
        if not is_plainly_a_path(path):
            continue
        target = resolve(view, path)
        # The absence of a folder that a tool makes later, or another machine has, tells nothing.
        if path.startswith("~/") and not disk.exists(os.path.dirname(target)):
            continue
        if (hidden := re.match(r"\.\w[^/]*(?=/)", path)) and not disk.exists(
            resolve(view, hidden[0])
        ):
            continue
        if not disk.exists(target):
            message = (
                f"{quoted(path, 80)} does not exist, so {view.host.agent} silently attaches "
                "nothing. Paths count from the working directory."
            )
            yield Problem("missing-file", span, message)
