"""The patterns with which settings and manifests switch files on and off."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from slash_lsp.base.globs import expand_braces, matches
from slash_lsp.catalog.scan import Scan
from slash_lsp.catalog.walk import SKILL_FILE

_SIGNS = ("!", "+", "-")


def is_override(entry: str) -> bool:
    return entry.startswith(_SIGNS)


def is_glob(entry: str) -> bool:
    return "*" in entry or "?" in entry


class Filter(NamedTuple):
    patterns: Sequence[str]
    base: str
    """The folder that relative patterns count from."""
    scan: Scan

    def allows(self, path: str) -> bool:
        """Whatever their order, `-path` beats `+path`, which beats `!glob`, which beats `glob`."""
        signs = {_sign(pattern) for pattern in self.patterns if self._matches(pattern, path)}
        if signs & {"-", "+"}:
            return "-" not in signs
        return "!" not in signs and ("" in signs or all(map(is_override, self.patterns)))

    def last_verdict(self, path: str) -> bool | None:
        """Return what the last pattern that matches says, or None if none does."""
        matching = (item for item in reversed(self.patterns) if self._matches(item, path))
        return next((_sign(pattern) in ("", "+") for pattern in matching), None)

    def _matches(self, pattern: str, path: str) -> bool:
        self.scan.report_large_globs(path, [pattern])
        sign = _sign(pattern)
        is_exact = sign in ("+", "-")
        text = pattern[len(sign) :].removeprefix("./" if is_exact else "")
        text = _posix(self.scan.home + text[1:] if text.startswith("~/") else text)
        # A skill also answers to its folder.
        is_skill = os.path.basename(path) == SKILL_FILE
        targets = (path, os.path.dirname(path)) if is_skill else (path,)
        spellings = [_posix(s) for t in targets for s in (t, os.path.relpath(t, self.base))]
        if is_exact:
            return text in spellings
        spellings += map(os.path.basename, targets)
        return any(
            matches(glob.split("/"), spelling.split("/"))
            for glob in alternatives(text)
            for spelling in spellings
        )


def _sign(pattern: str) -> str:
    return pattern[0] if is_override(pattern) else ""


def _posix(path: str) -> str:
    return path.replace(os.sep, "/")


def alternatives(glob: str) -> list[str]:
    """Expand each `{a,b}`."""
    return expand_braces(glob, r"\{([^{},]*+,[^{}]*+)\}")
