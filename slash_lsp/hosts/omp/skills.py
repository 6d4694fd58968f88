"""omp's skills, which are called as `/skill:<name>`."""

import os
from collections.abc import Iterator, Mapping
from functools import cache

from slash_lsp.base.problems import Problem
from slash_lsp.base.text import Excerpt
from slash_lsp.catalog.config_files import table_at
from slash_lsp.catalog.discovery import Source
from slash_lsp.catalog.entries import Entry, Origin
from slash_lsp.catalog.shadowing import without_repeats
from slash_lsp.catalog.walk import Found
from slash_lsp.formats import javascript
from slash_lsp.hosts.omp import header, skillshare
from slash_lsp.hosts.omp.descriptions import cut_description
from slash_lsp.hosts.omp.dialect import format_prompt
from slash_lsp.hosts.omp.folders import AGENT, FOLDERS
from slash_lsp.hosts.omp.installation import OmpInstallation
from slash_lsp.hosts.omp.plugins import declared_paths
from slash_lsp.hosts.shared.omp_family import skills
from slash_lsp.hosts.shared.omp_family.file_commands import ranked
from slash_lsp.hosts.shared.omp_family.installation import Root
from slash_lsp.hosts.shared.omp_family.listing import written_description
from slash_lsp.prompts.dialect import Caller, Dialect
from slash_lsp.prompts.prompt import Call, Prompt
from slash_lsp.prompts.vocabulary import Key, Vocabulary

_NEED_A_DESCRIPTION = ("native", "omp-plugins", "github", "custom", "omp-managed")
# A path in a manifest may name a skill, or a folder of them.
_DECLARED = FOLDERS.skills.layout._replace(depths=range(2))
_HIDES = "`true` keeps it from the model until you call it."
_HIDING_KEYS = ("hide", "disable-model-invocation", "disableModelInvocation")
# What omp puts around a skill, which a preview must give byte for byte.
_MESSAGE = (
    '[IMPORTANT: User invoked the "{name}" skill; follow its instructions. Full skill below.]\n\n'
    "{body}\n\n---\n\n[Skill directory: {directory}]\n"
    "Resolve relative paths in this skill (e.g. `scripts/foo.js`, `templates/config.yaml`) "
    "against this absolute directory; read referenced assets and templates; "
    "run scripts with the terminal tool when skill instructions call for it."
)


class _SkillDialect(Dialect):
    agent = AGENT
    honours_name = True
    manual_keys = _HIDING_KEYS
    vocabulary = Vocabulary(*skills.KEYS, *(Key(key, _HIDES, ("boolean",)) for key in _HIDING_KEYS))

    def __init__(self, *, is_native: bool, is_listed: bool) -> None:
        self._is_listed = is_listed
        # In another agent's folder, a key that omp ignores is there for that agent.
        self.checks = (self._cut_if_listed, *[skills.user_invocable(AGENT)] * is_native)

    def bars(self, prompt: Prompt) -> Mapping[Caller, str]:
        if self._is_listed:
            return super().bars(prompt)
        return {"model": "The setting `skillful: false` keeps every skill from the model."}

    def _cut_if_listed(self, prompt: Prompt) -> Iterator[Problem]:
        if not self.bars(prompt):
            yield from cut_description(prompt)

    def read(self, text: str) -> Prompt:
        # The message is cut from the file as it is, so comments survive, and so does a CRLF header.
        closing = text.find("\n---\n", 4) if text.startswith("---\n") else -1
        body = Excerpt(text).cut(closing + 5 if closing >= 0 else 0)
        return header.read(text)._replace(body=body.stripped(javascript.WHITESPACE))

    def description(self, prompt: Prompt) -> str:
        return written_description(prompt)

    def expand(self, prompt: Prompt, call: Call) -> str:
        if call.is_bare:
            return format_prompt(prompt.body.text)
        message = _MESSAGE.format(
            name=call.invocation.name.removeprefix("skill:"),
            body=prompt.body.text,
            directory=os.path.dirname(call.path),
        )
        if arguments := javascript.trim(call.invocation.arguments):
            message += f"\nUser: {arguments}"
        return format_prompt(message)


_dialect = cache(_SkillDialect)


def sources(installation: OmpInstallation) -> Iterator[Source]:
    yield from skills.custom_sources(installation)
    for provider in FOLDERS.providers:
        for root in skills.roots(installation, provider):
            origin = installation.origin(root, "skill")
            yield from skills.root_sources(installation, root, origin)
            for path in declared_paths(installation.scan, root, "skills") or ():
                yield Source(origin._replace(directory=path), _DECLARED)
        if provider == "native":
            yield from skillshare.sources(installation)
    managed = Root("omp-managed", "user", installation.agent_directory)
    folder = FOLDERS.skills._replace(name="managed-skills")
    yield from folder.sources(managed.directory, installation.origin(managed, "skill"))


def load(installation: OmpInstallation, origin: Origin, found: Found) -> Iterator[Entry]:
    needs_description = origin.provider in _NEED_A_DESCRIPTION
    if is_stored := origin.provider == skillshare.PROVIDER:
        found = found._replace(parts=(skillshare.default_name(found.path),))
    is_listed = installation.settings.get("skillful") is not False
    dialect = _dialect(is_native=origin.provider == "native", is_listed=is_listed)
    entry = skills.entry(origin, found, dialect, None, needs_description=needs_description)
    if not is_stored and entry.status == "active" and not found.file.fact(bool):
        entry = entry.not_loaded("omp skips an empty skill. Write it, or remove the file.")
    yield entry


def resolve(installation: OmpInstallation, entries: list[Entry]) -> list[Entry]:
    # Unlike xcsh, omp filters first, so a skill that is switched off leaves its name free.
    kept = [_filtered(installation, entry) for entry in without_repeats(entries)]
    settings = table_at(installation.settings, "skills")
    settled = skills.one_name_each(AGENT, ranked(installation, kept))
    return [skills.unless_commands_are_off(entry, settings) for entry in settled]


def _filtered(installation: OmpInstallation, entry: Entry) -> Entry:
    settings = table_at(installation.settings, "skills")
    key = skills.master_switch(settings)
    if key := key or skills.excluding_list(installation.scan, entry, settings):
        return skills.left_out(entry, key)
    return installation.unless_opted_out(entry, "skills")
