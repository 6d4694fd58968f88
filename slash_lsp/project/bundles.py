"""The Markdown that skills bundle, as far as a model is led to it from a skill's own text."""

import os
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from slash_lsp.catalog.files import SourceFile
from slash_lsp.catalog.scan import Child, Scan
from slash_lsp.catalog.walk import SKILL_FILE
from slash_lsp.project.view import HostView

_MOST_FILES = 500
_DEEPEST = 4
# Their links count from wherever they are copied to, or they are not the author's.
_NOT_FOR_READING = ("assets", "templates", "examples", "tests", "evals", "node_modules", "venv")
_COPIED = r"(?<![a-z])(?:upstream|vendor(?:ed)?|third.party)\Z"
_SAMPLE_OR_HISTORY = r"template|(?<![a-z])(?:example|sample)(?![a-z])|^change(?:log|s)\.md"


class BundledFile(NamedTuple):
    path: str
    skill: str
    """The key of its skill's own file."""


class _Mentioned(frozenset[str]):
    """Tells which of some names a text has. As a file's fact, it is kept until the text changes."""

    def __call__(self, text: str) -> frozenset[str]:
        longest = max(map(len, self))
        ends = (ending.end() for ending in re.finditer(r"\.[Mm][Dd]", text))
        endings = "\n".join({text[max(0, end - longest) : end] for end in ends}).lower()
        return frozenset(name for name in self if name in endings)


def is_copied(name: str) -> bool:
    """Whether a skill's folder of this name holds somebody else's pages."""
    return bool(re.search(_COPIED, name))


def bundled_files(scan: Scan, views: Iterable[HostView]) -> dict[str, BundledFile]:
    """Load the bundled Markdown of the skills that are the user's to change, and list it by key."""
    entries = [entry for view in views if not view.is_guest for entry in view.catalog.entries]
    commands = {entry.file.key for entry in entries if entry.file}
    skills = {
        entry.file: os.path.dirname(entry.path)
        for entry in entries
        if entry.file and entry.path and os.path.basename(entry.path) == SKILL_FILE
        if not entry.origin.is_installed and (entry.status != "not-loaded" or entry.is_blocked)
    }
    return {
        key: BundledFile(path, skill.key)
        for skill, folder in skills.items()
        for key, path in _reached(scan, skill, folder)
        if key not in commands
    }


def _reached(scan: Scan, skill: SourceFile, folder: str) -> Iterator[tuple[str, str]]:
    waiting = dict(islice(_markdown_in(scan, folder, 0), _MOST_FILES))
    files = [skill]
    while files and waiting:
        names = _Mentioned(child.name.lower() for child in waiting.values())
        mentioned = files.pop().fact(names)
        for path in [path for path, child in waiting.items() if child.name.lower() in mentioned]:
            if file := scan.load_child(waiting.pop(path)):
                files.append(file)
                yield file.key, path


def _markdown_in(scan: Scan, folder: str, depth: int) -> Iterator[tuple[str, Child]]:
    children = scan.children(folder)
    if depth and any(child.name in (SKILL_FILE, "pyvenv.cfg", ".git") for child in children):
        return
    for child in children:
        name = child.name
        if child.is_link or name.startswith(".") or name in (SKILL_FILE, *_NOT_FOR_READING):
            continue
        if not child.is_directory:
            if name.endswith(".md") and not re.search(_SAMPLE_OR_HISTORY, name.lower()):
                yield os.path.join(folder, name), child
        elif depth < _DEEPEST and not is_copied(name):
            yield from _markdown_in(scan, os.path.join(folder, name), depth + 1)
