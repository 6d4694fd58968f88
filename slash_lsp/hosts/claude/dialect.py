"""Claude Code's commands and skills."""

import os
import re
from collections.abc import Iterable
from itertools import islice

from slash_lsp.base.problems import InputError, Problem
from slash_lsp.base.text import Edit, Excerpt, Span, apply_edits
from slash_lsp.formats import javascript
from slash_lsp.formats.frontmatter import LINE_FENCE, limit_refusal
from slash_lsp.formats.yaml_quoting import special_values
from slash_lsp.hosts.claude import AGENT
from slash_lsp.hosts.claude.arguments import defused, exempt_programs, slots, split_words
from slash_lsp.hosts.claude.keys import COMMAND_KEYS, FALSE_WORDS, SKILL_KEYS
from slash_lsp.hosts.shared.alterations import protect_word
from slash_lsp.prompts.dialect import Call, Dialect, Prompt
from slash_lsp.prompts.header_checks import header_problems
from slash_lsp.prompts.inclusions import AT_PATH
from slash_lsp.prompts.invocations import Word
from slash_lsp.prompts.vocabulary import Placeholder, Term

_KEYS_LOST = f"{AGENT} cuts the header off and loses all its keys; the command still runs."
_SHELL = re.compile(r"```!\s*+((?:[^`]|`(?!``))*+)```|(?<!\S)!`([^`]++)`")
_VARIABLE = re.compile(r"\$\{(CLAUDE_[A-Z_]+)\}")
_LIVE_VARIABLES = ("${CLAUDE_SESSION_ID}", "${CLAUDE_EFFORT}")
_MOST_NAMES = 50


class _ClaudeDialect(Dialect):
    agent = AGENT
    first_position = 0
    keeps_unfilled = True
    literal_dollar = "\\$"
    attachments = AT_PATH

    def __init__(self, *, is_skill: bool) -> None:
        self._is_skill = is_skill
        self.hides = _is_for_model_only
        self.keys = SKILL_KEYS if is_skill else COMMAND_KEYS

    def read(self, text: str) -> Prompt:
        source, body = LINE_FENCE.separate(Excerpt(text))
        header = LINE_FENCE.read(source, repair=special_values) if source else None
        if header:
            body = body.cut(len(body.text) - len(body.text.lstrip(javascript.WHITESPACE)))
        prompt = Prompt(
            text, header, body, header_problems(text, header, _KEYS_LOST), limit_refusal(header)
        )
        if javascript.to_string(prompt.value("user-invocable")).lower() in FALSE_WORDS:
            message = f"It has `user-invocable: false`, so {AGENT} lets only the model call it."
            return prompt._replace(
                refusal=InputError("not-loaded", message, prompt.span_of("user-invocable"))
            )
        return prompt

    def words(self, arguments: str) -> Iterable[Word]:
        return split_words(arguments)

    def expand(self, prompt: Prompt, call: Call) -> str:
        body, typed = prompt.body.text, javascript.trim(call.invocation.arguments)
        found = list(slots(body, _names(prompt)))
        needed = max((slot.position + 1 for slot in found if slot.position is not None), default=0)
        everything, words = (
            defused(typed),
            [defused(word.text) for word in islice(split_words(typed), needed)],
        )
        directory = os.path.dirname(call.path)
        variables = {
            **call.variables,
            **({"CLAUDE_SKILL_DIR": directory} if self._is_skill else {}),
        }
        edits = [
            Edit(Span(*m.span()), variables[m[1]])
            for m in _VARIABLE.finditer(body)
            if m[1] in variables
        ]
        was_filled = False
        for span, index, name, is_escape in found:
            if is_escape:
                edits.append(Edit(span, "$"))
            elif index is None or index < len(words) or name:
                was_filled = True
                edits.append(
                    Edit(span, everything if index is None else "".join(words[index : index + 1]))
                )
        javascript.check_output_size(sum(len(edit.text) for edit in edits))
        text = apply_edits(body, edits)
        if typed and not was_filled:
            text += f"\n\nARGUMENTS: {everything}"
        return (
            f"Base directory for this skill: {directory}\n\n{text}"
            if self._is_skill and not call.is_bare
            else text
        )

    def shell_commands(self, text: str) -> Iterable[str]:
        return (match[1] or match[2] or "" for match in _SHELL.finditer(text))

    def caveats(self, prompt: Prompt, expansion: str) -> Iterable[str]:
        yield from super().caveats(prompt, expansion)
        yield from (f"{AGENT} fills in `{name}`." for name in _LIVE_VARIABLES if name in expansion)
        if any("$" in span.of(prompt.body.text) for span in exempt_programs(prompt.body.text)):
            yield f"{AGENT}'s rule for leaving awk's fields alone is known only from samples."

    def placeholders(self, prompt: Prompt) -> Iterable[Placeholder]:
        for span, index, name, is_escape in slots(prompt.body.text, _names(prompt)):
            if not is_escape:
                located = prompt.body.locate(*span)
                yield (
                    Placeholder(located)
                    if index is None
                    else Placeholder(located, index, index + 1, name, bool(name), True)
                )

    def alterations(self, prompt: Prompt, arguments: str) -> Iterable[Problem]:
        for bang in re.finditer(r"(?<![^\s`])!", arguments):
            message = f"{AGENT} turns this `!` into `\\!`. Put it in quotes, or right after a word."
            yield Problem("argument-altered", Span(*bang.span()), message)
        if "'" not in arguments or not any(
            item.is_positional for item in self.placeholders(prompt)
        ):
            return
        for word in split_words(arguments):
            typed = word.span.of(arguments)
            apostrophe = re.match(r"[^\s\"']*\w'(?=\w)", typed)
            if apostrophe and typed.count("'") > word.text.count("'"):
                at = word.span.start + apostrophe.end() - 1
                yield protect_word(
                    arguments, at, f"{AGENT} pairs this `'` with a later one, and removes both"
                )

    def terms(self, prompt: Prompt) -> Iterable[Term]:
        yield Term("$ARGUMENTS", "All the arguments, as typed.")
        yield from (
            Term(f"${name}", f"Argument {at + 1}.") for at, name in enumerate(_names(prompt))
        )
        yield from (
            Term(f"${at}", f"Argument {at + 1}; kept as written if missing.") for at in range(3)
        )
        yield Term("${CLAUDE_PROJECT_DIR}", "The project's directory.")
        yield from (Term(name, "Filled in by the running agent.") for name in _LIVE_VARIABLES)
        if self._is_skill:
            yield Term("${CLAUDE_SKILL_DIR}", "This skill's folder.")


def _is_for_model_only(text: str) -> bool:
    return "user-invocable" in text and COMMAND.read(text).refusal is not None


COMMAND = _ClaudeDialect(is_skill=False)
SKILL = _ClaudeDialect(is_skill=True)


def _names(prompt: Prompt) -> list[str]:
    value = prompt.value("arguments")
    listed = value.split() if isinstance(value, str) else value if isinstance(value, list) else []
    return [
        name for name in listed if isinstance(name, str) and name.strip() and not name.isdigit()
    ][:_MOST_NAMES]


def skill_name(text: str) -> str:
    return SKILL.read(text).string("name")
