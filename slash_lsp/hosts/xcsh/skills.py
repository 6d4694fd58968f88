"""xcsh's skills, which are called as `/skill:<name>`."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from slash_lsp.base.text import Excerpt
from slash_lsp.catalog.config_files import table_at
from slash_lsp.catalog.discovery import Source
from slash_lsp.catalog.entries import Entry, Origin
from slash_lsp.catalog.scan import Scan
from slash_lsp.catalog.shadowing import first_wins, without_repeats
from slash_lsp.catalog.walk import Found
from slash_lsp.formats import javascript
from slash_lsp.hosts.shared.omp_family import skills
from slash_lsp.hosts.shared.omp_family.file_commands import precedence_rule
from slash_lsp.hosts.shared.omp_family.header import FENCE
from slash_lsp.hosts.xcsh import header
from slash_lsp.hosts.xcsh.edition import AGENT
from slash_lsp.hosts.xcsh.folders import FOLDERS
from slash_lsp.hosts.xcsh.installation import XcshInstallation
from slash_lsp.prompts.dialect import Dialect
from slash_lsp.prompts.prompt import Call, Prompt
from slash_lsp.prompts.vocabulary import Vocabulary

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
    vocabulary = Vocabulary(*skills.KEYS)

    def read(self, text: str) -> Prompt:
        # The message is cut from the file as it is, so comments survive.
        _, body = FENCE.separate(Excerpt(text).with_line_feeds())
        return header.read(text)._replace(body=body.stripped(javascript.WHITESPACE))

    def expand(self, prompt: Prompt, call: Call) -> str:
        if call.is_bare:
            return prompt.body.text
        arguments = javascript.trim(call.invocation.arguments)
        message = f"{prompt.body.text}\n\n---\n\nSkill: {call.path}"
        return f"{message}\nUser: {arguments}" if arguments else message


_DIALECT = _SkillDialect()


def sources(installation: XcshInstallation) -> Iterator[Source]:
    for provider in installation.edition.providers:
        for root in installation.roots(provider, walk_up=provider in ("native", "claude")):
            yield from FOLDERS.skills.sources(root.directory, installation.origin(root, "skill"))
    yield from skills.custom_sources(installation)


def load(installation: XcshInstallation, origin: Origin, found: Found) -> Iterator[Entry]:
    needs_description = origin.provider in ("native", "custom")
    yield skills.entry(origin, found, _DIALECT, origin.package, needs_description=needs_description)


def resolve(installation: XcshInstallation, entries: list[Entry]) -> list[Entry]:
    settings = table_at(installation.settings, "skills")
    rule = partial(precedence_rule, installation)
    entries = first_wins(installation.switched_off(without_repeats(entries), ""), rule)
    # xcsh filters after shadowing, so a skill that is switched off still hides its rivals.
    return [_filtered(installation.scan, e, settings) for e in entries] if settings else entries


def _filtered(scan: Scan, entry: Entry, settings: dict[str, Any]) -> Entry:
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
    cause = skills.excluding_list(scan, entry, settings) or cause
    if not cause or entry.status == "not-loaded":
        return entry
    return entry.not_loaded(f"The setting `skills.{cause}` leaves it out.", deliberate=True)
