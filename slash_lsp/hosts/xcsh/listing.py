"""The listing of skills that xcsh gives the model."""

import os

from slash_lsp.catalog.entries import Entry
from slash_lsp.catalog.scan import Scan
from slash_lsp.catalog.skill_listing import Lister
from slash_lsp.hosts.shared.omp_family.listing import (
    WITH_CUSTOM_PROMPT,
    Form,
    SkillLister,
    holds_text,
    written_description,
)
from slash_lsp.hosts.xcsh.dialect import CommandDialect
from slash_lsp.hosts.xcsh.discovery import XcshInstallation
from slash_lsp.hosts.xcsh.edition import RELEASE_17, ROOT, Edition

_USUAL = Form("## {name}\n{description}", "{}")
_BORROWED = "xcsh's design does not say how skills are listed, so this is xcsh 17's listing."
_OTHER_ROOTS = (".claude", ".codex", ".gemini")


def lister(edition: Edition, scan: Scan | None) -> Lister:
    form = WITH_CUSTOM_PROMPT if scan and _has_custom_prompt(scan, edition) else _USUAL
    notes = () if edition == RELEASE_17 else (_BORROWED,)
    return SkillLister(form, CommandDialect.tidy, _describe, "`enabled: false`", notes).listing


def _has_custom_prompt(scan: Scan, edition: Edition) -> bool:
    directories = (
        *map(scan.absolute, (ROOT, *_OTHER_ROOTS)),
        XcshInstallation(scan, edition).user_directory,
        *(os.path.join(scan.home, root) for root in _OTHER_ROOTS),
    )
    # The first file decides, even if it is empty.
    holders = [one for one in directories if scan.exists(os.path.join(one, "SYSTEM.md"))]
    return holds_text(scan, holders[:1], "SYSTEM.md")


def _describe(skill: Entry) -> tuple[str, None]:
    return written_description(skill.read()), None
