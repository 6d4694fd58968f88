"""Symbolic links that have become plain files, as git checks them out on Windows."""

import os
import re

from slash_lsp.base.problems import Problem, Related, quoted
from slash_lsp.base.text import first_line
from slash_lsp.catalog.files import file_key
from slash_lsp.catalog.parts import Definition
from slash_lsp.project.disk import Disk
from slash_lsp.project.view import HostView

_PATH_ALONE = re.compile(r"([\w.][\w./-]{0,250}+)\r?\n?")


def flattened_link(view: HostView, entry: Definition, disk: Disk) -> Problem | None:
    """Return the one finding for such a file. Any other would be about a text that nobody wrote."""
    if not entry.file or not entry.dialect or not (written := _path_alone(entry.file.text)):
        return None
    if not (target := _target(entry, written, disk)):
        return None
    is_sent = entry.status == "active" or entry.is_blocked
    effect = "The model gets only the path" if is_sent else f"{view.host.agent} does not follow it"
    # Not every host follows a link in a package.
    link = "" if entry.origin.package else "restore the link, "
    advice = f"Either {link}copy that file's text here, or remove this file."
    if entry.kind != "agent" and any(e.name == entry.name for e in view.catalog.in_file(target)):
        advice = "Remove this file: that one has the same name."
    message = (
        f"This is a symbolic link to {quoted(written, 120)} that has become a plain file, "
        f"as happens with git on Windows. {effect}. {advice}"
    )
    related = (Related(target, "The file that it stands for"),)
    span = first_line(entry.file.text)
    return Problem("not-loaded", span, message, related=related, shared_cause=advice)


def stands_for(link: Definition | None, entry: Definition, disk: Disk) -> bool:
    """Whether one file is a flattened link to the other."""
    # As a fact, so that an edit of the link has the other checked again.
    if not (link and link.file and entry.file and (written := link.file.fact(_path_alone))):
        return False
    return _target(link, written, disk) == entry.file.key


def _path_alone(text: str) -> str | None:
    match = _PATH_ALONE.fullmatch(text)
    return match[1] if match and os.path.splitext(match[1])[1][1:] else None


def _target(link: Definition, written: str, disk: Disk) -> str | None:
    own = link.file.key if link.file else ""
    path = os.path.normpath(os.path.join(os.path.dirname(own), written))
    return disk.ask(file_key, path) if path != own and disk.ask(os.path.isfile, path) else None
