"""Markdown commands: the folders that are mistaken for theirs, and which command wins."""

import os
from collections.abc import Iterator
from functools import partial

from slash_lsp.catalog.discovery import Source
from slash_lsp.catalog.entries import Declaration, Entry, Origin
from slash_lsp.catalog.files import SourceFile
from slash_lsp.catalog.shadowing import first_wins
from slash_lsp.catalog.walk import Found
from slash_lsp.hosts.shared.omp_family.dialect import MarkdownDialect
from slash_lsp.hosts.shared.omp_family.installation import Installation, Root
from slash_lsp.hosts.shared.omp_family.registries import VALID_LEVELS
from slash_lsp.prompts.dialect import Dialect

_INIT = SourceFile(
    "bundled:init",
    "---\ndescription: Write a contributor guide for this repository\n---\n"
    "Survey this repository: its purpose, layout, build and test commands, and the conventions "
    "its code follows. Then write a short contributor guide to AGENTS.md at its root. "
    "State only what you have checked, and keep what an existing guide gets right.",
)


def sources(installation: Installation, root: Root) -> Iterator[Source]:
    folder = installation.folders.commands[root.provider]
    is_in_home = installation.scan.cwd == installation.scan.home
    for source in folder.sources(root.directory, installation.origin(root, "file")):
        # In home, each of the two folders is right for one level.
        if not is_in_home or not (source.lookalike or "").endswith(folder.name):
            yield source
    if (root.provider, root.level) == ("native", "user") and not is_in_home:
        yield source._replace(lookalike=os.path.join(installation.user_root, folder.name))


def roots(installation: Installation) -> Iterator[Root]:
    return (root for name in installation.folders.commands for root in installation.roots(name))


def name_of(found: Found, dialect: MarkdownDialect) -> str:
    """Return the name that a file's header declares, where that counts, else the file's own."""
    declared = dialect.honours_name and found.file.prompt_fact(dialect, dialect.declared_name)
    return declared if isinstance(declared, str) else found.parts[-1]


def is_of_script(installation: Installation, found: Found) -> bool:
    """Whether a file that is not loaded is a custom command's own prompt or notes."""
    is_below = found.skipped and len(found.parts) > 1
    return bool(is_below) and installation.holds_script(os.path.dirname(found.path))


def resolve(installation: Installation, entries: list[Entry], dialect: Dialect) -> list[Entry]:
    """Settle the entries, and add the bundled /init, in `dialect`, if its name is free."""
    entries = ranked(installation, entries, "slash-command:")
    entries = [_validated(installation, entry) for entry in entries]
    if not any(entry.name == "init" and entry.status == "active" for entry in entries):
        origin = Origin("bundled", "bundled", None, "bundled")
        caveat = "The wording of the bundled /init is slash-lsp's own."
        declaration = Declaration(caveat=f"{caveat} {installation.agent} sends its own text.")
        entries.append(Entry("init", origin, None, _INIT, dialect, declaration=declaration))
    return entries


def ranked(installation: Installation, entries: list[Entry], id_prefix: str = "") -> list[Entry]:
    """Return the entries, with those that are disabled or shadowed marked as such."""
    return first_wins(installation.switched_off(entries, id_prefix), partial(_rule, installation))


def _rule(installation: Installation, winner: Entry, loser: Entry) -> str:
    agent, labels = installation.agent, installation.labels
    first, second = winner.origin, loser.origin
    if first.provider != second.provider:
        first_label, second_label = (labels.get(o.provider, o.provider) for o in (first, second))
        return f"{agent} ranks the {first_label} provider above {second_label}."
    if first.directory == second.directory:
        return f"Within one folder, {agent} takes the first file in path order."
    if first.provider == "claude-plugins":
        return f"Among plugins, {agent} takes the one that its registries list first."
    if first.level != second.level:
        label = labels.get(first.provider, first.provider)
        return f"In the {label} provider, {agent} ranks {first.level} above {second.level}."
    return f"{agent} reads the winner's folder first."


def _validated(installation: Installation, entry: Entry) -> Entry:
    """Drop an entry with an invalid scope or name.

    The host does this after shadowing, so an invalid winner still hides its rivals.
    """
    if entry.status != "active" or (entry.name and entry.origin.level in VALID_LEVELS):
        return entry
    agent = installation.agent
    if entry.name:
        reason = f"{agent} drops it, because its plugin's scope is `{entry.origin.level}`."
    else:
        reason = f"{agent} drops it, because its name is empty. Give it a name."
    installation.scan.warnings.append(f"{entry.path}: {reason}")
    return entry.not_loaded(reason, deliberate=bool(entry.name))
