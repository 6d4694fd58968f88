"""Where Claude Code finds commands and skills, and which one wins."""

import os
from collections.abc import Iterator
from functools import partial

from slash_lsp.catalog.entries import Entry, Kind, Origin
from slash_lsp.catalog.scan import Scan
from slash_lsp.catalog.shadowing import first_wins
from slash_lsp.catalog.walk import SKILL_FILE, Found, Layout, misplaced, walk
from slash_lsp.hosts.claude import AGENT
from slash_lsp.hosts.claude.dialect import COMMAND, SKILL, skill_name
from slash_lsp.hosts.claude.plugins import Plugin, enabled_plugins
from slash_lsp.hosts.shared.builtins import named_builtins

_COMMANDS = Layout(AGENT)
_SKILLS = Layout(AGENT, SKILL_FILE, depths=range(1, 2))
_BUILTINS = named_builtins(
    AGENT,
    """add-dir advisor agents artifacts auto-mode-setup autocompact autofix-pr background batch
    branch btw bug cd chrome claude-api clear code-review color compact config context copy cost
    dataviz debug deep-research design-login design-sync desktop diff doctor effort exit export fast
    feedback fewer-permission-prompts focus fork goal heapdump help hooks ide import init insights
    install-github-app install-slack-app keybindings list-agents login logout loop mcp memory mobile
    model output-style passes permissions plan plugin plugin-authoring powerup privacy-settings
    radio recap release-notes reload-plugins reload-skills remote-control remote-env rename resume
    rewind run run-skill-generator sandbox schedule scroll-speed security-review setup-bedrock
    setup-vertex simplify skills stats status statusline stickers stop subtask tasks team-onboarding
    teleport terminal-setup theme tui ultrareview update-config upgrade usage usage-credits verify
    voice web-setup workflow-authoring workflows
    allowed-tools android app bg checkpoint checkup continue ios new proactive quit rc reset review
    routines settings share undo""",
)


def discover(scan: Scan) -> list[Entry]:
    user = scan.directory_from("CLAUDE_CONFIG_DIR", os.path.join(scan.home, ".claude"))
    projects = (
        place for place in scan.upwards(scan.repository_root(scan.cwd)) if place != scan.home
    )
    roots = [("user", user), *(("project", os.path.join(place, ".claude")) for place in projects)]
    own: list[Entry] = []
    for level, root in roots:
        own += _skills(scan, _origin(scan, "skill", level, os.path.join(root, "skills")))
    for level, root in roots:
        origin = _origin(scan, "file", level, os.path.join(root, "commands"))
        own += _commands(scan, origin)
        own += misplaced(scan, os.path.join(root, "command"), origin, _COMMANDS, COMMAND)
    installed = scan.isolated("plugins", partial(_plugin_entries, scan, user))
    # The order is the precedence: any skill of the user's, any command, then the plugins'.
    own.sort(key=lambda entry: entry.kind != "skill")
    return [*first_wins(_loaded_once([*own, *installed]), _rule), *_BUILTINS]


def _origin(
    scan: Scan, kind: Kind, level: str, directory: str, plugin: Plugin | None = None
) -> Origin:
    variables = {"CLAUDE_PROJECT_DIR": scan.cwd}
    origin = Origin(kind, "claude", level, f"via {AGENT} {level.title()}", directory, variables)
    origin = origin._replace(separator=":" if kind == "file" else None)
    if not plugin:
        return origin
    return origin._replace(
        provider="claude-plugins",
        source=f"via plugin {plugin.name}",
        variables=variables | {"CLAUDE_PLUGIN_ROOT": plugin.directory},
        prefix=f"{plugin.name}:",
        is_installed=True,
    )


def _entry(found: Found, name: str, origin: Origin, *aliases: str) -> Entry:
    return found.entry(name, origin, SKILL if origin.kind == "skill" else COMMAND, *aliases)


def _commands(scan: Scan, origin: Origin) -> Iterator[Entry]:
    everything = list(walk(scan, origin, _COMMANDS))
    skill_folders = {found.parts[:-1] for found in everything if found.parts[-1] == "SKILL"} - {()}
    for found in everything:
        folders = found.parts[:-1]
        if folders in skill_folders and found.parts[-1] == "SKILL":
            yield _entry(found, origin.prefix + ":".join(folders), origin._replace(kind="skill"))
            continue
        entry = _entry(found, origin.prefix + ":".join(found.parts), origin)
        if folders in skill_folders:
            entry = entry.not_loaded(
                "The SKILL.md beside it makes it a skill's file.", deliberate=True
            )
        yield entry


def _skills(scan: Scan, origin: Origin) -> Iterator[Entry]:
    # A manifest may name a skill's own folder.
    for found in walk(
        scan, origin, _SKILLS._replace(depths=range(2)) if origin.is_installed else _SKILLS
    ):
        folder, declared = found.parts[-1], found.file.fact(skill_name)
        names = [folder, declared]
        if origin.prefix:
            names = [
                origin.prefix + (declared or folder),
                origin.prefix + folder,
                declared or folder,
            ]
        name, *aliases = dict.fromkeys(filter(None, names))
        yield _entry(found, name, origin, *aliases)


def _plugin_entries(scan: Scan, user: str) -> Iterator[Entry]:
    for plugin in enabled_plugins(scan, user):
        for directory in plugin.skills:
            yield from _skills(scan, _origin(scan, "skill", plugin.level, directory, plugin))
        for path in plugin.commands:
            is_file = path.endswith(".md")
            origin = _origin(
                scan, "file", plugin.level, os.path.dirname(path) if is_file else path, plugin
            )
            yield from (
                entry for entry in _commands(scan, origin) if not is_file or entry.path == path
            )


def _loaded_once(entries: list[Entry]) -> Iterator[Entry]:
    first_paths: dict[object, str | None] = {}
    for entry in entries:
        if entry.status != "active" or entry.file not in first_paths:
            if entry.status == "active":
                first_paths[entry.file] = entry.path
            yield entry
        elif first_paths[entry.file] != entry.path:
            yield entry.not_loaded(
                f"It is the same file as {first_paths[entry.file]}.", deliberate=True
            )


def _rule(winner: Entry, loser: Entry) -> str:
    if loser.origin.is_installed:
        return f"{AGENT} ranks a plugin's command below others of its name."
    if winner.origin.separator != loser.origin.separator:
        return f"{AGENT} ranks `skills` above `commands`."
    if winner.origin.level != loser.origin.level:
        return f"{AGENT} ranks user above project."
    return f"{AGENT} takes the one nearest to the working directory."
