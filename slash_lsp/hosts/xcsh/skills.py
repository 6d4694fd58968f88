"""xcsh's skills, which are called as `/skill:<name>`."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from slash_lsp.base.text import Excerpt
from slash_lsp.catalog.config_files import table_at
from slash_lsp.catalog.discovery import Source
from slash_lsp.catalog.entries import Entry, Origin
from slash_lsp.catalog.scan import Scan
from slash_lsp.catalog.shadowing import without_repeats
from slash_lsp.catalog.walk import Found
from slash_lsp.formats import javascript
from slash_lsp.hosts.shared.omp_family import skills
from slash_lsp.hosts.shared.omp_family.file_commands import ranked
from slash_lsp.hosts.shared.omp_family.header import FENCE
from slash_lsp.hosts.shared.omp_family.installation import Installation
from slash_lsp.hosts.xcsh.dialect import read
from slash_lsp.hosts.xcsh.edition import AGENT
from slash_lsp.prompts.dialect import Dialect
from slash_lsp.prompts.prompt import Call, Prompt
from slash_lsp.prompts.vocabulary import Vocabulary

_ADVICE = (
    "the model is still told to use this skill. To keep it for typing only, make it a command: "
    "a Markdown file in `commands`."
)


class _SkillDialect(Dialect):
    agent = AGENT
    honours_name = True
    vocabulary = Vocabulary(*skills.KEYS)

    def read(self, text: str) -> Prompt:
        # The message is cut from the file as it is, so comments survive.
        _, body = FENCE.separate(Excerpt(text).with_line_feeds())
        return read(text)._replace(body=body.stripped(javascript.WHITESPACE))

    def expand(self, prompt: Prompt, call: Call) -> str:
        if call.is_bare:
            return prompt.body.text
        arguments = javascript.trim(call.invocation.arguments)
        message = f"{prompt.body.text}\n\n---\n\nSkill: {call.path}"
        return f"{message}\nUser: {arguments}" if arguments else message


class _NativeSkillDialect(_SkillDialect):
    """For xcsh's own folders. In another agent's, a key that xcsh ignores is for that agent."""

    checks = (
        partial(skills.ignored_switch, AGENT, "disable-model-invocation", _ADVICE, value=True),
        skills.user_invocable(AGENT),
    )


_DIALECT, _NATIVE = _SkillDialect(), _NativeSkillDialect()


def sources(installation: Installation) -> Iterator[Source]:
    for provider in installation.folders.providers:
        for root in skills.roots(installation, provider):
            origin = installation.origin(root, "skill")
            yield from skills.root_sources(installation, root, origin)
    yield from skills.custom_sources(installation)


def load(installation: Installation, origin: Origin, found: Found) -> Iterator[Entry]:
    needs_description = origin.provider in ("native", "custom")
    dialect = _NATIVE if origin.provider == "native" else _DIALECT
    yield skills.entry(origin, found, dialect, origin.package, needs_description=needs_description)


def resolve(installation: Installation, entries: list[Entry]) -> list[Entry]:
    settings = table_at(installation.settings, "skills")
    provided = [entry for entry in entries if entry.origin.provider != "custom"]
    kept = ranked(installation, without_repeats(provided))
    # xcsh filters after shadowing, so a skill that is switched off still hides its rivals.
    if settings:
        kept = [_filtered(installation.scan, entry, settings) for entry in kept]
    # Custom directories are read after that, so their skills take any name that was freed.
    if custom := [entry for entry in entries if entry.origin.provider == "custom"]:
        kept += (_filtered(installation.scan, entry, settings) for entry in custom)
        kept = without_repeats(ranked(installation, without_repeats(kept)))
    settled = skills.one_name_each(AGENT, kept)
    return [skills.unless_commands_are_off(entry, settings) for entry in settled]


def _filtered(scan: Scan, entry: Entry, settings: dict[str, Any]) -> Entry:
    switch, cause = skills.switch_name(entry.origin), skills.master_switch(settings)
    is_off = {name: settings.get(f"enable{name}") is False for name in skills.SKILL_SWITCHES}
    if is_off.get(switch):
        cause = cause or f"enable{switch}"
    elif entry.origin.provider != "custom" and all(is_off.values()):
        cause = "enable*"
    cause = skills.excluding_list(scan, entry, settings) or cause
    return skills.left_out(entry, cause) if cause and entry.status != "not-loaded" else entry
