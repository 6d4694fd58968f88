"""Discovering xcsh's Markdown commands and prompt templates."""

import os
from collections.abc import Iterator
from functools import cache, partial

from slash_lsp.catalog.entries import Declaration, Entry, Origin
from slash_lsp.catalog.files import SourceFile
from slash_lsp.catalog.shadowing import first_wins, without_repeats
from slash_lsp.catalog.walk import Layout, misplaced, walk
from slash_lsp.hosts.xcsh.dialect import command_dialect, declared_name, template_dialect
from slash_lsp.hosts.xcsh.edition import AGENT, Edition
from slash_lsp.hosts.xcsh.installation import LABELS, Installation, Root
from slash_lsp.hosts.xcsh.plugins import VALID_LEVELS

_INIT = SourceFile(
    "bundled:init",
    "---\ndescription: Write a contributor guide for this repository\n---\n"
    "Survey this repository: its purpose, layout, build and test commands, and the conventions "
    "its code follows. Then write a short contributor guide to AGENTS.md at its root. "
    "State only what you have checked, and keep what an existing guide gets right.",
)
_INIT_CAVEAT = "The wording of the bundled /init is slash-lsp's own. xcsh sends its own text."


def file_commands(installation: Installation) -> list[Entry]:
    scan, edition = installation.scan, installation.edition
    entries = []
    for provider in edition.providers:
        entries += scan.isolated(provider, partial(_provided, installation, provider))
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


def _provided(installation: Installation, provider: str) -> Iterator[Entry]:
    scan, edition = installation.scan, installation.edition
    renames = provider in ("codex", "opencode")
    dialect = command_dialect(
        yaml_is_fatal=edition.native_yaml_is_fatal and provider == "native",
        trims_fallback=edition.trims_fallback_description,
        honours_name=renames,
        cuts_twice=renames and edition.cuts_renamed_header_twice,
    )
    layout = _layout(edition)

    @cache
    def holds_script(directory: str) -> bool:
        return any(
            child.name.startswith("index.") and child.name != "index.md"
            for child in scan.children(directory)
        )

    for root in installation.roots(provider):
        origin = root.origin("file", "commands")
        for found in walk(scan, origin, layout):
            if found.skipped and len(found.parts) > 1 and holds_script(os.path.dirname(found.path)):
                continue  # A custom command's own prompt or notes.
            name = found.parts[-1]
            if renames and (declared := found.file.fact(declared_name)) is not None:
                name = declared
            if not root.plugin:
                yield found.entry(name, origin, dialect)
            elif edition.plugin_names_are_bare:
                yield found.entry(name, origin, dialect, f"{root.plugin}:{name}")
            else:
                yield found.entry(f"{root.plugin}:{name}", origin, dialect)
        for directory in _lookalikes(installation, root):
            yield from misplaced(scan, directory, origin, layout, dialect)


def _layout(edition: Edition) -> Layout:
    layout = Layout(
        AGENT,
        hidden="unless-listed" if edition.negation_unhides else "skipped",
        ignore_files="in-repository" if edition.gitignore_needs_repository else "anywhere",
        follows_folder_links=False,
        skips_node_modules=True,
    )
    return layout if edition.reads_subfolders else layout._replace(depths=range(1))


def _lookalikes(installation: Installation, root: Root) -> list[str]:
    if root.provider not in ("native", "claude", "codex"):
        return []
    directories = [os.path.join(root.directory, "command")]
    if root.provider == "native" and installation.scan.cwd != installation.scan.home:
        is_user = root.level == "user"
        other = installation.user_root if is_user else os.path.join(root.directory, "agent")
        directories.append(os.path.join(other, "commands"))
    return directories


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
    """xcsh validates after shadowing, so an invalid winner still hides its rivals."""
    if entry.status != "active" or (entry.name and entry.origin.level in VALID_LEVELS):
        return entry
    if entry.name:
        reason = f"xcsh drops it, because its plugin's scope is `{entry.origin.level}`."
    else:
        reason = "xcsh drops it, because its name is empty. Give it a name."
    installation.scan.warnings.append(f"{entry.path}: {reason}")
    return entry.not_loaded(reason, deliberate=bool(entry.name))


def prompt_templates(installation: Installation) -> list[Entry]:
    scan = installation.scan
    layout = Layout(AGENT, hidden="skipped", follows_folder_links=False)
    entries = []
    for level, root in (
        ("user", installation.agent_directory),
        ("project", scan.absolute(".xcsh")),
    ):
        origin = Origin("template", "prompts", level, f"({level})", os.path.join(root, "prompts"))
        for found in sorted(walk(scan, origin, layout), key=lambda found: len(found.parts)):
            source = f"({':'.join((level, *found.parts[:-1]))})"
            dialect = template_dialect(
                trims_fallback=installation.edition.trims_fallback_description, source=source
            )
            entries.append(found.entry(found.parts[-1], origin._replace(source=source), dialect))
    return first_wins(entries, _template_rule)


def _template_rule(winner: Entry, loser: Entry) -> str:
    if winner.origin.level != loser.origin.level:
        return "Among prompt templates, xcsh ranks user above project."
    return "Among prompt templates, xcsh takes the one in the shallowest folder."
