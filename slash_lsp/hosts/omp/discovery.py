"""Where omp finds commands, and which one wins."""

import os
from collections.abc import Iterator
from itertools import groupby

from slash_lsp.catalog.discovery import Source
from slash_lsp.catalog.entries import Entry, Origin
from slash_lsp.catalog.scan import Scan
from slash_lsp.catalog.shadowing import without_repeats
from slash_lsp.catalog.walk import Found
from slash_lsp.hosts.omp import skills
from slash_lsp.hosts.omp.dialect import command_dialect
from slash_lsp.hosts.omp.installation import OmpInstallation
from slash_lsp.hosts.omp.plugins import declared_paths
from slash_lsp.hosts.shared.omp_family import file_commands
from slash_lsp.hosts.shared.omp_family.dialect import RENAMING_PROVIDERS
from slash_lsp.hosts.shared.omp_family.discovery import DiscoveryByKind, Steps

_IN_HOME = "Started in the home directory, omp moves to a temporary one, so home is no project."


class OmpDiscovery(DiscoveryByKind[OmpInstallation]):
    def __init__(self, scan: Scan) -> None:
        of_skills = Steps(skills.sources, skills.load, skills.resolve)
        super().__init__(OmpInstallation(scan), of_skills, Steps(_sources, _load, _resolve))

    def load(self, source: Source, found: Found) -> Iterator[Entry]:
        is_left = source.origin.level == "project" and self.scan.cwd == self.scan.home
        for entry in super().load(source, found):
            yield entry.not_loaded(_IN_HOME, deliberate=True) if is_left else entry


def _sources(installation: OmpInstallation) -> Iterator[Source]:
    scan = installation.scan
    for root in file_commands.roots(installation):
        declared = declared_paths(scan, root, "commands", "slash-commands")
        if declared is None:
            yield from file_commands.sources(installation, root)
        for path in declared or ():
            origin = installation.origin(root, "file")
            if scan.exists(path) and os.path.isdir(path):
                layout = installation.folders.commands[root.provider].layout
                yield Source(origin._replace(directory=path), layout)
            elif path.endswith(".md"):
                yield Source(origin, file=path)


def _load(installation: OmpInstallation, origin: Origin, found: Found) -> Iterator[Entry]:
    renames = origin.provider in RENAMING_PROVIDERS
    dialect = command_dialect(honours_name=renames, cuts_twice=renames)
    name = file_commands.name_of(found, dialect)
    if origin.provider == "claude-plugins" and origin.package:
        name = f"{origin.package}:{name}"
    elif origin.provider == "claude":
        yield found.entry(":".join(found.parts), origin._replace(separator=":"), dialect)
        if len(found.parts) > 1 and not found.skipped:
            # Losing the short name needs no warning, since the full one still runs the file.
            yield found.entry(name, origin, dialect)._replace(is_deliberate=True)
        return
    yield found.entry(name, origin, dialect)


def _resolve(installation: OmpInstallation, entries: list[Entry]) -> list[Entry]:
    entries = [installation.unless_opted_out(entry, "commands") for entry in entries]
    folders = groupby(without_repeats(entries), lambda entry: entry.origin.directory)
    ordered = [entry for _, own in folders for entry in sorted(own, key=_rank_in_folder)]
    return file_commands.resolve(installation, ordered, command_dialect())


def _rank_in_folder(entry: Entry) -> tuple[bool, bool, str]:
    """Put top-level files first. A nested file's full name is the one to show, so it is next."""
    path = entry.path or ""
    is_nested = os.path.dirname(path) != entry.origin.directory
    return is_nested, is_nested and not entry.origin.separator, path
