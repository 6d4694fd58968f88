"""xcsh's skills, which are called as `/skill:<name>`."""

from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import Any, NamedTuple

from slash_lsp.base.text import Excerpt
from slash_lsp.catalog.config_files import strings, table_at
from slash_lsp.catalog.discovery import Source
from slash_lsp.catalog.entries import Entry, Origin
from slash_lsp.catalog.shadowing import first_wins, without_repeats
from slash_lsp.catalog.walk import Found
from slash_lsp.formats import javascript
from slash_lsp.hosts.xcsh import header
from slash_lsp.hosts.xcsh.commands import precedence_rule
from slash_lsp.hosts.xcsh.edition import AGENT
from slash_lsp.hosts.xcsh.folders import SKILLS
from slash_lsp.hosts.xcsh.installation import Installation
from slash_lsp.prompts.dialect import Dialect
from slash_lsp.prompts.prompt import Call, Prompt
from slash_lsp.prompts.vocabulary import Key, Vocabulary

_PREFIX = "skill:"
_SWITCHES = {
    ("native", "user"): "enablePiUser",
    ("native", "project"): "enablePiProject",
    ("claude", "user"): "enableClaudeUser",
    ("claude", "project"): "enableClaudeProject",
    ("codex", "user"): "enableCodexUser",
}


class _SkillDialect(Dialect):
    agent = AGENT
    honours_name = True
    vocabulary = Vocabulary(
        Key(
            "name",
            "The skill's name, in place of its folder's.",
            otherwise="uses the folder's name",
        ),
        Key("description", "When the model should use the skill."),
        Key("enabled", "`false` switches the skill off.", ("boolean",)),
    )

    def read(self, text: str) -> Prompt:
        # The message is cut from the file as it is, so comments survive.
        _, body = header.FENCE.separate(Excerpt(text).with_line_feeds())
        return header.read(text)._replace(body=body.stripped(javascript.WHITESPACE))

    def expand(self, prompt: Prompt, call: Call) -> str:
        if call.is_bare:
            return prompt.body.text
        arguments = javascript.trim(call.invocation.arguments)
        message = f"{prompt.body.text}\n\n---\n\nSkill: {call.path}"
        return f"{message}\nUser: {arguments}" if arguments else message


_DIALECT = _SkillDialect()


class _Facts(NamedTuple):
    name: str
    has_description: bool
    is_enabled: bool


def _facts(text: str) -> _Facts:
    prompt = header.read(text)
    has_description = javascript.is_truthy(prompt.value("description"))
    return _Facts(prompt.string("name"), has_description, prompt.value("enabled") is not False)


def sources(installation: Installation) -> Iterator[Source]:
    for provider in installation.edition.providers:
        for root in installation.roots(provider, walk_up=provider in ("native", "claude")):
            yield from root.sources(SKILLS, _PREFIX)
    for setting in strings(table_at(installation.settings, "skills").get("customDirectories")):
        directory = installation.scan.configured_path(setting)
        origin = Origin("skill", "custom", "user", "via Custom User", directory, prefix=_PREFIX)
        yield Source(origin, SKILLS.layout)


def load(installation: Installation, origin: Origin, found: Found) -> Iterator[Entry]:
    facts = found.file.fact(_facts)
    name = ":".join(filter(None, (origin.package, facts.name or found.parts[-1])))
    entry = found.entry(_PREFIX + name, origin, _DIALECT)
    needs_description = origin.provider in ("native", "custom")
    if not facts.is_enabled:
        entry = entry.not_loaded("Its header says `enabled: false`.", deliberate=True)
    elif needs_description and not (found.skipped or facts.has_description):
        entry = entry.not_loaded("xcsh skips a skill here that has no `description`. Add one.")
    yield entry


def resolve(installation: Installation, entries: list[Entry]) -> list[Entry]:
    settings = table_at(installation.settings, "skills")
    entries = first_wins(installation.switched_off(without_repeats(entries), ""), precedence_rule)
    # xcsh filters after shadowing, so a skill that is switched off still hides its rivals.
    return [_filtered(entry, settings) for entry in entries] if settings else entries


def _filtered(entry: Entry, settings: dict[str, Any]) -> Entry:
    name = entry.name.removeprefix(_PREFIX)
    switch = _SWITCHES.get((entry.origin.provider, entry.origin.level or ""))
    is_off = {
        key: settings.get(key) is False
        for key in ("enabled", "enableSkillCommands", *_SWITCHES.values())
    }
    cause = next(
        (key for key in ("enabled", "enableSkillCommands", switch) if key and is_off[key]), None
    )
    if (
        not switch
        and entry.origin.provider != "custom"
        and all(is_off[key] for key in _SWITCHES.values())
    ):
        cause = "enable*"
    if any(fnmatchcase(name, glob) for glob in strings(settings.get("ignoredSkills"))):
        cause = "ignoredSkills"
    included = strings(settings.get("includeSkills"))
    if included and not any(fnmatchcase(name, glob) for glob in included):
        cause = "includeSkills"
    if not cause or entry.status == "not-loaded":
        return entry
    return entry.not_loaded(f"The setting `skills.{cause}` leaves it out.", deliberate=True)
