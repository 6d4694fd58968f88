"""Hover on an `@path`: the file's size and first lines."""

import os
import re
from itertools import islice

from slash_lsp.base.text import Span
from slash_lsp.catalog.files import read_file
from slash_lsp.catalog.scan import is_within
from slash_lsp.features import markup
from slash_lsp.index import attachments
from slash_lsp.index.documents import Document
from slash_lsp.project.disk import Disk
from slash_lsp.project.view import HostView

_LINES = 10
_LINE_LENGTH = 200
_RANGE = re.compile(r"#L?(\d{1,9})(?:-(\d{1,9}))?\Z")
# These hold secrets even where nobody has ignored them yet.
_SECRET_NAME = re.compile(
    r"(?i)\.env(?:rc|\..*)?|.*\.(?:env|key|pem|tfvars)|id_(?:rsa|dsa|ecdsa|ed25519)"
    r"|\.(?:npmrc|pypirc|netrc|pgpass|git-credentials)"
    r"|\.?(?:credentials|secrets?)(?:\.(?:json|toml|ya?ml))?"
)


def describe_attachment(view: HostView, document: Document, offset: int) -> tuple[Span, str] | None:
    for span, path in attachments.in_document(view, document):
        if span.touches(offset) and os.path.isfile(target := attachments.resolve(view, path)):
            name = markup.code(view.environment.shorten(target))
            title = f"{name} · {os.path.getsize(target):,} bytes"
            lines = _first_lines(target, span.of(document.text)) if _may_show(view, target) else ""
            return span, f"{title}\n\n{markup.fenced(lines)}" if lines else title
    return None


def _may_show(view: HostView, path: str) -> bool:
    """Secrets lie outside the project, or in ignored, denied or key files, links resolved."""
    root, real = os.path.realpath(view.environment.cwd), os.path.realpath(path)
    if not is_within(real, root) or is_within(os.path.realpath(view.environment.home), root):
        return False
    scan, messages = Disk(view.environment).scan, view.host.messages
    own_files = {None, messages.paths.ignore_file if messages else None}
    return not any(
        _SECRET_NAME.fullmatch(os.path.basename(each))
        or (messages and messages.denial(scan, each))
        or any(attachments.is_ignored(scan, each, own_file) for own_file in own_files)
        for each in {path, os.path.join(view.environment.cwd, os.path.relpath(real, root))}
    )


def _first_lines(path: str, written: str) -> str:
    """Return the start of a text file, or of the range that is written after its path."""
    file, chosen = read_file(path), _RANGE.search(written)
    if not file or "\0" in file.text or "PRIVATE KEY-----" in file.text:
        return ""
    first = max(0, int(chosen[1]) - 1) if chosen else 0
    last = min(first + _LINES, int(chosen[2] or chosen[1])) if chosen else _LINES
    lines = islice(re.split(r"\r?\n", file.text), first, last)
    return "\n".join(line[:_LINE_LENGTH] for line in lines).rstrip()
