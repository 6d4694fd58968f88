"""What VS Code's Chat must know to send a draft as the agent would."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from slash_lsp.base.problems import quoted
from slash_lsp.base.text import Excerpt
from slash_lsp.catalog.ignore import ignoring_line
from slash_lsp.catalog.scan import Scan, is_within
from slash_lsp.index import attachments, vscode_chat
from slash_lsp.index.documents import Document
from slash_lsp.index.mentions import live_mentions
from slash_lsp.index.name_index import name_index
from slash_lsp.index.prose import names_a_folder
from slash_lsp.pipeline.records import ExpandResult
from slash_lsp.project.disk import Disk
from slash_lsp.project.queries import inclusions_of
from slash_lsp.project.view import HostView

_OPENING_NAME = re.compile(r"\s*([/$])([^\W\d_][\w:-]*)(?!\S)")
_LINES = re.compile(r"#L?([1-9]\d{0,8})(?:-L?([1-9]\d{0,8}))?$")


class AttachedFile(NamedTuple):
    path: str
    lines: tuple[int, int] | None
    """The first and the last, counted from 1."""
    private: bool
    """It may be a secret, so the user must agree to sending it."""


def is_left_to_chat(view: HostView, draft: Document) -> bool:
    """Whether Chat should get a message as typed. A script that is not trusted must say so."""
    if not (live := live_mentions(view, draft)):
        return False
    match = view.router.first_match(live[0].message.of(draft.text))
    is_script = match and match.entry.kind == "custom"
    return not is_script and not any(mention.match(view, draft) for mention in live)


def as_one_message(view: HostView, draft: Document, result: ExpandResult) -> ExpandResult:
    """Return a result with the draft in front, if the host sends its text beside the message."""
    matches = (mention.match(view, draft) for mention in live_mentions(view, draft))
    is_beside = any(match and match.step.calls_anywhere for match in matches)
    if result.outcome != "expanded" or not result.text or not is_beside:
        return result
    if result.text.strip() in draft.text:  # It was expanded in place, then edited.
        return ExpandResult(outcome="passthrough", text=draft.text)
    return replace(result, text=f"{draft.text}\n\n{result.text}")


def misspelling(views: Sequence[HostView], draft: str) -> str | None:
    """Say which command a draft nearly starts with. A path or a name of Chat's is no slip."""
    if not (opening := _OPENING_NAME.match(draft)):
        return None
    sigil, name = opening.groups()
    if sigil == "$" and name.isupper():
        return None
    for view in views:
        if name in vscode_chat.own_names(view) or names_a_folder(Disk(view.environment), name):
            return None
    for view in views:
        nearest = name_index(view, sigil, in_vscode_chat=True).nearest(name)
        if nearest and nearest != name:
            typed, meant = quoted(sigil + name), quoted(sigil + nearest)
            return f"There is no command {typed}. Did you mean {meant}?"
    return None


def attached_files(view: HostView, draft: str, result: ExpandResult) -> Iterator[AttachedFile]:
    """Yield the files that the host would send with an expansion."""
    if not result.text or not (syntax := inclusions_of(view, result).attachments):
        return
    scan, cwd = Disk(view.environment).scan, view.environment.cwd
    inert = () if syntax.applies_to_arguments else [each.path for each in syntax.find(draft)]
    for found in attachments.in_text(syntax, Excerpt(result.text)):
        path = attachments.resolve(view, found.path)
        if found.path in inert or not os.path.isfile(path):
            continue
        own_file = syntax.ignore_file
        if own_file and is_within(path, cwd) and ignoring_line(scan, cwd, path, own_file):
            continue
        lines = _LINES.search(found.span.of(result.text))
        first_and_last = (int(lines[1]), int(lines[2] or lines[1])) if lines else None
        yield AttachedFile(path, first_and_last, _is_private(scan, path))


def _is_private(scan: Scan, path: str) -> bool:
    """Whether a file, or what it links to, is outside the project, ignored or hidden."""
    root = os.path.realpath(scan.root_of(scan.cwd))
    real = os.path.realpath(path)
    if not is_within(real, root) or is_within(os.path.realpath(scan.home), root):
        return True
    is_hidden = any(part.startswith(".") for part in os.path.relpath(real, root).split(os.sep))
    return (is_hidden and not real.endswith(".md")) or bool(ignoring_line(scan, root, real))
