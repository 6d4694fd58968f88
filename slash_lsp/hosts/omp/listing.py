"""The listing of skills that omp gives the model."""

import os
import re
import unicodedata

from slash_lsp.catalog.entries import Entry
from slash_lsp.catalog.scan import Scan
from slash_lsp.catalog.skill_listing import Lister
from slash_lsp.hosts.omp.descriptions import LONGEST, one_line, shortened
from slash_lsp.hosts.omp.dialect import format_prompt
from slash_lsp.hosts.omp.installation import OmpInstallation
from slash_lsp.hosts.shared.omp_family.listing import (
    WITH_CUSTOM_PROMPT,
    Form,
    SkillLister,
    holds_text,
)

_USUAL = Form("- {name}: {description}")
_CUT = f"omp shortens a description of more than {LONGEST} characters."
_FIRST_SESSION = (
    "This is the first session's listing. omp has a small model summarise each description in at "
    "most 12 words, and later sessions list those summaries."
)
_TEMPLATE = "A `SYSTEM_TEMPLATE.md` may list the skills in another way, or not at all."


def lister(scan: Scan | None) -> Lister:
    form, notes = _USUAL, [_FIRST_SESSION]
    if scan:
        directories = _prompt_directories(OmpInstallation(scan))
        form = WITH_CUSTOM_PROMPT if holds_text(scan, directories, "SYSTEM.md") else form
        notes += [_TEMPLATE] * holds_text(scan, directories, "SYSTEM_TEMPLATE.md")
    how_to_hide = "`disable-model-invocation: true`"
    return SkillLister(form, format_prompt, _describe, how_to_hide, tuple(notes)).listing


def _prompt_directories(installation: OmpInstallation) -> list[str]:
    """Return the directories in which a file can replace the system prompt."""
    scan = installation.scan
    directories: list[str] = []
    if not installation.is_disabled("native"):
        own = (os.path.join(one, installation.root) for one in installation.project_directories())
        nearest = next(filter(scan.exists, own), None)
        directories += filter(None, (nearest, installation.agent_directory))
    if not installation.is_disabled("agents"):
        directories += (root.directory for root in installation.roots("agents"))
    for provider in ("claude", "codex", "gemini"):
        if not installation.is_disabled(provider):
            directories.append(scan.absolute(f".{provider}"))
        if installation.reads_home_of(provider):
            directories.append(installation.user_directory_of(provider))
    return directories


def _describe(skill: Entry) -> tuple[str, str | None]:
    is_managed = skill.origin.provider == "omp-managed"
    line = one_line(_without_markup(skill.description) if is_managed else skill.description)
    kept = shortened(line)
    return kept, _CUT if kept != line else None


def _without_markup(text: str) -> str:
    """Clean a description that a model wrote, as omp does."""
    plain = "".join(" " if unicodedata.category(c) in ("Cc", "Cf") else c for c in text)
    return re.sub("~+", "~", re.sub("[<>`]", "", plain))
