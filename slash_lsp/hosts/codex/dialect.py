"""How Codex reads and attaches a skill."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, lru_cache
from typing import NamedTuple

from slash_lsp.base.problems import Problem, quoted
from slash_lsp.base.text import Span, first_line
from slash_lsp.formats import javascript
from slash_lsp.formats.frontmatter import LINE_FENCE, Fence
from slash_lsp.formats.yaml_quoting import special_values
from slash_lsp.hosts.codex import AGENT
from slash_lsp.hosts.shared.claude_skills import unfilled_syntax
from slash_lsp.hosts.shared.cuts import first_bytes, lost_span
from slash_lsp.prompts.dialect import Caller, Dialect
from slash_lsp.prompts.header_checks import header_problems
from slash_lsp.prompts.invocations import DOLLAR_MENTION
from slash_lsp.prompts.prompt import Call, Prompt, read_markdown
from slash_lsp.prompts.vocabulary import ANYTHING, Key, Vocabulary

LONGEST_NAME = 64
LONGEST_DESCRIPTION = 1024
HOW_TO_HIDE = "`policy: {allow_implicit_invocation: false}` in the skill's `agents/openai.yaml`"
_ELLIPSIS = "..."
_PORTABLE_BYTES = 8000
_SLIGHT_LOSS = 1000
# A line of closing references: a blank, a heading, or an item or row that gives a page or a name.
_POINTER = r"\s*+(?:$|#|[-*+] (?:`|.*(?:\]\(|https?://|\.md\b))|\|.*\| `[^`]++` \|$)"
_VARIABLE_NAMES = "PATH HOME USER SHELL PWD TMPDIR TEMP TMP LANG TERM XDG_CONFIG_HOME".split()
_SKIPS = f"{AGENT} skips a skill whose"
_FENCE = Fence(
    r"[^\S\n]*+---[^\S\n]*+\n", r"\r?\n[^\S\n]*+---[^\S\n]*?(?=\r?\n|\Z)", uses_libyaml=True
)


class Ignored(NamedTuple):
    """What a skill relies on that Claude Code does, and Codex does not."""

    manual_only: bool = False
    path: tuple[str, str] | None = None
    """A bundled file's path as written, after a variable, and as counted from the skill."""
    is_installed: bool = False
    """Whether the skill is someone else's, so that none of this is worth saying."""


class Treatment(NamedTuple):
    """What Codex does with a skill because of its surroundings, whatever its text."""

    bar: str | None = None
    """What keeps it from the model, if anything does."""
    is_described: bool = False
    """Whether the listing gives its description."""
    is_portable: bool = False
    """Whether it is in an Agent Plugin."""


def why_unmentionable(name: str) -> str | None:
    if name.upper() in _VARIABLE_NAMES:
        return f"{AGENT} takes `${name}` for an environment variable. Rename the skill."
    if re.fullmatch(DOLLAR_MENTION, f"${name}"):
        return None
    return (
        f"A mention ends at any character but `A-Za-z0-9_:-`, so {quoted(name)} cannot be typed. "
        "Rename it."
    )


def as_listed(description: str) -> str:
    if len(description) <= LONGEST_DESCRIPTION:
        return description
    return description[: LONGEST_DESCRIPTION - len(_ELLIPSIS)] + _ELLIPSIS


class _Listable(Dialect):
    agent = AGENT

    def __init__(self, treatment: Treatment) -> None:
        self._treatment = treatment

    def bars(self, prompt: Prompt) -> Mapping[Caller, str]:
        return {"model": self._treatment.bar} if self._treatment.bar else {}

    def description(self, prompt: Prompt) -> str:
        return " ".join(super().description(prompt).split())


class _Skill(_Listable):
    honours_name = True
    vocabulary = Vocabulary(
        Key("name", "The skill's name.", ANYTHING),  # `read` refuses what is not a scalar.
        Key("description", "When the model should use it."),
    )

    def __init__(self, ignored: Ignored, treatment: Treatment) -> None:
        super().__init__(treatment)
        self._ignored = ignored
        self.checks = (self._manual_only, self._unfilled, self._cut_header, self._cut_body)

    def _sent(self, prompt: Prompt) -> str:
        is_cut = self._treatment.is_portable
        return first_bytes(prompt.text, _PORTABLE_BYTES) if is_cut else prompt.text

    def _cut_header(self, prompt: Prompt) -> Iterator[Problem]:
        whole = self.description(prompt) if prompt.string("description") else ""
        if self._treatment.is_described and (listed := as_listed(whole)) != whole:
            message = (
                f"{AGENT} cuts this description here when it lists the skill. Shorten it from "
                f"{len(whole):,} characters to {LONGEST_DESCRIPTION:,}."
            )
            span = lost_span(prompt, "description", listed.removesuffix(_ELLIPSIS))
            yield Problem("frontmatter-value", span, message)

    def _cut_body(self, prompt: Prompt) -> Iterator[Problem]:
        cut = len(self._sent(prompt))
        if lost := prompt.text[cut:].rstrip():
            message = (
                f"{AGENT} sends only the first {_PORTABLE_BYTES:,} bytes of a skill in an Agent "
                "Plugin, so a mention loses the text from here on. Move some of it into a file "
                "that the skill tells the model to read."
            )
            lines = prompt.text[prompt.text.rfind("\n", 0, cut) + 1 :].splitlines()
            is_slight = len(lost) < _SLIGHT_LOSS and all(re.match(_POINTER, ln) for ln in lines)
            span = Span(cut, cut + len(lost))
            yield Problem("template-drops-text", span, message, "hint" if is_slight else None)

    def _manual_only(self, prompt: Prompt) -> Iterator[Problem]:
        if self._ignored.manual_only and (field := prompt.field("disable-model-invocation")):
            message = (
                f"{AGENT} ignores this key, and lets the model use the skill unasked. To stop "
                f"that, write {HOW_TO_HIDE}."
            )
            yield Problem("frontmatter-value", field.key_span, message, shared_cause=message)

    def _unfilled(self, prompt: Prompt) -> Iterator[Problem]:
        if not self._ignored.is_installed:
            yield from unfilled_syntax(AGENT, prompt, variables=not self._ignored.path)
        if self._ignored.path and (at := prompt.body.text.find(self._ignored.path[0])) >= 0:
            written, relative = self._ignored.path
            variable = written.partition("/")[0]
            message = (
                f"{AGENT} sends {quoted(variable)} as typed, so the model has to guess where the "
                f"file is. Say that it is {quoted(relative, 120)}, from this skill's folder."
            )
            yield Problem("not-replaced", prompt.body.locate(at, at + len(variable)), message)

    def read(self, text: str) -> Prompt:
        prompt = read_markdown(text, _FENCE, special_values)
        if problems := header_problems(text, prompt.header, f"{AGENT} skips this skill.", "error"):
            return prompt.refused(*problems)
        description, span = prompt.value("description"), prompt.span_of("description")
        if description in (None, ""):
            span, cause = first_line(text), "header has no `description`. Add one."
        elif span and isinstance(description, list | dict):
            cause = "`description` is not text. Put it in quotes."
        elif isinstance(prompt.value("name"), list | dict) and (span := prompt.span_of("name")):
            cause = "`name` is not text. Put it in quotes."
        elif (span := self.name_span(prompt)) and len(prompt.string("name")) > LONGEST_NAME:
            cause = f"name is over {LONGEST_NAME} characters. Shorten it."
        else:
            return prompt
        return prompt.refused(Problem("frontmatter-value", span, f"{_SKIPS} {cause}", "error"))

    def expand(self, prompt: Prompt, call: Call) -> str:
        sent, body = self._sent(prompt), prompt.body.text
        lost = len(prompt.text) - len(sent)
        return body[: max(len(body) - lost, 0)] if call.is_bare else sent

    def caveats(self, prompt: Prompt, expansion: str) -> Iterable[str]:
        return [f"{AGENT} sends your message as typed, and then this inside `<skill>` tags."]


skill_dialect = lru_cache(maxsize=1024)(_Skill)
SKILL = skill_dialect(Ignored(), Treatment())


class _ConvertedCommand(_Listable):
    """A plugin's Claude Code command, which Codex turns into a skill when it installs it."""

    def read(self, text: str) -> Prompt:
        prompt = read_markdown(text, LINE_FENCE)
        return prompt._replace(body=prompt.body.stripped(javascript.WHITESPACE))

    def expand(self, prompt: Prompt, call: Call) -> str:
        name = call.invocation.name.rpartition(":")[2]
        description = json.dumps(prompt.string("description"), ensure_ascii=False)
        return (
            f'---\nname: "{name}"\ndescription: {description}\n---\n\n# {name}\n\n'
            "Use this skill when the user asks to run the migrated source command "
            f"`{name.removeprefix(CONVERTED_PREFIX)}`.\n\n"
            f"## Command Template\n\n{prompt.body.text}\n"
        )

    def why_skipped(self, text: str) -> str | None:
        """Why Codex does not convert a command. It skips those that need anything filled in."""
        prompt = self.read(text)
        body = prompt.body.text
        if re.search(r"\$(?:ARGUMENTS|\d)|!`|\{\{|(?<!\S)@\S", body):
            return "it converts none that has a placeholder, inline shell or an `@` word"
        if len(body.encode("utf-8", "replace")) > _LARGEST_CONVERTED:
            return f"it converts none of over about {_LARGEST_CONVERTED:,} bytes"
        return None if prompt.string("description") else "it converts none without a `description`"


CONVERTED_PREFIX = "source-command-"
# Recorded: 3,800 bytes pass, and 3,900 do not.
_LARGEST_CONVERTED = 3850
converted_dialect = cache(_ConvertedCommand)
CONVERTED = converted_dialect(Treatment())
