"""Where in a plugin Claude Code looks for commands and skills, and where it does not."""

import os
from collections.abc import Iterator
from itertools import filterfalse

from slash_lsp.catalog.config_files import strings, table_at
from slash_lsp.catalog.discovery import Source
from slash_lsp.catalog.entries import Declaration, Entry, Origin
from slash_lsp.catalog.manifests import Manifest
from slash_lsp.catalog.package import Package
from slash_lsp.catalog.scan import Scan
from slash_lsp.catalog.walk import SKILL_FILE, Layout
from slash_lsp.hosts.claude import AGENT, AGENTS, COMMANDS, MANIFEST_FOLDER, SKILLS, WORKFLOWS
from slash_lsp.hosts.claude.body_checks import Context
from slash_lsp.hosts.claude.dialect import claude_dialect
from slash_lsp.hosts.claude.manifests import component_paths, existing_path

_COMMANDS = COMMANDS.layout._replace(follows_file_links=False)
_ONE_SKILL = SKILLS.layout._replace(depths=range(1), finds_near_misses=False)


def plugin_sources(plugin: Package, origin: Origin, context: Context) -> Iterator[Source]:
    """Say where to look in a plugin. `origin` and `context` are those of the plugin's commands."""
    yield from _replaceable_sources(plugin, origin, COMMANDS.name, _COMMANDS)
    for declaration in plugin.declarations:
        yield from _mapped_commands(declaration, plugin.directory, origin, context)
    skill_origin = origin._replace(kind="skill", separator=None)
    yield from _skill_sources(plugin.manifest.scan, plugin, skill_origin)
    subagent_origin = origin._replace(kind="agent")
    yield from _replaceable_sources(plugin, subagent_origin, AGENTS.name, _COMMANDS)
    workflow_origin = origin._replace(kind="workflow", separator=None)
    yield from _replaceable_sources(plugin, workflow_origin, WORKFLOWS.name, WORKFLOWS.layout)
    misplaced = ((COMMANDS, origin), (SKILLS, skill_origin), (AGENTS, subagent_origin))
    for folder, meant in misplaced if origin.is_published else ():
        lookalike = os.path.join(plugin.directory, MANIFEST_FOLDER, folder.name)
        meant = meant._replace(directory=os.path.join(plugin.directory, folder.name))
        yield Source(meant, folder.layout, lookalike=lookalike)


def _replaceable_sources(
    plugin: Package, origin: Origin, key: str, layout: Layout
) -> Iterator[Source]:
    """Say where to look in a folder that the manifest's key of the same name replaces."""
    default = os.path.join(plugin.directory, key)
    paths = [] if key in plugin.manifest.values else [default]
    for declaration in plugin.declarations:
        paths += component_paths(declaration, key, plugin.directory)
    for path in dict.fromkeys(paths):
        if path.endswith(layout.ending):
            yield Source(origin._replace(directory=os.path.dirname(path)), file=path)
        else:
            yield Source(origin._replace(directory=path), layout)
    if default not in paths and origin.is_published and not plugin.failure:
        reason = f"`{key}` in plugin.json replaces this folder, so {AGENT} skips it. List it there."
        here = origin._replace(directory=default)
        yield Source(here, layout, lookalike=default, reason=reason)


def _mapped_commands(
    declaration: Manifest, directory: str, origin: Origin, context: Context
) -> Iterator[Source]:
    for name, command in table_at(declaration.values, "commands").items():
        values = table_at(command)
        texts = {key: value for key, value in values.items() if isinstance(value, str)}
        own = context._replace(
            granted=(*context.granted, *strings(values.get("allowedTools"))),
            description=texts.get("description"),
            hint=texts.get("argumentHint"),
        )
        entry = Entry(origin.prefix + name, origin, dialect=claude_dialect(own))
        if "source" in texts:
            keys = ("commands", name, "source")
            if path := existing_path(declaration, keys, texts["source"], directory):
                yield Source(origin, file=path, declared=entry)
        elif "content" in texts:
            own = own._replace(content=declaration.locate("commands", name, "content").value)
            span = declaration.locate("commands", name).key
            entry = entry._replace(dialect=claude_dialect(own), declaration=Declaration(span=span))
            yield Source(origin, file=declaration.path, declared=entry)


def _skill_sources(scan: Scan, plugin: Package, origin: Origin) -> Iterator[Source]:
    root, default = plugin.directory, os.path.join(plugin.directory, SKILLS.name)
    own, listed = (
        component_paths(m, "skills", root) if m else [] for m in (plugin.manifest, plugin.entry)
    )
    # Several entries may share the marketplace's root, each with some of its skills.
    is_shared = plugin.entry and plugin.entry.values.get("source") in (".", "./")
    is_narrowed = is_shared and listed and root not in listed
    paths = [*([] if is_narrowed else [default]), *own, *listed]
    has_key = any("skills" in declaration.values for declaration in plugin.declarations)
    if not has_key and not scan.exists(default) and scan.exists(os.path.join(root, SKILL_FILE)):
        paths.append(root)
    for path in filterfalse(os.path.isfile, dict.fromkeys(paths)):
        here = origin._replace(directory=path)
        if not scan.exists(os.path.join(path, SKILL_FILE)):
            yield Source(here, SKILLS.layout._replace(finds_near_misses=path != root))
            continue
        yield Source(here, _ONE_SKILL)
        if path == default:
            reason = f"{AGENT} takes `skills/SKILL.md` for the only skill. Move that into a folder."
            yield Source(here, SKILLS.layout, lookalike=path, reason=reason)
    if root not in paths and plugin.manifest.exists and origin.is_published:
        reason = (
            f"{AGENT} skips a root SKILL.md if the plugin has a `skills` folder or key. "
            'List "./" under `skills`.'
        )
        yield Source(origin, file=os.path.join(root, SKILL_FILE), reason=reason)
