"""Copilot's custom agents, which Chat can switch to or run as subagents."""

import os
from collections.abc import Iterator, Mapping
from functools import cache

from slash_lsp.base.problems import Problem, quoted
from slash_lsp.catalog.discovery import Source
from slash_lsp.catalog.parts import Part
from slash_lsp.catalog.scan import Scan
from slash_lsp.catalog.shadowing import first_wins
from slash_lsp.catalog.walk import Found
from slash_lsp.hosts.copilot import AGENT, AGENT_FOLDERS, AGENTS, HOST
from slash_lsp.hosts.copilot.dialect import is_hidden, name_and_agent, read_after_mark, read_plain
from slash_lsp.hosts.copilot.settings import ChatSettings
from slash_lsp.hosts.copilot.vocabulary import SUBAGENT_VOCABULARY
from slash_lsp.hosts.shared.builtins import built_in_subagents
from slash_lsp.prompts.dialect import Caller, Dialect
from slash_lsp.prompts.prompt import Prompt

_BUILT_IN = built_in_subagents("agent ask edit Ask Plan Explore")
_ENDINGS = (".agent", ".chatmode")
_FOLDERS_OF_ANY_MARKDOWN = (".github/agents", ".claude/agents", ".copilot/agents")
_DEFAULTS = (
    *(f"{folder.root}/{folder.name}" for folder in AGENT_FOLDERS),
    "~/.copilot/agents",
    "~/.claude/agents",
)


def _incomplete_handoffs(prompt: Prompt) -> Iterator[Problem]:
    handoffs, field = prompt.value("handoffs"), prompt.field("handoffs")
    if not field or not isinstance(handoffs, list):
        return
    for number, handoff in enumerate(handoffs, 1):
        values = handoff if isinstance(handoff, dict) else {}
        texts = {
            key
            for key, text in values.items()
            if isinstance(text, str) and (text or key == "prompt")
        }
        if missing := [key for key in ("label", "agent", "prompt") if key not in texts]:
            which = quoted(values["label"]) if "label" in texts else f"number {number}"
            message = (
                f"{AGENT} shows no button for the handoff {which}, which has no `{missing[0]}`. "
                "Give each a `label`, an `agent` and a `prompt`, which may be `''`."
            )
            yield Problem("frontmatter-value", field.key_span, message)
            return


class _Subagent(Dialect):
    agent = AGENT
    honours_name = True
    vocabulary = SUBAGENT_VOCABULARY
    checks = (_incomplete_handoffs,)
    callers = ("user", "model")
    manual_keys = ("disable-model-invocation",)

    def __init__(self, *, has_mark: bool) -> None:
        self._has_mark = has_mark

    def bars(self, prompt: Prompt) -> Mapping[Caller, str]:
        bars = dict(super().bars(prompt))
        if prompt.value("user-invocable") is False:
            bars["user"] = "`user-invocable: false` keeps Chat from switching to it."
        return bars

    def read(self, text: str) -> Prompt:
        return read_after_mark(text) if self._has_mark else read_plain(text)


_dialect = cache(_Subagent)


def subagent_sources(settings: ChatSettings) -> Iterator[Source]:
    places = list(settings.locations("chat.agentFilesLocations", _DEFAULTS))
    folders = [(place.level, place.path) for place in places]
    folders.append(("user", os.path.join(settings.profile, "prompts")))
    for level, path in sorted(folders, key=lambda folder: folder[0] != "user"):
        yield Source(HOST.origin(AGENTS, level, path), AGENTS.layout)


def load_subagent(scan: Scan, source: Source, found: Found) -> Iterator[Part]:
    stem = found.parts[-1]
    folder = os.path.dirname(found.path).replace(os.sep, "/")
    is_other = stem == "README" or stem.endswith((".prompt", ".instructions"))
    if stem.endswith(_ENDINGS) or (folder.endswith(_FOLDERS_OF_ANY_MARKDOWN) and not is_other):
        dialect = _dialect(has_mark=scan.has_byte_order_mark(found.file))
        name, _ = found.file.prompt_fact(dialect, name_and_agent)
        own = stem.rpartition(".")[0] if stem.endswith(_ENDINGS) else stem
        yield found.part(name or own, source.origin, dialect)


def resolve_subagents(parts: list[Part]) -> list[Part]:
    """Rank the agents. Chat lists every one, so only twins in one folder are worth a warning."""
    rule = f"{AGENT} lists both, but a name in a header reaches only the first."
    ranked = first_wins([*parts, *_BUILT_IN], lambda *_: rule)
    return [
        part._replace(is_deliberate=os.path.dirname(part.shadowed_by) != part.origin.directory)
        if part.shadowed_by
        else part
        for part in ranked
    ]


def selectable_names(parts: list[Part]) -> frozenset[str]:
    """Return the names of the agents that Chat can switch to."""
    return frozenset(
        part.name
        for part in (*parts, *_BUILT_IN)
        if not (part.file.fact(is_hidden) if part.file else part.name == "Explore")
    )
