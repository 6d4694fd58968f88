"""Codex's subagents, which it calls roles. Each file is a layer of `config.toml`."""

import os
from collections.abc import Iterator
from functools import cache

from slash_lsp.base.problems import InputError
from slash_lsp.base.text import Excerpt
from slash_lsp.catalog.config_files import key_span, read_config, strings, table_at
from slash_lsp.catalog.discovery import Source
from slash_lsp.catalog.manifests import TEXT, Shape
from slash_lsp.catalog.parts import Part
from slash_lsp.catalog.scan import Scan
from slash_lsp.catalog.shadowing import first_wins
from slash_lsp.catalog.walk import Found
from slash_lsp.formats.frontmatter import Header
from slash_lsp.formats.toml import located_fields
from slash_lsp.hosts.codex import AGENT, AGENTS, HOST
from slash_lsp.hosts.shared.builtins import built_in_subagents
from slash_lsp.hosts.shared.schema import MAPPING, Schema, StrictKey, one_of
from slash_lsp.hosts.shared.toml_files import TomlVocabulary, invalid_toml
from slash_lsp.prompts.dialect import Dialect
from slash_lsp.prompts.prompt import Prompt, name_and_refusal

_BUILT_IN = built_in_subagents("default explorer worker")
_IGNORES = f"{AGENT} ignores this role"
_NOT_BLANK: Shape = (
    lambda value: isinstance(value, str) and value.strip(),
    "a string, and not blank",
)
_TABLE: Shape = (MAPPING[0], "a table")
_SANDBOXES = ("read-only", "workspace-write", "danger-full-access")
_REQUIRED = (
    StrictKey("name", "What it is called by. The file's name plays no part.", _NOT_BLANK),
    StrictKey("developer_instructions", "Its instructions.", _NOT_BLANK),
)
_OPTIONAL = (
    StrictKey("description", "When the model should hand it a task.", _NOT_BLANK),
    StrictKey("model", "Its model.", TEXT),
    StrictKey("model_reasoning_effort", "How long it thinks.", TEXT, ("low", "medium", "high")),
    StrictKey("sandbox_mode", "What it may change.", one_of(*_SANDBOXES), _SANDBOXES),
    StrictKey(
        "nickname_candidates",
        "Names to show for its instances.",
        (lambda value: value and strings(value) == value, "a list of one or more names"),
    ),
    StrictKey("mcp_servers", "MCP servers of its own.", _TABLE),
    StrictKey("skills", "Skills to switch on or off, under `skills.config`.", _TABLE),
    StrictKey("tools", "Settings of some tools. It is no list of those allowed.", _TABLE),
)
# Any key that config.toml lacks is refused. It has over a hundred, so only these are reported.
_FOREIGN_KEYS = frozenset(
    """color allowed-tools allowed_tools disallowedTools permissionMode maxTurns max_turns prompt
    system_prompt reasoning_effort effort temperature version mode nickname memory role
    sandbox""".split()
)


class _Role(Dialect):
    agent = AGENT
    honours_name = True

    def __init__(self, *, is_declared: bool) -> None:
        required = (key._replace(is_required=not is_declared) for key in _REQUIRED)
        self._schema = Schema(*required, *_OPTIONAL)
        self.vocabulary = TomlVocabulary(*self._schema.keys)

    def read(self, text: str) -> Prompt:
        whole, body = Excerpt(text), Excerpt("")
        try:
            prompt = Prompt(text, Header(whole, located_fields(text), whole), body)
        except InputError as error:
            return Prompt(text, None, body).refused(invalid_toml(text, error, _IGNORES))
        return prompt.refused(*self._schema.problems(prompt, _IGNORES, _FOREIGN_KEYS))


_dialect = cache(_Role)


class Roles:
    """The roles of one scan: those that a `config.toml` declares, and the files in `agents`."""

    def __init__(self, scan: Scan) -> None:
        self._scan = scan
        self._names: dict[str, str] = {}
        """By its key, the name under which a file is declared."""
        self._described: set[str] = set()
        self._fileless: list[Part] = []

    def sources(self, root: str, level: str) -> Iterator[Source]:
        scan, origin = self._scan, HOST.origin(AGENTS, level)
        path = os.path.join(root, "config.toml")
        for name, role in table_at(read_config(scan, path), "agents").items():
            if not isinstance(role, dict):  # A setting, such as `max_threads`.
                continue
            if role.get("description"):
                self._described.add(name)
            if isinstance(file := role.get("config_file"), str):
                file = scan.configured_path(file if file[:1] == "~" else os.path.join(root, file))
                self._names[scan.key(file)] = name
                yield Source(origin, file=file)
            else:
                span = key_span(scan, path, name)
                self._fileless.append(Part(name, origin, path, scan.read(path), span=span))
        yield from AGENTS.sources(root, origin)

    def load(self, source: Source, found: Found) -> Iterator[Part]:
        declared = self._names.get(found.file.key)
        if declared and not source.file:
            return
        dialect = _dialect(is_declared=bool(declared))
        if found.is_foreign:
            # Other Markdown here is notes, or a role's `model_instructions_file`.
            is_converted = self._scan.exists(os.path.splitext(found.path)[0] + ".toml")
            if found.file.fact(_has_header) and not is_converted:
                yield found.part(found.parts[-1], source.origin, dialect).not_loaded(
                    f"{AGENT} reads a role only from a `.toml` file. Rewrite it as one, with a "
                    "`name`, a `description` and `developer_instructions`."
                )
            return
        name, refusal = found.file.prompt_fact(dialect, name_and_refusal)
        part = found.part(name or declared or found.parts[-1], source.origin, dialect)
        if found.file.prompt_fact(dialect, _has_description) or declared in self._described:
            self._described.add(part.name)
        yield part.not_loaded(refusal) if refusal and part.status == "active" else part

    def resolve(self, parts: list[Part]) -> list[Part]:
        """Rank the roles. One may take its description from a role that it replaces."""
        reason = f"{_IGNORES}: it has no `description`. Add one."
        judged = (
            part.not_loaded(reason)
            if part.status == "active" and part.name not in self._described
            else part
            for part in (*parts, *self._fileless)
        )
        ranked = first_wins([*judged, *_BUILT_IN], _rule)
        return [p._replace(is_deliberate=True) if p.span and p.shadowed_by else p for p in ranked]


def _has_header(text: str) -> bool:
    return text.startswith("---")


def _has_description(prompt: Prompt) -> bool:
    return bool(prompt.string("description"))


def _rule(winner: Part, loser: Part) -> str:
    if not loser.path:
        return f"{AGENT} ranks a file above a built-in."
    if winner.origin.directory == loser.origin.directory:
        return f"{AGENT} keeps the first of a name in a folder."
    return f"{AGENT} ranks the nearest project's role first, and the user's last."
