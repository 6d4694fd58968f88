"""Finding where a skill relies on Claude Code, and has nothing in its place for Codex."""

import os
import re

from slash_lsp.base import limits
from slash_lsp.catalog.entries import Origin
from slash_lsp.catalog.scan import Scan
from slash_lsp.catalog.walk import Found
from slash_lsp.hosts.codex.dialect import SKILL, Ignored
from slash_lsp.hosts.shared.claude_skills import has_told_the_way
from slash_lsp.prompts.prompt import Prompt

_PATH = r"\$\{?CLAUDE_(PLUGIN_ROOT|SKILL_DIR)\}?/([\w./-]*[\w-])"


def ignored_claude_features(scan: Scan, origin: Origin, found: Found, bar: str | None) -> Ignored:
    is_manual, paths = found.file.prompt_fact(SKILL, _features)
    if origin.is_installed or not (is_manual or paths):
        return Ignored(is_installed=origin.is_installed)
    folder = os.path.dirname(found.path)
    is_manual = is_manual and not bar
    roots = {"SKILL_DIR": folder, "PLUGIN_ROOT": os.path.dirname(origin.directory or folder)}
    for written, variable, rest in paths:
        # A path that leads nowhere is an example, as in a skill about writing plugins.
        if scan.exists(target := os.path.normpath(os.path.join(roots[variable], rest))):
            relative = os.path.relpath(target, folder).replace(os.sep, "/")
            return Ignored(is_manual, (written, relative))
    return Ignored(is_manual)


def _features(prompt: Prompt) -> tuple[bool, tuple[tuple[str, str, str], ...]]:
    """Return whether the model is kept from the skill, and its paths that start with a variable."""
    body = prompt.body.text
    is_unexplained = "CLAUDE_" in body and not has_told_the_way(body)
    matches = re.finditer(_PATH, body) if is_unexplained else ()
    paths = tuple(dict.fromkeys((m[0], m[1], m[2]) for m in matches))[: limits.EXAMINED]
    return prompt.value("disable-model-invocation") is True, paths
