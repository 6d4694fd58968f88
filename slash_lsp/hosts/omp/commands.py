"""Discovering omp's Markdown commands."""

import os
from collections.abc import Iterator
from itertools import groupby

from slash_lsp.catalog.discovery import Source
from slash_lsp.catalog.entries import Entry, Origin
from slash_lsp.catalog.shadowing import without_repeats
from slash_lsp.catalog.walk import Found
from slash_lsp.hosts.omp.dialect import command_dialect
from slash_lsp.hosts.omp.folders import COMMANDS
from slash_lsp.hosts.omp.installation import OmpInstallation
from slash_lsp.hosts.omp.plugins import declared_paths
from slash_lsp.hosts.shared.omp_family import file_commands


def sources(installation: OmpInstallation) -> Iterator[Source]:
    scan = installation.scan
    for provider, folder in COMMANDS.items():
        for root in installation.roots(provider):
            declared = None
            if provider == "claude-plugins":
                declared = declared_paths(scan, root, "commands", "slash-commands")
            if declared is None:
                yield from file_commands.sources(installation, root, folder)
            for path in declared or ():
                origin = installation.origin(root, "file")
                if scan.exists(path) and os.path.isdir(path):
                    yield Source(origin._replace(directory=path), folder.layout)
                elif path.endswith(".md"):
                    yield Source(origin, file=path)


def load(installation: OmpInstallation, origin: Origin, found: Found) -> Iterator[Entry]:
    if file_commands.belongs_to_script(installation, found):
        return
    renames = origin.provider in ("codex", "opencode")
    name, dialect = found.parts[-1], command_dialect(honours_name=renames, cuts_twice=renames)
    if renames:
        declared = found.file.prompt_fact(dialect, dialect.declared_name)
        name = name if declared is None else declared
    elif origin.provider == "claude-plugins" and origin.package:
        name = f"{origin.package}:{name}"
    elif origin.provider == "claude":
        yield found.entry(":".join(found.parts), origin._replace(separator=":"), dialect)
        if len(found.parts) > 1 and not found.skipped:
            # Losing the short name needs no warning, since the full one still runs the file.
            yield found.entry(name, origin, dialect)._replace(is_deliberate=True)
        return
    yield found.entry(name, origin, dialect)


def resolve(installation: OmpInstallation, entries: list[Entry]) -> list[Entry]:
    entries = [installation.unless_opted_out(entry, "commands") for entry in entries]
    folders = groupby(without_repeats(entries), lambda entry: entry.origin.directory)
    ordered = [entry for _, own in folders for entry in sorted(own, key=_rank_in_folder)]
    return file_commands.resolve(installation, ordered, command_dialect())


def _rank_in_folder(entry: Entry) -> tuple[bool, bool, str]:
    """Put top-level files first. A nested file's full name is the one to show, so it is next."""
    path = entry.path or ""
    is_nested = os.path.dirname(path) != entry.origin.directory
    return is_nested, is_nested and not entry.origin.separator, path
