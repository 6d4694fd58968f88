"""Discovering prompt templates."""

import os
from collections.abc import Iterator

from slash_lsp.catalog.discovery import Source
from slash_lsp.catalog.entries import Entry, Origin
from slash_lsp.catalog.shadowing import first_wins
from slash_lsp.catalog.walk import Found
from slash_lsp.hosts.shared.omp_family.installation import Installation


def sources(installation: Installation) -> Iterator[Source]:
    project = installation.scan.absolute(installation.root)
    for level, root in (("user", installation.agent_directory), ("project", project)):
        origin = Origin("template", "prompts", level, f"({level})")
        yield from installation.folders.templates.sources(root, origin)


def load(installation: Installation, origin: Origin, found: Found) -> Iterator[Entry]:
    source = f"({':'.join((origin.level or '', *found.parts[:-1]))})"
    dialect = installation.template_dialect(source)
    yield found.entry(found.parts[-1], origin._replace(source=source), dialect)


def resolve(installation: Installation, entries: list[Entry]) -> list[Entry]:
    def rule(winner: Entry, loser: Entry) -> str:
        choice = "takes the one in the shallowest folder"
        if winner.origin.level != loser.origin.level:
            choice = "ranks user above project"
        return f"Among prompt templates, {installation.agent} {choice}."

    entries.sort(key=lambda entry: (entry.origin.level != "user", (entry.path or "").count(os.sep)))
    return first_wins(entries, rule)
