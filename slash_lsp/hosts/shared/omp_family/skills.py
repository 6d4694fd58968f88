"""Skills, which are called as `/skill:<name>`: their keys, names and settings."""

import os
from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

from slash_lsp.base.globs import expand_braces, matches_wildcards
from slash_lsp.base.problems import Problem
from slash_lsp.catalog.config_files import strings, table_at
from slash_lsp.catalog.discovery import Source
from slash_lsp.catalog.entries import Entry, Origin
from slash_lsp.catalog.scan import Scan
from slash_lsp.catalog.walk import Found
from slash_lsp.formats import javascript
from slash_lsp.hosts.shared.omp_family.installation import Installation, Root
from slash_lsp.prompts.dialect import BodyCheck, Dialect
from slash_lsp.prompts.prompt import Prompt
from slash_lsp.prompts.vocabulary import Key

_PREFIX = "skill:"
KEYS = (
    Key("name", "The skill's name, in place of its folder's.", otherwise="uses the folder's name"),
    Key("description", "When the model should use the skill."),
    Key("enabled", "`false` switches the skill off.", ("boolean",)),
)
SKILL_SWITCHES = ("PiUser", "PiProject", "ClaudeUser", "ClaudeProject", "CodexUser")
"""The folders that `skills.enable<name>` switches off in every host."""


class _Facts(NamedTuple):
    name: str
    has_description: bool
    is_enabled: bool


def _facts(prompt: Prompt) -> _Facts:
    has_description = javascript.is_truthy(prompt.value("description"))
    return _Facts(prompt.string("name"), has_description, prompt.value("enabled") is not False)


def switch_name(origin: Origin) -> str:
    """Return what follows `enable` in the name of the setting for a folder."""
    provider = "Pi" if origin.provider == "native" else origin.provider.capitalize()
    return provider + (origin.level or "").capitalize()


def roots(installation: Installation, provider: str) -> list[Root]:
    return installation.roots(provider, walk_up=provider in ("native", "claude"))


def root_sources(installation: Installation, root: Root, origin: Origin) -> Iterator[Source]:
    """Yield a root's skills, and in the host's own roots the folders mistaken for that one."""
    folder, scan = installation.folders.skills, installation.scan
    (source,) = folder.sources(root.directory, origin)
    yield source
    if root.provider == "native" and scan.cwd != scan.home:
        # Only home has `agent` in its path.
        other = (installation.user_root,) if root.level == "user" else (root.directory, "agent")
        for path in (os.path.join(root.directory, "skill"), os.path.join(*other, folder.name)):
            yield source._replace(lookalike=path)


def custom_sources(installation: Installation) -> Iterator[Source]:
    for setting in strings(table_at(installation.settings, "skills").get("customDirectories")):
        directory = installation.scan.configured_path(setting)
        origin = Origin("skill", "custom", "user", "via Custom User", directory, prefix=_PREFIX)
        yield Source(origin, installation.folders.skills.layout)


def entry(
    origin: Origin, found: Found, dialect: Dialect, package: str | None, *, needs_description: bool
) -> Entry:
    facts = found.file.prompt_fact(dialect, _facts)
    name = ":".join(filter(None, (package, facts.name or found.parts[-1])))
    skill = found.entry(_PREFIX + name, origin, dialect)
    if not facts.is_enabled:
        return skill.not_loaded("Its header says `enabled: false`.", deliberate=True)
    if needs_description and not (found.skipped or facts.has_description):
        reason = f"{dialect.agent} skips a skill here that has no `description`. Add one."
        return skill.not_loaded(reason)
    return skill


def one_name_each(agent: str, entries: list[Entry]) -> Iterator[Entry]:
    """Drop a skill whose file a link has already brought in under another name."""
    names: dict[str, str] = {}
    for entry in entries:
        is_loaded = entry.status == "active"
        name = names.setdefault(entry.file.key, entry.name) if is_loaded and entry.file else None
        reason = f"{agent} loads its file once, as `/{name}`."
        yield entry if name in (None, entry.name) else entry.not_loaded(reason, deliberate=True)


def master_switch(settings: dict[str, Any]) -> str | None:
    """Return the key, under `skills`, that switches every skill off."""
    return "enabled" if settings.get("enabled") is False else None


def unless_commands_are_off(skill: Entry, settings: dict[str, Any]) -> Entry:
    if settings.get("enableSkillCommands") is not False or skill.status == "not-loaded":
        return skill
    reason = "The setting `skills.enableSkillCommands` switches its command off."
    without_command = skill.not_loaded(reason, deliberate=True)
    return without_command._replace(is_loaded_for_model=skill.status == "active")


def ignored_switch(
    agent: str, key: str, advice: str, prompt: Prompt, *, value: bool
) -> Iterator[Problem]:
    """Report a key that says who may call a skill on other hosts, but not on this one."""
    if prompt.value(key) is value and (field := prompt.field(key)):
        yield Problem("frontmatter-value", field.key_span, f"{agent} ignores `{key}`, so {advice}")


def user_invocable(agent: str) -> BodyCheck:
    advice = (
        "`/skill:` still runs this skill. Only the setting `skills.enableSkillCommands: false` "
        "stops that, for every skill."
    )
    return partial(ignored_switch, agent, "user-invocable", advice, value=False)


def left_out(skill: Entry, key: str) -> Entry:
    return skill.not_loaded(f"The setting `skills.{key}` leaves it out.", deliberate=True)


def excluding_list(scan: Scan, skill: Entry, settings: dict[str, Any]) -> str | None:
    """Return the key of the list of globs, under `skills`, that leaves a skill out."""
    name = skill.name.removeprefix(_PREFIX)
    included = strings(settings.get("includeSkills"))
    ignored = strings(settings.get("ignoredSkills"))
    scan.report_large_globs(skill.path or scan.cwd, [*included, *ignored])
    if included and not any(_matches(name, glob) for glob in included):
        return "includeSkills"
    return "ignoredSkills" if any(_matches(name, glob) for glob in ignored) else None


def _matches(name: str, glob: str) -> bool:
    """Match as Bun does, with `{a,b}` and a leading `!`."""
    plain = glob.lstrip("!")
    variants = expand_braces(plain.replace("[^", "[!"), r"\{([^{}]*+)\}")
    is_negated = (len(glob) - len(plain)) % 2 == 1
    return any(matches_wildcards(name, variant) for variant in variants) != is_negated
