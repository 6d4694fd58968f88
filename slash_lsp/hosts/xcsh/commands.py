"""Discovering xcsh's Markdown commands."""

from collections.abc import Iterable, Iterator
from functools import cache

from slash_lsp.catalog.discovery import Source
from slash_lsp.catalog.entries import Entry, Origin
from slash_lsp.catalog.shadowing import without_repeats
from slash_lsp.catalog.walk import Found
from slash_lsp.hosts.shared.omp_family import file_commands
from slash_lsp.hosts.xcsh.dialect import CommandDialect, command_dialect
from slash_lsp.hosts.xcsh.edition import Edition
from slash_lsp.hosts.xcsh.folders import commands_folder
from slash_lsp.hosts.xcsh.installation import XcshInstallation


def sources(installation: XcshInstallation) -> Iterator[Source]:
    for provider in installation.edition.providers:
        folder = commands_folder(installation.edition, provider)
        for root in installation.roots(provider):
            yield from file_commands.sources(installation, root, folder)


def load(installation: XcshInstallation, origin: Origin, found: Found) -> Iterable[Entry]:
    if file_commands.belongs_to_script(installation, found):
        return ()
    name, dialect = found.parts[-1], _dialect(installation.edition, origin.provider)
    if dialect.honours_name:
        declared = found.file.prompt_fact(dialect, dialect.declared_name)
        name = name if declared is None else declared
    if not origin.package:
        return (found.entry(name, origin, dialect),)
    if installation.edition.plugin_names_are_bare:
        return (found.entry(name, origin, dialect, f"{origin.package}:{name}"),)
    return (found.entry(f"{origin.package}:{name}", origin, dialect),)


def resolve(installation: XcshInstallation, entries: list[Entry]) -> list[Entry]:
    edition = installation.edition
    if not edition.file_can_shadow_itself:
        entries = without_repeats(entries)
    return file_commands.resolve(installation, entries, command_dialect())


@cache
def _dialect(edition: Edition, provider: str) -> CommandDialect:
    renames = provider in ("codex", "opencode")
    return command_dialect(
        yaml_is_fatal=edition.native_yaml_is_fatal and provider == "native",
        trims_fallback=edition.trims_fallback_description,
        cleans_request=edition.cleans_request,
        honours_name=renames,
        cuts_twice=renames and edition.cuts_renamed_header_twice,
    )
