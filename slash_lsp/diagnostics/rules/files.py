"""Files that a command names and that are not there."""

import os
import re
from collections.abc import Iterable, Iterator

from slash_lsp.analysis import attachments
from slash_lsp.analysis.attachments import is_plainly_a_path, resolve
from slash_lsp.base.problems import Problem, quoted
from slash_lsp.diagnostics.registry import CommandFile, file_rule
from slash_lsp.project.view import HostView
from slash_lsp.prompts.inclusions import Attachment


@file_rule
def missing_file(file: CommandFile) -> Iterable[Problem]:
    found = attachments.in_file(file.entry)
    return missing_attachments(file.view, found) if found else ()


def missing_attachments(view: HostView, found: tuple[Attachment, ...]) -> Iterator[Problem]:
    for span, path in found:
        if not is_plainly_a_path(path):
            continue
        target = resolve(view, path)
        # The absence of a folder that a tool makes later, or another machine has, tells nothing.
        if path.startswith("~/") and not view.has(os.path.dirname(target)):
            continue
        if (hidden := re.match(r"\.\w[^/]*(?=/)", path)) and not view.has(resolve(view, hidden[0])):
            continue
        if not view.has(target):
            message = (
                f"{quoted(path, 80)} does not exist, so {view.host.agent} silently attaches "
                "nothing. Paths count from the working directory."
            )
            yield Problem("missing-file", span, message)
