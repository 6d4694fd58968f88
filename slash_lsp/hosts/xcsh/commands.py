"""Discovering xcsh's Markdown commands."""

import os
from collections.abc import Iterable, Iterator
from functools import cache

from slash_lsp.catalog.discovery import Source
from slash_lsp.catalog.entries import Declaration, Entry, Origin
from slash_lsp.catalog.files import SourceFile
from slash_lsp.catalog.shadowing import first_wins, without_repeats
from slash_lsp.catalog.walk import Found
from slash_lsp.hosts.xcsh.dialect import command_dialect, declared_name
from slash_lsp.hosts.xcsh.edition import Edition
from slash_lsp.hosts.xcsh.folders import commands_folder
from slash_lsp.hosts.xcsh.installation import LABELS, Installation
from slash_lsp.hosts.xcsh.plugins import VALID_LEVELS
from slash_lsp.prompts.dialect import Dialect

_INIT = SourceFile(
    "bundled:init",
    "---\ndescription: Write a contributor guide for this repository\n---\n"
    "Survey this repository: its purpose, layout, build and test commands, and the conventions "
    "its code follows. Then write a short contributor guide to AGENTS.md at its root. "
    "State only what you have checked, and keep what an existing guide gets right.",
)
_INIT_CAVEAT = "The wording of the bundled /init is slash-lsp's own. xcsh sends its own text."


def sources(installation: Installation) -> Iterator[Source]:
    scan, edition = installation.scan, installation.edition
    for provider in edition.providers:
        folder = commands_folder(edition, provider)
        for root in installation.roots(provider):
            for source in root.sources(folder):
                # In home, each of the two folders is right for one level.
                if scan.cwd != scan.home or not (source.lookalike or "").endswith(folder.name):
                    yield source
            if (provider, root.level) == ("native", "user") and scan.cwd != scan.home:
                yield source._replace(lookalike=os.path.join(installation.user_root, folder.name))


def load(installation: Installation, origin: Origin, found: Found) -> Iterable[Entry]:
    if (
        found.skipped
        and len(found.parts) > 1
        and installation.holds_script(os.path.dirname(found.path))
    ):
        return ()  # A custom command's own prompt or notes.
    name, dialect = found.parts[-1], _dialect(installation.edition, origin.provider)
    if dialect.honours_name and (declared := found.file.fact(declared_name)) is not None:
        name = declared
    if not origin.package:
        return (found.entry(name, origin, dialect),)
    if installation.edition.plugin_names_are_bare:
        return (found.entry(name, origin, dialect, f"{origin.package}:{name}"),)
    return (found.entry(f"{origin.package}:{name}", origin, dialect),)


def resolve(installation: Installation, entries: list[Entry]) -> list[Entry]:
    edition = installation.edition
    if not edition.file_can_shadow_itself:
        entries = without_repeats(entries)
    entries = first_wins(installation.switched_off(entries, "slash-command:"), precedence_rule)
    entries = [_validated(installation, entry) for entry in entries]
    if not any(entry.name == "init" and entry.status == "active" for entry in entries):
        origin = Origin("bundled", "bundled", None, "bundled")
        declaration = Declaration(caveat=_INIT_CAVEAT)
        entries.append(
            Entry("init", origin, None, _INIT, command_dialect(), declaration=declaration)
        )
    return entries


@cache
def _dialect(edition: Edition, provider: str) -> Dialect:
    renames = provider in ("codex", "opencode")
    return command_dialect(
        yaml_is_fatal=edition.native_yaml_is_fatal and provider == "native",
        trims_fallback=edition.trims_fallback_description,
        honours_name=renames,
        cuts_twice=renames and edition.cuts_renamed_header_twice,
    )


def precedence_rule(winner: Entry, loser: Entry) -> str:
    first, second = winner.origin, loser.origin
    if first.provider != second.provider:
        first_label, second_label = (LABELS.get(o.provider, o.provider) for o in (first, second))
        return f"xcsh ranks the {first_label} provider above {second_label}."
    if first.directory == second.directory:
        return "Within one folder, xcsh takes the first file in path order."
    if first.provider == "claude-plugins":
        return "Among plugins, xcsh takes the one that its registries list first."
    if first.level != second.level:
        label = LABELS.get(first.provider, first.provider)
        return f"In the {label} provider, xcsh ranks {first.level} above {second.level}."
    return "xcsh reads the winner's folder first."


def _validated(installation: Installation, entry: Entry) -> Entry:
    """Drop an entry with an invalid scope or name.

    xcsh does this after shadowing, so an invalid winner still hides its rivals.
    """
    if entry.status != "active" or (entry.name and entry.origin.level in VALID_LEVELS):
        return entry
    if entry.name:
        reason = f"xcsh drops it, because its plugin's scope is `{entry.origin.level}`."
    else:
        reason = "xcsh drops it, because its name is empty. Give it a name."
    installation.scan.warnings.append(f"{entry.path}: {reason}")
    return entry.not_loaded(reason, deliberate=bool(entry.name))
