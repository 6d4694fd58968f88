"""OpenCode's agents. They are part of its configuration, so a bad one breaks every command."""

import os
from collections.abc import Iterator
from functools import cache

from slash_lsp.base.problems import Fault, Problem, quoted
from slash_lsp.catalog.config_files import json_location, table_at
from slash_lsp.catalog.discovery import Source
from slash_lsp.catalog.manifests import TEXT, Shape, matching
from slash_lsp.catalog.parts import Part
from slash_lsp.catalog.scan import Scan
from slash_lsp.catalog.shadowing import first_wins
from slash_lsp.catalog.walk import Found
from slash_lsp.hosts.opencode import AGENT, AGENTS, HOST, MODES
from slash_lsp.hosts.opencode.dialect import read_file
from slash_lsp.hosts.opencode.installation import Installation
from slash_lsp.hosts.opencode.references import REFERENCE
from slash_lsp.hosts.shared.builtins import built_in_subagents
from slash_lsp.hosts.shared.schema import COUNT, MAPPING, NUMBER, SWITCH, Schema, StrictKey, one_of
from slash_lsp.prompts.dialect import Dialect, Flaw
from slash_lsp.prompts.prompt import Prompt, name_and_refusal
from slash_lsp.prompts.vocabulary import Vocabulary

_BUILT_IN = built_in_subagents("build plan general explore title summary compaction")
_BREAKS = f"{AGENT} fails on every command"
_LEAKS = f"{AGENT} takes the header for the agent's prompt, so the agent loses its permissions."
_MERGES = f"{AGENT} merges the agents of one name, key by key. The last one loaded wins."
_ACTIONS = ("allow", "ask", "deny")
_WITHOUT_PATTERNS = ("todowrite", "question", "webfetch", "websearch", "doom_loop")
_THEME_COLORS = ("primary", "secondary", "accent", "success", "warning", "error", "info")
_MODES = ("subagent", "primary", "all")
_SWITCHES = ("true", "false")


def _is_permission(value: object) -> bool:
    rules = value if isinstance(value, dict) else {"*": value}
    return all(
        action in _ACTIONS
        for tool, rule in rules.items()
        for action in (
            rule.values() if isinstance(rule, dict) and tool not in _WITHOUT_PATTERNS else [rule]
        )
    )


_PERMISSION: Shape = (_is_permission, "`allow`, `ask` or `deny` for each tool, as in `edit: deny`")
_TOOLS: Shape = (
    lambda value: isinstance(value, dict) and all(map(SWITCH[0], value.values())),
    "a mapping of tools to `true` or `false`, as in `write: false`",
)
_COLOR = matching(
    "|".join(("#[0-9a-fA-F]{6}", *_THEME_COLORS)),
    f'like `"#00aa55"`, or {one_of(*_THEME_COLORS)[1]}',
)
_SCHEMA = Schema(
    StrictKey("name", "What it is called by, in place of the file's name.", TEXT),
    StrictKey("description", "When the model should hand it a task.", TEXT),
    StrictKey("mode", "Whether it is a subagent, or one to talk to.", one_of(*_MODES), _MODES),
    StrictKey("model", "Its model, as `provider/model`.", TEXT),
    StrictKey("variant", "The model's variant.", TEXT),
    StrictKey("temperature", "The model's temperature.", NUMBER),
    StrictKey("top_p", "The model's `top_p`.", NUMBER),
    StrictKey("permission", "What it may do: `allow`, `ask` or `deny` for each tool.", _PERMISSION),
    StrictKey("tools", "The former way to switch tools off. See `permission`.", _TOOLS),
    StrictKey("steps", "The most steps that it may take.", COUNT),
    StrictKey("maxSteps", "The former name of `steps`.", COUNT),
    StrictKey("color", "Its colour in the terminal.", _COLOR, _THEME_COLORS),
    StrictKey("hidden", "`true` keeps it out of the `@` menu.", SWITCH, _SWITCHES),
    StrictKey("disable", "`true` switches it off.", SWITCH, _SWITCHES),
    StrictKey("options", "Options for the model's provider.", MAPPING),
)


def _model_without_provider(prompt: Prompt) -> Iterator[Problem]:
    if (model := prompt.string("model")) and "/" not in model and (span := prompt.span_of("model")):
        message = (
            f"{AGENT} fails to run this agent: {quoted(model)} is no model. "
            "Write `provider/model`, or remove the key."
        )
        yield Problem("frontmatter-value", span, message)


class _Subagent(Dialect):
    agent = AGENT
    honours_name = True
    vocabulary = Vocabulary(*_SCHEMA.keys)
    checks = (_model_without_provider,)

    def __init__(self, effect: str, broken_by: str | None = None) -> None:
        self.effect, self._broken_by = effect, broken_by

    def flaw(self, prompt: Prompt) -> Flaw | None:
        if not self._broken_by:
            return None
        return Flaw(Fault("frontmatter-value", f"{_BREAKS} until {self._broken_by} is fixed."))

    def read(self, text: str) -> Prompt:
        prompt = read_file(text, _LEAKS)
        return prompt.refused(*_SCHEMA.problems(prompt, self.effect))

    def description(self, prompt: Prompt) -> str:
        return prompt.string("description")


_dialect = cache(_Subagent)


class Subagents:
    """The agents of one scan, in files and in the configuration."""

    def __init__(self, scan: Scan, installation: Installation, faults: list[str]) -> None:
        """Whatever makes the configuration invalid is added to `faults`."""
        self._scan, self._installation, self._faults = scan, installation, faults
        self._switches: dict[str, bool] = {}
        """Whether each is disabled, by the last definition that says."""

    def sources(self) -> Iterator[Source]:
        for path, config in self._installation.configs.items():
            if table_at(config.values, "agent") or table_at(config.values, "mode"):
                yield Source(HOST.origin(AGENTS[0], config.level), file=path)
        for level, root in self._installation.roots:
            for folder in (*AGENTS, *MODES):
                yield from folder.sources(root, HOST.origin(folder, level))

    def load(self, source: Source, found: Found) -> Iterator[Part]:
        if source.file:
            yield from self._declared(source, found)
            return
        is_mode = source.layout is MODES[0].layout
        dialect = _dialect(f"{AGENT} drops this agent" if is_mode else _BREAKS)
        name, refusal = found.file.prompt_fact(dialect, name_and_refusal)
        part = found.part(name or "/".join(found.parts), source.origin, dialect)
        if part.status == "active" and refusal:
            part = part.not_loaded(refusal)
            if refusal.startswith(_BREAKS):
                self._faults.append(f"an agent's wrong value in {found.path}")
        if part.status == "active":
            self._note_switch(part.name, found.file.prompt_fact(dialect, _switch))
        yield part

    def resolve(self, parts: list[Part]) -> Iterator[Part]:
        for part in first_wins([*reversed(parts), *_BUILT_IN], lambda *_: _MERGES):
            if part.status == "not-loaded":
                yield part
            elif self._switches.get(part.name):
                yield part.not_loaded("`disable` switches it off.", deliberate=True)
            else:
                dialect = part.dialect
                if self._faults and isinstance(dialect, _Subagent):
                    dialect = _dialect(dialect.effect, self._faults[0])
                yield part._replace(dialect=dialect, is_deliberate=part.status == "shadowed")

    def names(self, parts: list[Part]) -> frozenset[str] | None:
        """Return every agent's name; None if a plugin or an unread configuration may add more."""
        scan, installation = self._scan, self._installation
        folders = (
            os.path.join(root, name)
            for _, root in installation.roots
            for name in ("plugin", "plugins")
        )
        if (
            scan.variables.get("OPENCODE_CONFIG_CONTENT")
            or any(config.values.get("plugin") for config in installation.configs.values())
            or any(map(scan.exists, folders))
        ):
            return None
        return frozenset(part.name for part in parts if part.status == "active")

    def _declared(self, source: Source, found: Found) -> Iterator[Part]:
        scan, path = self._scan, found.path
        for table in ("agent", "mode"):
            for name, agent in table_at(self._installation.configs[path].values, table).items():
                values = {key: value for key, value in table_at(agent).items() if _is_final(value)}
                for key, wanted in _SCHEMA.wrong(values).items():
                    self._faults.append(f"an agent's wrong value in {path}")
                    span = json_location(scan, path, table, name, key).value
                    message = f"{_BREAKS}: `{key}` must be {wanted}."
                    scan.report(path, Problem("frontmatter-value", span, message, "error"))
                self._note_switch(name, values.get("disable"))
                span = json_location(scan, path, table, name).key
                yield Part(name, source.origin, path, found.file, span=span)

    def _note_switch(self, name: str, value: object) -> None:
        if isinstance(value, bool):
            self._switches[name] = value


def _switch(prompt: Prompt) -> bool | None:
    return value if isinstance(value := prompt.value("disable"), bool) else None


def _is_final(value: object) -> bool:
    """Whether a value has no `{env:...}` or `{file:...}`, which is filled in first."""
    return not REFERENCE.search(str(value))


def is_addressable(part: Part) -> bool:
    """Whether `@` offers an agent: it is neither hidden, nor only one to talk to."""
    if not part.file or not part.dialect:
        return part.name not in ("build", "plan", "compaction", "summary", "title")
    prompt = part.read()
    is_mode = os.path.basename(part.origin.directory or "") in (each.name for each in MODES)
    is_hidden = (hidden := prompt.field("hidden")) and hidden.value is True
    return not (is_mode or is_hidden or prompt.string("mode") == "primary")
