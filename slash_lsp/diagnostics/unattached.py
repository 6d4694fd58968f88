"""Why a host will not attach a file that exists, although a message names it."""

import os
import re
from collections.abc import Iterator
from itertools import islice

from slash_lsp.base.limits import EXAMINED
from slash_lsp.base.problems import Problem, quoted
from slash_lsp.base.text import Span
from slash_lsp.catalog.ignore import ignoring_line
from slash_lsp.catalog.scan import is_within
from slash_lsp.formats.markdown import CodeRegions
from slash_lsp.hosts.base import MessageSyntax
from slash_lsp.index import attachments
from slash_lsp.index.documents import Document
from slash_lsp.project.disk import Disk
from slash_lsp.project.view import HostView

_ENCLOSED = re.compile(r"""(?<!\w)[(\[`"']@([\w.~/-]*\w)""")
_NOT_TEXT = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".pdf")


def unattached(view: HostView, document: Document, disk: Disk) -> Iterator[Problem]:
    messages, text = attachments.message_syntax(view, document), document.text
    if not messages or not messages.attaches or "@" not in text:
        return
    for span, path in attachments.in_document(view, document):
        target = attachments.resolve(view, path)
        if disk.ask(os.path.isfile, target) and (
            reason := _refusal(view, messages, disk, target, is_whole="#" not in span.of(text))
        ):
            message = f"{view.host.agent} does not attach {quoted(path, 80)}: {reason}"
            yield Problem("missing-file", span, message)
    found = list(islice(messages.paths.find(text), EXAMINED))
    starts, paths = {each.span.start for each in found}, {each.path for each in found}
    code = CodeRegions(text)
    for match in islice(_ENCLOSED.finditer(text), EXAMINED):
        mark, path = match[0][0], match[1]
        if match.start(1) in starts or path in paths or (mark != "`" and code.at(match.start())):
            continue
        if disk.ask(os.path.isfile, attachments.resolve(view, path)):
            advice = "Remove the backticks." if mark == "`" else "Put a space before the `@`."
            message = (
                f"{view.host.agent} does not attach {quoted(path, 80)}: its `@` follows "
                f"{'a backtick' if mark == '`' else quoted(mark)}. {advice}"
            )
            yield Problem("missing-file", Span(*match.span(1)), message)


def _refusal(
    view: HostView, messages: MessageSyntax, disk: Disk, path: str, *, is_whole: bool
) -> str | None:
    shorten, cwd = view.environment.shorten, view.environment.cwd
    if denial := messages.denial(disk.scan, path):
        return f"{quoted(denial[0], 80)} in {shorten(denial[1])} denies it. Change that rule."
    own_file = messages.paths.ignore_file if is_within(path, cwd) else None
    if own_file and (verdict := ignoring_line(disk.scan, cwd, path, own_file)):
        return (
            f"{quoted(verdict.line)} in {shorten(verdict.path)} ignores it. "
            f"Add a `!` line for it to `{own_file}`."
        )
    most = messages.most_bytes if is_whole and not path.lower().endswith(_NOT_TEXT) else None
    if most and disk.ask(_size, path) > most:
        return f"it is over {most // 1024} KiB. Name the lines that matter, as with `#L1-200`."
    return None


def _size(path: str) -> int:
    try:
        return os.path.getsize(path)
    except OSError:
        return 0
