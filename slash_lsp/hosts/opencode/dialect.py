"""How OpenCode reads and expands commands and skills."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache, partial
from typing import NamedTuple

from slash_lsp.base.problems import Fault, Fix, Problem, quoted
from slash_lsp.base.text import Edit, Excerpt, Span, is_one_slip_from
from slash_lsp.formats import javascript
from slash_lsp.formats.frontmatter import LINE_FENCE, limit_refusal
from slash_lsp.formats.json import json_string_content
from slash_lsp.formats.yaml_quoting import colon_values
from slash_lsp.hosts.opencode import AGENT
from slash_lsp.hosts.opencode.arguments import (
    POSITION,
    WORD,
    OpenCodeArguments,
    highest_position,
    shell_commands,
)
from slash_lsp.hosts.opencode.body_checks import accidental_commands
from slash_lsp.hosts.opencode.references import Filled
from slash_lsp.hosts.opencode.vocabulary import NAME, SKILL_KEYS, STRICT_KEYS, TERMS, wrongly_typed
from slash_lsp.hosts.shared.shell_checks import bang_inside_backticks
from slash_lsp.prompts.dialect import BodyCheck, Caller, Dialect
from slash_lsp.prompts.header_checks import header_problems
from slash_lsp.prompts.inclusions import AT_PATH, Inclusions
from slash_lsp.prompts.prompt import Call, Prompt, read_markdown
from slash_lsp.prompts.vocabulary import ARGUMENT_HINT, Vocabulary

_HIDDEN_AGENTS = frozenset(("title", "summary", "compaction"))
_LEAKS = f"{AGENT} sends the whole frontmatter to the model as text, and ignores its keys."
_DROPS = f"{AGENT} silently drops this file."
_SKILL_ENDING = (
    "\n\nBase directory for this skill: {}\n"
    "Relative paths in this skill (e.g., scripts/, references/) are relative to this base "
    "directory."
)


class Declared(NamedTuple):
    """A command in `opencode.json`, with the spans of its values there."""

    template_span: Span
    settings: tuple[tuple[str, str, Span], ...]
    """Each key whose value is text, with that text and its span."""
    summary: str
    filled: Filled | None
    """The template with its references filled in. Rules see it as written, as their fixes must."""


class Situation(NamedTuple):
    """What bears on a command beyond its own text."""

    is_skill: bool = False
    is_repeat: bool = False
    """A byte-identical file was repaired earlier, and OpenCode's cache holds the failure."""
    broken_by: str | None = None
    """The fault that makes the whole configuration invalid, with its file."""
    agents: frozenset[str] | None = None
    """The agents that exist; None if that cannot be known."""
    declared: Declared | None = None
    inherited: str = ""
    """The description of a command that this one replaces, and which it keeps."""
    denied_by: str | None = None
    """Whose permissions keep this skill from the model."""
    is_unguarded: bool = False
    """Whether the model may load this skill unasked, and its author can change that."""


def read_file(text: str, leak: str, *, is_skill: bool = False, is_repeat: bool = False) -> Prompt:
    """Split a command, skill or agent. `leak` says what follows if its header is taken for text."""
    repair = None if is_repeat else colon_values
    prompt = read_markdown(text, LINE_FENCE, repair)
    header, refusal = prompt.header, limit_refusal(prompt.header)
    if header and header.error and not refusal:
        is_dropped = repair and repair(header.source.text)
        problems = header_problems(text, header, _DROPS if is_dropped else leak, "error")
        leaked = Prompt(text, None, Excerpt(text).stripped(javascript.WHITESPACE), problems)
        return leaked.refused(*problems) if is_dropped else leaked
    body = prompt.body
    body = body.without_first_line_end() if is_skill else body.stripped(javascript.WHITESPACE)
    return Prompt(text, header, body, header_problems(text, header, leak), refusal)


def _manual_only(prompt: Prompt) -> Iterator[Problem]:
    if (field := prompt.field("disable-model-invocation")) and field.value is True:
        message = (
            f"{AGENT} ignores this key, and lets the model use the skill unasked. To stop that, "
            f'set {quoted(prompt.string("name"))} to `"deny"` under `permission.skill` in '
            "opencode.json."
        )
        yield Problem("frontmatter-value", field.key_span, message)


class Markdown(Dialect):
    agent = AGENT
    honours_name = True
    arguments = OpenCodeArguments()
    inclusions = Inclusions(AT_PATH, shell_commands)
    checks: tuple[BodyCheck, ...] = (accidental_commands, partial(bang_inside_backticks, AGENT))

    def __init__(self, situation: Situation) -> None:
        self.situation = situation
        agents = tuple(sorted((situation.agents or frozenset()) - _HIDDEN_AGENTS))
        own = (k._replace(suggestions=agents) if k.name == "agent" else k for k in STRICT_KEYS)
        keys = (
            ()
            if situation.declared
            else SKILL_KEYS
            if situation.is_skill
            else (*own, NAME, ARGUMENT_HINT)
        )
        self.vocabulary = Vocabulary(*keys, terms=TERMS)
        if situation.is_unguarded:
            self.checks = (*self.checks, _manual_only)

    def bars(self, prompt: Prompt) -> Mapping[Caller, str]:
        if owner := self.situation.denied_by:
            return {"model": f"`permission.skill` or `tools` in {owner} keeps it from the model."}
        if self.situation.is_skill and prompt.untrimmed("description") is None:
            return {"model": f"{AGENT} does not list a skill that has no `description`."}
        return {}

    def description(self, prompt: Prompt) -> str:
        return self.situation.inherited or super().description(prompt)

    def read(self, text: str) -> Prompt:
        prompt = self._parsed(text)
        if (culprit := self.situation.broken_by) and not prompt.refusal:
            message = f"{AGENT} fails on every command until {culprit} is fixed."
            return prompt._replace(refusal=Fault("frontmatter-value", message))
        return prompt if self.situation.is_skill else prompt.refused(*self._fatal_values(prompt))

    def caveats(self, prompt: Prompt, expansion: str) -> Iterable[str]:
        yield from super().caveats(prompt, expansion)
        # Elsewhere the dot would end a sentence, as in `Review $@.`
        if re.search(r"@(?<![\w`]@)\.(?![^\s`,.])", expansion):
            yield f"{AGENT} takes `@.` for the project's folder, and also sends its listing."

    def _fatal_values(self, prompt: Prompt) -> Iterator[Problem]:
        fails, agents = f"{AGENT} fails to run this", self.situation.agents
        model, span = self._setting(prompt, "model")
        if model and span and "/" not in model:
            message = f"{fails}: {quoted(model)} is no model. Write `provider/model`."
            yield Problem("frontmatter-value", span, message, "error")
        agent, span = self._setting(prompt, "agent")
        if agent and span and agents is not None and agent not in agents:
            names = sorted(agents - _HIDDEN_AGENTS)
            message = (
                f"{fails}: there is no agent {quoted(agent)}. "
                f"Define it, or use one of {quoted(', '.join(names), 200)}."
            )
            near = (name for name in names if is_one_slip_from(agent.lower(), name.lower()))
            start = prompt.text.find(agent, *span)  # Inside any quotes, which must stay.
            word = Span(start, start + len(agent))
            fixes = tuple(
                Fix(f"Change to {quoted(name)}", (Edit(word, name),)) for name in near if start >= 0
            )
            yield Problem("frontmatter-value", span, message, "error", fixes)

    def _setting(self, prompt: Prompt, key: str) -> tuple[str, Span | None]:
        value = prompt.string(key)
        return value, prompt.span_of(key) if value else None

    def _parsed(self, text: str) -> Prompt:
        is_skill, is_repeat = self.situation.is_skill, self.situation.is_repeat
        return read_file(text, _LEAKS, is_skill=is_skill, is_repeat=is_repeat)

    def _template(self, prompt: Prompt) -> str:
        return prompt.body.text

    def expand(self, prompt: Prompt, call: Call) -> str:
        body, typed = self._template(prompt), call.invocation.arguments
        if typed.count("\n") == 1:  # The terminal drops a second line that is empty.
            typed = typed.removesuffix("\n")
        if self.situation.is_skill and not call.is_bare:
            body += _SKILL_ENDING.format(os.path.dirname(call.path))
        words, highest = list(map("".join, WORD.findall(typed))), highest_position(body)

        def position(match: re.Match[str]) -> str:
            number = javascript.whole_number(match[1])
            if number == highest or number > len(words):
                return " ".join(words[number - 1 :])
            return words[number - 1] if number else "undefined"

        text = javascript.substitute(POSITION, position, body)
        text = javascript.replace_all(text, "$ARGUMENTS", typed)
        if highest is None and "$ARGUMENTS" not in body and javascript.trim(typed):
            text += f"\n\n{typed}"
        return javascript.trim(text)


class _InConfig(Markdown):
    def __init__(self, situation: Situation, declared: Declared) -> None:
        super().__init__(situation)
        self._declared = declared

    def _setting(self, prompt: Prompt, key: str) -> tuple[str, Span | None]:
        found = ((text, span) for name, text, span in self._declared.settings if name == key)
        return next(found, ("", None))

    def _parsed(self, text: str) -> Prompt:
        literal = Excerpt(text).cut(*self._declared.template_span)
        return Prompt(text, None, json_string_content(literal))

    def _template(self, prompt: Prompt) -> str:
        return self._declared.filled.text if self._declared.filled else prompt.body.text

    def caveats(self, prompt: Prompt, expansion: str) -> Iterable[str]:
        yield from super().caveats(prompt, expansion)
        for reference in self._declared.filled.withheld if self._declared.filled else ():
            yield f"{AGENT} fills in {quoted(reference, 80)}. It may be secret, so it is not shown."

    def description(self, prompt: Prompt) -> str:
        return self._declared.summary or super().description(prompt)


@lru_cache(maxsize=1024)
def dialect_for(situation: Situation) -> Markdown:
    return _InConfig(situation, situation.declared) if situation.declared else Markdown(situation)


class Facts(NamedTuple):
    """What discovery needs from a file."""

    name: str | None
    command: str | None
    """The name of a command: its `name`, of any type, as JavaScript spells it."""
    description: str
    dropped: str | None
    has_wrong_type: bool
    repaired_text: str | None
    has_invalid_yaml: bool
    has_odd_description: bool
    """Whether it has one that is not text."""


def read_facts(prompt: Prompt) -> Facts:
    fields = prompt.header.written if prompt.header else {}
    wrong = wrongly_typed({key: prompt.value(key) for key in fields}) is not None
    # A wrong value fails when the command is run, so the file still loads.
    is_dropped = prompt.refusal and prompt.refusal.code != "frontmatter-value"
    return Facts(
        prompt.untrimmed("name"),
        javascript.to_string(prompt.value("name")) if "name" in fields else None,
        prompt.string("description"),
        prompt.refusal.message if prompt.refusal and is_dropped else None,
        wrong,
        prompt.text if prompt.header and prompt.header.was_repaired else None,
        bool(prompt.problems),
        "description" in fields and prompt.untrimmed("description") is None,
    )
