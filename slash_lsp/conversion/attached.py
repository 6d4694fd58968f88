"""Which `@` words of a body are inclusions, and not handles, decorators or packages' names."""

import os
import re
from collections.abc import Iterator, Sequence
from itertools import islice

from slash_lsp.base.limits import EXAMINED
from slash_lsp.base.text import Excerpt
from slash_lsp.catalog.entries import Entry
from slash_lsp.index import attachments
from slash_lsp.project.view import HostView
from slash_lsp.prompts.inclusions import Attachment, is_plainly_a_path

_FOLDER_OR_DOTFILE = r"[\w./-]+/|\.\w[\w./-]*"


def attached(
    view: HostView, entry: Entry, text: str, filled: Sequence[int] = ()
) -> Iterator[Attachment]:
    """Yield the paths that an entry's host attaches. `filled` is where it puts arguments in.

    Hosts attach from code blocks too, but there only a file that exists is taken for one.
    """
    assert entry.dialect, "only a prompt is read"
    if not (syntax := entry.dialect.inclusions.attachments):
        return
    in_prose = {each.span for each in attachments.in_text(syntax, Excerpt(text))}
    for span, written in islice(syntax.find(text), EXAMINED):
        path = syntax.read(written)
        is_meant = span in in_prose and (
            is_plainly_a_path(path)
            or re.fullmatch(_FOLDER_OR_DOTFILE, path)
            or any(span.start <= at < span.end for at in filled)
        )
        if is_meant or (path.strip("./") and os.path.exists(attachments.resolve(view, path))):
            yield Attachment(span, path)
