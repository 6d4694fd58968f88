"""How Gemini CLI reads, names and calls a skill."""

import re
from collections.abc import Iterable, Iterator
from functools import partial

from slash_lsp.base.problems import Problem
from slash_lsp.base.text import Excerpt, first_line
from slash_lsp.catalog.entries import Entry
from slash_lsp.formats import javascript
from slash_lsp.formats.frontmatter import Fence, Header, limit_refusal
from slash_lsp.formats.yaml import Written
from slash_lsp.hosts.gemini import AGENT
from slash_lsp.hosts.shared.claude_skills import unfilled_syntax
from slash_lsp.hosts.shared.tagged_listing import name_and_description
from slash_lsp.prompts.dialect import Dialect
from slash_lsp.prompts.header_checks import header_problems
from slash_lsp.prompts.prompt import Call, Prompt
from slash_lsp.prompts.vocabulary import SKILL_VOCABULARY

FENCE = Fence(r"---[ \t]*\r?\n", r"\r?\n---[ \t]*+(?=\r?\n|\Z)")
_REQUIRED = ("name", "description")
_SKIPS = f"{AGENT} skips this skill."
_KEY_LINE = r"(?im)^([ \t]*+)(name|description)[ \t]*+:[ \t]*+([^\r\n]*+)"


class _Skill(Dialect):
    agent = AGENT
    honours_name = True
    vocabulary = SKILL_VOCABULARY

    def read(self, text: str) -> Prompt:
        source, body = FENCE.separate(Excerpt(text))
        header = FENCE.read(source) if source else None
        if header and not self._missing(header):
            return Prompt(text, header, body)
        loose = _read_lines(source) if source and not limit_refusal(header) else None
        if loose and not self._missing(loose):
            return Prompt(text, loose, body)
        message = f"{AGENT} skips a skill whose header has no `{self._missing(loose)}`. Add one."
        # Invalid YAML is not the cause if its lines were read.
        syntax = () if loose else header_problems(text, header, _SKIPS, "error")
        problems = syntax or (Problem("frontmatter-value", first_line(text), message, "error"),)
        return Prompt(text, header, body).refused(*problems)

    def _missing(self, header: Header | None) -> str | None:
        absent = (k for k in _REQUIRED if not header or not isinstance(header.value(k), str))
        return next(absent, None)

    def expand(self, prompt: Prompt, call: Call) -> str:
        if call.is_bare:
            return prompt.body.text
        typed = javascript.trim(call.invocation.arguments)
        return typed or f"Use the skill {stored_name(prompt.string('name'))}"

    def description(self, prompt: Prompt) -> str:
        return prompt.untrimmed("description") or super().description(prompt)

    def caveats(self, prompt: Prompt, expansion: str) -> Iterable[str]:
        return [f"{AGENT} first calls its skill tool, which gives the model the skill's text."]


def _manual_only(prompt: Prompt) -> Iterator[Problem]:
    if (field := prompt.field("disable-model-invocation")) and field.value is True:
        message = (
            f"{AGENT} ignores this key, and offers the skill to the model. To run it only by "
            "hand, make it a command in `.gemini/commands`."
        )
        yield Problem("frontmatter-value", field.key_span, message)


class _EditableSkill(_Skill):
    """A skill that is not part of someone else's extension."""

    checks = (partial(unfilled_syntax, AGENT),)


class _OwnSkill(_Skill):
    """A skill in a folder that no other agent reads."""

    checks = (_manual_only, *_EditableSkill.checks)


INSTALLED_SKILL = _Skill()
SKILL = _EditableSkill()
OWN_SKILL = _OwnSkill()


def known_as(entry: Entry) -> str:
    return stored_name(name_and_description(entry)[0]) if entry.dialect else entry.name


def stored_name(declared: str) -> str:
    """Return the name by which the settings and the model know a skill."""
    return re.sub(r'[:\\/<>*?"|]', "-", declared)


def command_name(declared: str) -> str:
    return re.sub(f"[{javascript.WHITESPACE}]+", "-", javascript.trim(stored_name(declared)))


def _read_lines(source: Excerpt) -> Header:
    """Read the two keys as Gemini CLI does when YAML does not give it both as text."""
    written: dict[str, Written] = {}
    keys = list(re.finditer(_KEY_LINE, source.text))
    for at, found in enumerate(keys):
        key, value = found[2].lower(), found[3].rstrip()
        bounds = (found.start(3), found.start(3) + len(value))
        if key == "description":
            end = keys[at + 1].start() if at + 1 < len(keys) else None
            rest = _continuation(source.text[found.end() : end], len(found[1]))
            value = " ".join(filter(None, (re.sub(r"\A[>|][-+]?\Z", "", value), *rest)))
        is_quoted = len(value) > 1 and value[0] == value[-1] and value[0] in "\"'"
        written[key] = (value[1:-1] if is_quoted else value, found.span(2), bounds)
    return Header(source, written, source, was_repaired=True)


def _continuation(text: str, indent: int) -> Iterable[str]:
    """Yield the lines below a description, up to a blank one, a comment or a key beside it."""
    for line in text.split("\n")[1:]:
        key = re.match(r"([ \t]*+)[A-Za-z0-9_-]++[ \t]*+:", line)
        if line.strip()[:1] in ("", "#") or (key and len(key[1]) <= indent):
            return
        yield line.strip()
