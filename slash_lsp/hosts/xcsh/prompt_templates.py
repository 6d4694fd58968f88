"""Discovering xcsh's prompt templates."""

import os
from collections.abc import Iterator

from slash_lsp.catalog.discovery import Source
from slash_lsp.catalog.entries import Entry, Origin
from slash_lsp.catalog.shadowing import first_wins
from slash_lsp.catalog.walk import Found
from slash_lsp.hosts.xcsh.dialect import template_dialect
from slash_lsp.hosts.xcsh.folders import TEMPLATES
from slash_lsp.hosts.xcsh.installation import Installation


def sources(installation: Installation) -> Iterator[Source]:
    project = installation.scan.absolute(TEMPLATES.root)
    for level, root in (("user", installation.agent_directory), ("project", project)):
        yield from TEMPLATES.sources(root, Origin("template", "prompts", level, f"({level})"))


def load(installation: Installation, origin: Origin, found: Found) -> Iterator[Entry]:
    source = f"({':'.join((origin.level or '', *found.parts[:-1]))})"
    trims = installation.edition.trims_fallback_description
    dialect = template_dialect(trims_fallback=trims, source=source)
    yield found.entry(found.parts[-1], origin._replace(source=source), dialect)


def resolve(installation: Installation, entries: list[Entry]) -> list[Entry]:
    entries.sort(key=lambda entry: (entry.origin.level != "user", (entry.path or "").count(os.sep)))
    return first_wins(entries, _rule)


def _rule(winner: Entry, loser: Entry) -> str:
    if winner.origin.level != loser.origin.level:
        return "Among prompt templates, xcsh ranks user above project."
    return "Among prompt templates, xcsh takes the one in the shallowest folder."
