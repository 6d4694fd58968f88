"""`{env:NAME}` and `{file:path}`, which OpenCode fills in as it reads its configuration.

A preview may be shown to anyone, so whatever may be a secret stays as written.
"""

import os
import re
from typing import NamedTuple

from slash_lsp.base import limits
from slash_lsp.catalog.files import file_key
from slash_lsp.catalog.ignore import ignoring_line
from slash_lsp.catalog.scan import Scan, is_within
from slash_lsp.formats import javascript

REFERENCE = re.compile(r"\{(?:env|file):[^}]{1,1000}+\}")
_VARIABLE = re.compile(r"\{env:([^}]{1,1000}+)\}")
_FILE = re.compile(r"\{file:([^}]{1,1000}+)\}")
_AGENT_FOLDERS = (".opencode", ".claude", ".agents", ".github")
_MOST_FILES = 1000
_MOST_NAMED = 10


class Filled(NamedTuple):
    text: str
    withheld: tuple[str, ...] = ()
    """The references that are left as written."""
    missing: tuple[str, ...] = ()
    """The project's files that it names and that do not exist."""
    included: frozenset[str] = frozenset()
    """The keys of the files whose text it holds."""


class References:
    """Fills in references as far as a preview may, within one budget for a whole scan."""

    def __init__(self, scan: Scan) -> None:
        self._scan = scan
        self._files_left = _MOST_FILES
        self._room = limits.OUTPUT_BYTES

    def fill(self, config: str, text: str) -> Filled:
        """Fill in a string of the configuration file `config`."""
        scan = self._scan
        text = _VARIABLE.sub(lambda found: found[0] if scan.variables.get(found[1]) else "", text)
        withheld = [found[0] for found in _VARIABLE.finditer(text)]
        missing: list[str] = []
        included: set[str] = set()

        def content(found: re.Match[str]) -> str:
            self._files_left -= 1
            path = _shown_path(scan, config, found[1]) if self._files_left >= 0 else None
            file = scan.read(path) if path else None
            if file and not file.fault and len(file.text) <= self._room:
                self._room -= len(file.text)
                included.add(file.key)
                return javascript.trim(file.text)
            if path and not scan.exists(path):
                missing.append(found[1])
            else:
                withheld.append(found[0])
            return found[0]

        text = _FILE.sub(content, text)
        named = tuple(dict.fromkeys(withheld))[:_MOST_NAMED]
        return Filled(text, named, tuple(missing), frozenset(included))


def _shown_path(scan: Scan, config: str, written: str) -> str | None:
    """Return a file's real path, unless it is outside the project, hidden or ignored by git."""
    if written.startswith("~/") or "{env:" in written or "\0" in written:
        return None
    root = file_key(scan.root_of(scan.cwd))
    path = file_key(os.path.join(os.path.dirname(config), written))
    # Started in the home folder, the project would be everything that the user has.
    if not is_within(path, root) or is_within(file_key(scan.home), root):
        return None
    parts = os.path.relpath(path, root).split(os.sep)
    is_hidden = any(part.startswith(".") and part not in _AGENT_FOLDERS for part in parts)
    return None if is_hidden or ignoring_line(scan, root, path) else path
