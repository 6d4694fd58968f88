"""Which file or built-in a name reaches, when a header's `name` gives a file more than one."""

import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain

from slash_lsp.catalog.entries import Entry
from slash_lsp.formats.collation import collation_key
from slash_lsp.hosts.claude import AGENT, BUILTIN_ALIASES
from slash_lsp.hosts.shared.builtins import named_builtins

# These outrank every `name` key. The others are aliases, or are absent under `-p`.
_FIRM = frozenset(
    """agents auto-mode-setup autocompact batch claude-api clear code-review color compact config
    context dataviz debug deep-research doctor effort fast fewer-permission-prompts focus goal
    heapdump init insights list-agents loop mcp model output-style plugin-authoring recap
    reload-plugins reload-skills rename run run-skill-generator security-review simplify
    team-onboarding update-config usage verify workflow-authoring""".split()
)
_OTHERS = """add-dir advisor artifacts autofix-pr background branch btw bug cd chrome copy cost
    design-login design-sync desktop diff exit export feedback fork help hooks ide import
    install-github-app install-slack-app keybindings login logout memory mobile name passes peers
    permissions plan plugin powerup privacy-settings radio release-notes remote-control remote-env
    resume rewind sandbox schedule scroll-speed setup-bedrock setup-vertex skills stats status
    statusline stickers stop subtask tasks teleport terminal-setup theme tui ultrareview upgrade
    usage-credits voice web-setup workflows"""
_NAMES = _FIRM.union(_OTHERS.split(), BUILTIN_ALIASES)
_BUILTINS = named_builtins(AGENT, " ".join(sorted(_NAMES)))
_BARRED_TO_PLUGINS = _NAMES - {"design-login", "design-sync", "feedback", "help"}
# A file that cannot be typed still replaces a bundled skill, but no other built-in.
_RECLAIMED = _NAMES.difference(
    """batch checkup code-review dataviz debug deep-research design-login design-sync doctor
    fewer-permission-prompts loop plugin-authoring proactive review run run-skill-generator simplify
    update-config verify""".split()
)
# Even a workflow keeps these: without signing in, the built-in is absent.
_SIGNED_IN = frozenset(
    """advisor app artifacts autofix-pr chrome desktop import install-github-app install-slack-app
    privacy-settings rc remote-control remote-env routines schedule stop teleport ultrareview
    upgrade usage-credits voice web-setup""".split()
)
_SWITCHABLE = frozenset(
    """batch claude-api code-review dataviz debug deep-research fewer-permission-prompts loop
    proactive review run run-skill-generator simplify update-config verify
    workflow-authoring""".split()
)
"""What `disableBundledSkills` removes."""
_sort_key = lru_cache(maxsize=1 << 14)(collation_key)


def prefixed(prefix: str, key: str) -> str:
    """Return the name that the menu shows for a `name` key."""
    return prefix + key.removeprefix(prefix)


def with_key(entry: Entry, prefix: str, key: str) -> Entry:
    """Add the names that a `name` key asks for. In a plugin, one with no colon works bare too."""
    if not key.removeprefix(prefix):
        return entry
    shown = prefixed(prefix, key)
    names = dict.fromkeys((shown,) if ":" in key else (shown, key))
    aliases = tuple(name for name in names if name != entry.name and not re.search(r"\s", name))
    is_missed = key not in names and " " not in key
    return entry._replace(aliases=aliases, missed_name=key if is_missed else None)


def with_builtins(entries: list[Entry], *, has_bundled_skills: bool) -> list[Entry]:
    """Add the built-ins to ranked entries, and leave each entry the names that reach it."""
    absent = frozenset[str]() if has_bundled_skills else _SWITCHABLE
    firsts = {entry.name: entry for entry in reversed(entries) if entry.status == "active"}
    entries = [e if e.name in absent else _giving_way(e, firsts) for e in entries]
    rivals = [entry for entry in entries if entry.aliases and entry.callable_names]
    claims = Counter(alias for e in rivals for alias in e.aliases if alias not in firsts)
    if any(count > 1 for count in claims.values()):
        rivals = in_order(entries)
    # A file's own name outranks every `name` key.
    owners = {
        alias: entry
        for entry in reversed(rivals)
        for alias in entry.aliases
        if alias in entry.callable_names and alias not in firsts
        if alias in absent or _outranks_builtin(entry, alias)
    }
    builtins = (builtin for builtin in _BUILTINS if builtin.name not in absent)
    return [*(_with_own_aliases(entry, owners) for entry in entries), *builtins]


def _outranks_builtin(entry: Entry, alias: str) -> bool:
    if alias in (_BARRED_TO_PLUGINS if entry.origin.package else _FIRM):
        return False
    return not (alias in _RECLAIMED and entry.is_hidden)


def _giving_way(entry: Entry, firsts: dict[str, Entry]) -> Entry:
    """Give a built-in its name back from a project's workflow, or a file that cannot be typed."""
    if entry.status != "active" or entry.name not in _RECLAIMED:
        return entry
    if (entry.kind, entry.origin.level) == ("workflow", "project") and entry.name not in _SIGNED_IN:
        return entry.not_loaded(f"{AGENT} keeps `/{entry.name}` for a built-in. Rename this.")
    if not (first := firsts[entry.name]).is_hidden:
        return entry
    if first is not entry:
        return entry.not_loaded(f"{first.path} takes its name. Rename one of them.")
    reason = f"It cannot be typed, so `/{entry.name}` runs the built-in."
    return entry.not_loaded(reason, deliberate=True)._replace(is_loaded_for_model=True)


def _with_own_aliases(entry: Entry, owners: dict[str, Entry]) -> Entry:
    if not entry.aliases or not entry.callable_names:
        return entry
    kept = tuple(alias for alias in entry.aliases if owners.get(alias) is entry)
    # A plugin's author counts on the name with the prefix, not on the bare one.
    shown = entry.aliases[0]
    is_missed = shown not in kept and shown.startswith(entry.origin.prefix)
    return entry._replace(aliases=kept, missed_name=shown if is_missed else entry.missed_name)


def section_of(entry: Entry) -> int:
    """Skills, commands, plugins' workflows, workflows, plugins' commands, plugins' skills."""
    if entry.kind == "workflow":
        return 2 if entry.origin.package else 3
    is_command = entry.origin.separator is not None
    return 5 - is_command if entry.origin.package else int(is_command)


def in_order(entries: Sequence[Entry]) -> list[Entry]:
    """Sort each section by its sources, and then by name or path as Claude Code does there.

    A plugin's workflows really come in the order of the file system, which is not known.
    """
    sources: dict[tuple[int, str | None, str | None], list[Entry]] = {}
    for entry in entries:
        section = section_of(entry)
        directory = None if section in (1, 3) else entry.origin.directory
        sources.setdefault((section, entry.origin.package, directory), []).append(entry)
    ordered: list[Entry] = []
    for (section, _, _), members in sorted(sources.items(), key=lambda source: source[0][0]):
        if section in (2, 4):
            ordered += _by_folder(members)
        else:
            ordered += sorted(members, key=lambda entry: _sort_key(entry.name))
    return ordered


def _by_folder(members: list[Entry]) -> Iterator[Entry]:
    """Sort by path, but keep each folder's files together with its first."""
    folders: dict[str, list[Entry]] = {}
    for entry in sorted(members, key=lambda one: _sort_key(str(one.path).replace(os.sep, "/"))):
        folders.setdefault(str(entry.path).rpartition(os.sep)[0], []).append(entry)
    return chain.from_iterable(folders.values())
