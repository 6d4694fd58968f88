"""How Copilot reads a prompt file or a skill, and attaches it to the message."""

import json
import os
import re
from collections.abc import Iterable, Mapping
from functools import cache, partial
from typing import Literal

from slash_lsp.base.problems import Problem, quoted
from slash_lsp.base.text import Excerpt, Span, apply_edits
from slash_lsp.catalog.walk import SKILL_FILE
from slash_lsp.formats import javascript
from slash_lsp.formats.frontmatter import limit_refusal
from slash_lsp.formats.javascript import WHITESPACE
from slash_lsp.hosts.copilot import AGENT, PROMPT_ENDING
from slash_lsp.hosts.copilot.body_checks import foreign_positions, foreign_syntax, short_tool_names
from slash_lsp.hosts.copilot.descriptions import listing_problems, why_unlisted
from slash_lsp.hosts.copilot.header import read_header
from slash_lsp.hosts.copilot.tools import TOOLS, tool_edits, with_typed_tools
from slash_lsp.hosts.copilot.vocabulary import PROMPT_VOCABULARY, SKILL_VOCABULARY
from slash_lsp.prompts.dialect import Caller, Dialect
from slash_lsp.prompts.prompt import Call, Prompt

ByteOrderMark = Literal["utf-8", "utf-16"] | None
"""A file's byte order mark, which only one of the two readers in Copilot understands."""
_OPENING = re.compile(f"---[{WHITESPACE}]")
_CLOSING = re.compile(f"[\r\n]---[{WHITESPACE}]*")
_TYPED = re.compile(f"/([^{WHITESPACE}]+)(.*)", re.DOTALL)


def read_plain(text: str) -> Prompt:
    header, start, problems = read_header(text)
    return Prompt(text, header, Excerpt(text).cut(start), problems, limit_refusal(header))


def read_after_mark(text: str) -> Prompt:
    message = (
        f"{AGENT} ignores a header that follows a byte order mark. Save the file as plain UTF-8."
    )
    problems = (Problem("frontmatter-syntax", Span(0, 3), message),) if _OPENING.match(text) else ()
    return Prompt(text, None, Excerpt(text), problems)


def _agent_key(prompt: Prompt) -> str:
    return "mode" if prompt.untrimmed("agent") is None else "agent"


def name_and_agent(prompt: Prompt) -> tuple[str | None, str | None]:
    """Return the `name` that a header gives, and the agent that it asks for."""
    return prompt.untrimmed("name"), prompt.untrimmed(_agent_key(prompt))


def is_hidden(text: str) -> bool:
    return "user-invocable" in text and read_plain(text).value("user-invocable") is False


class _Attached(Dialect):
    agent = AGENT

    def __init__(
        self, *, is_skill: bool, lacks_agent: bool, mark: ByteOrderMark, is_reserved: bool = False
    ) -> None:
        self._is_skill, self._is_reserved = is_skill, is_reserved
        self.checks = (foreign_syntax, foreign_positions, short_tool_names)
        if is_skill:
            self.checks += (partial(listing_problems, is_reserved=is_reserved),)
        self._mark, self._lacks_agent = mark, lacks_agent
        self.hides = None if mark else is_hidden
        self.honours_name = not is_skill
        self.file_ending = None if is_skill else PROMPT_ENDING
        self.vocabulary = SKILL_VOCABULARY if is_skill else PROMPT_VOCABULARY

    def read(self, text: str) -> Prompt:
        if self._mark:
            return read_after_mark(text)
        prompt = read_plain(text)
        if not (self._lacks_agent and (span := prompt.span_of(key := _agent_key(prompt)))):
            return prompt
        message = (
            f"There is no agent {quoted(prompt.string(key))}, so {AGENT} sends nothing, unless an "
            "extension adds it. Use `agent`, `ask` or the name of a custom agent."
        )
        problem = Problem("frontmatter-value", span, message)
        return prompt._replace(problems=(*prompt.problems, problem), refusal=problem.as_fault())

    def expand(self, prompt: Prompt, call: Call) -> str:
        if call.is_bare:
            arguments = javascript.trim(call.invocation.arguments)
            body = apply_edits(prompt.body.text, tool_edits(prompt.body.text, 0))
            return f"{body}\n{arguments}" if arguments else body
        label = f"prompt:{os.path.basename(call.path)}"
        content = _without_header(_with_tools(prompt, self._mark))
        return (
            f"<attachment id={_quote(label)} filePath={_quote(call.path)}>\n"
            f"Prompt instructions file:\n{content}\n</attachment>\n"
            f"{_request(call, label)}"
        )

    def bars(self, prompt: Prompt) -> Mapping[Caller, str]:
        reason = why_unlisted(prompt, is_reserved=self._is_reserved) if self._is_skill else None
        return {"model": reason} if reason else {}

    def caveats(self, prompt: Prompt, expansion: str) -> Iterable[str]:
        if re.search(r"\$\{(?:input:|selection\}|file\}|workspaceFolder\})", prompt.body.text):
            yield f"{AGENT} fills in no `${{...}}` variable. The model gets them as written."
        if prompt.value("model"):
            yield f"If that `model` is not available, {AGENT} waits and sends nothing."
        if prompt.value(_agent_key(prompt)) == "edit":
            yield f"In edit mode, {AGENT} arranges the file and your message differently."
        if "#tool:" in expansion:
            yield (
                f"{AGENT} also replaces a `#tool:` that names a tool of an extension or MCP "
                f"server. Only its own {len(TOOLS)} are known here."
            )

    def description(self, prompt: Prompt) -> str:
        return prompt.untrimmed("description") or ""

    def hint(self, prompt: Prompt) -> str | None:
        return " ".join(prompt.string("argument-hint").split()) or None


def _with_tools(prompt: Prompt, mark: ByteOrderMark) -> str:
    """Return the file with one kind of line end, and its tools replaced."""
    text = prompt.text
    returns = text.count("\r")
    ending = "\r\n" if returns > text.count("\n") - text.count("\r\n") else "\n"
    alike = re.sub(r"\r\n?|\n", ending, text) if returns else text
    if mark == "utf-16":
        return alike
    # Copilot locates tools in the file as it is on disk, mark included, but replaces them in this.
    units, pieces, done, position = javascript.code_units(alike), [], 0, 0
    offset = 2 if mark else 0
    for span, name in tool_edits(text, len(text) - len(prompt.body.text)):
        offset += 2 * javascript.length(Span(position, span.start).of(text))
        pieces += [units[done:offset], javascript.code_units(name)]
        position, done = span.start, offset + 2 * (span.end - span.start)
    return javascript.from_code_units(b"".join((*pieces, units[done:]))) if pieces else alike


def _without_header(text: str) -> str:
    """Return what follows the header. Copilot cuts three characters too few, so its end stays."""
    closing = _CLOSING.search(text, 3) if _OPENING.match(text) else None
    return text[closing.end() - 3 :] if closing else text


def _request(call: Call, label: str) -> str:
    """Return the line after the attachment: as typed, unless its first word is the file's name."""
    folder, file = os.path.split(call.path)
    own = os.path.basename(folder) if file == SKILL_FILE else file.removesuffix(PROMPT_ENDING)
    line = with_typed_tools(call.invocation.line)
    typed = _TYPED.match(line)
    if not typed or typed[1] != own:
        return line
    arguments = javascript.trim(typed[2])
    tail = f" with these arguments: {arguments}" if arguments else ""
    return f"Follow instructions in #{label}{tail}"


def _quote(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


dialect_for = cache(_Attached)
