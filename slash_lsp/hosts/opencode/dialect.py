"""How OpenCode reads and expands commands and skills."""

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from slash_lsp.base.problems import InputError, Problem, quoted
from slash_lsp.base.text import Edit, Excerpt, Span
from slash_lsp.formats import javascript
from slash_lsp.formats.frontmatter import LINE_FENCE, limit_refusal
from slash_lsp.formats.yaml_quoting import colon_values
from slash_lsp.hosts.shared.alterations import protect_word, replacement_patterns
from slash_lsp.prompts.dialect import Call, Dialect, Prompt
from slash_lsp.prompts.header_checks import header_problems
from slash_lsp.prompts.inclusions import AT_PATH
from slash_lsp.prompts.invocations import Word
from slash_lsp.prompts.vocabulary import ARGUMENT_HINT, Key, Placeholder, Term, ValueType, type_of

AGENT = "OpenCode"
_WORD = re.compile(rf""""([^"]*)"|'([^']*)'|([^"'{javascript.WHITESPACE}]+)""")
_POSITION = re.compile(r"\$([0-9]+)")
_SHELL = re.compile(r"!`([^`]++)`")
_LEAKS = f"{AGENT} sends the whole frontmatter to the model as text, and ignores its keys."
_DROPS = f"{AGENT} silently drops this file."
_SKILL_ENDING = (
    "\n\nBase directory for this skill: {}\n"
    "Relative paths in this skill (e.g., scripts/, references/) are relative to this base "
    "directory."
)


def _strict(name: str, summary: str, kind: ValueType = "text") -> Key:
    return Key(
        name,
        summary,
        (kind,),
        otherwise="fails on every command, not just this one",
        severity="error",
    )


_STRICT_KEYS = (
    _strict("description", "What completion says of the command."),
    _strict("agent", "The agent that runs it."),
    _strict("model", "The model, as `provider/model`."),
    _strict("variant", "The model's variant."),
    _strict("name", "The command's name, in place of the file's."),
    _strict("subtask", "Whether it runs in a subagent.", "boolean"),
)
_SKILL_KEYS = (Key("name", "The skill's name. Required."), Key("description", "When to use it."))


@dataclass(unsafe_hash=True)
class Markdown(Dialect):
    is_skill: bool = False
    is_repeat: bool = False
    """A byte-identical file was repaired earlier, and OpenCode's cache holds the failure."""
    broken_by: str | None = None
    """A file whose header makes the whole configuration invalid."""

    agent = AGENT
    honours_name = True
    attachments = AT_PATH

    def __post_init__(self) -> None:
        self.keys = _SKILL_KEYS if self.is_skill else (*_STRICT_KEYS, ARGUMENT_HINT)

    def read(self, text: str) -> Prompt:
        prompt = self._parsed(text)
        model, span = self._model(prompt)
        if self.broken_by and not prompt.refusal:
            message = (
                f"{AGENT} fails on every command until a value of the wrong type in "
                f"{self.broken_by} is mended."
            )
            return prompt._replace(refusal=InputError("frontmatter-value", message))
        if model and span and "/" not in model and not self.is_skill:
            message = (
                f"{AGENT} fails to run this: {quoted(model)} is no model. Write `provider/model`."
            )
            problem = Problem("frontmatter-value", span, message, "error")
            return prompt._replace(problems=(problem,), refusal=problem.as_refusal())
        return prompt

    def _model(self, prompt: Prompt) -> tuple[str, Span | None]:
        return prompt.string("model"), prompt.span_of("model")

    def _parsed(self, text: str) -> Prompt:
        whole = Excerpt(text)
        source, body = LINE_FENCE.separate(whole)
        header = (
            LINE_FENCE.read(source, repair=None if self.is_repeat else colon_values)
            if source
            else None
        )
        refusal = limit_refusal(header)
        if source and header and header.error and not refusal:
            is_dropped = bool(colon_values(source.text)) and not self.is_repeat
            problems = header_problems(text, header, _DROPS if is_dropped else _LEAKS, "error")
            refusal = (
                InputError("frontmatter-syntax", problems[0].message, problems[0].span)
                if is_dropped
                else None
            )
            return Prompt(text, None, whole.stripped(javascript.WHITESPACE), problems, refusal)
        body = (
            body.without_first_line_end() if self.is_skill else body.stripped(javascript.WHITESPACE)
        )
        return Prompt(text, header, body, header_problems(text, header, _LEAKS), refusal)

    def words(self, arguments: str) -> Iterable[Word]:
        return (
            Word(match[match.lastindex or 0], Span(*match.span()))
            for match in _WORD.finditer(arguments)
        )

    def expand(self, prompt: Prompt, call: Call) -> str:
        body, typed = prompt.body.text, call.invocation.arguments
        if self.is_skill and not call.is_bare:
            body += _SKILL_ENDING.format(os.path.dirname(call.path))
        words, highest = list(map("".join, _WORD.findall(typed))), _highest(body)

        def position(match: re.Match[str]) -> str:
            number = javascript.whole_number(match[1])
            if number == highest or number > len(words):
                return " ".join(words[number - 1 :])
            return words[number - 1] if number else "undefined"

        text = javascript.replace_all(
            javascript.substitute(_POSITION, position, body), "$ARGUMENTS", typed
        )
        if highest is None and "$ARGUMENTS" not in body and javascript.trim(typed):
            text += f"\n\n{typed}"
        return javascript.trim(text)

    def shell_commands(self, text: str) -> Iterable[str]:
        return (match[1] for match in _SHELL.finditer(text))

    def placeholders(self, prompt: Prompt) -> Iterable[Placeholder]:
        highest = _highest(prompt.body.text)
        for match in re.finditer(rf"{_POSITION.pattern}|\$ARGUMENTS", prompt.body.text):
            span = prompt.body.locate(*match.span())
            number = javascript.whole_number(match[1] or "0")
            stop = None if number and number == highest else number
            yield (
                Placeholder(span, max(0, number - 1), stop, is_positional=True)
                if match[1]
                else Placeholder(span)
            )

    def alterations(self, prompt: Prompt, arguments: str) -> Iterable[Problem]:
        if "$ARGUMENTS" in prompt.body.text:
            yield from replacement_patterns(arguments, AGENT)
        for match in _SHELL.finditer(arguments):
            message = f"{AGENT} runs this in a shell, without asking. Put a space after the `!`."
            yield Problem("argument-altered", Span(*match.span()), message)
        if _POSITION.search(prompt.body.text):
            for match in re.finditer(r"""\"[^"]*"|(?<=\w)(')(?=\w)""", arguments):
                if match[1]:
                    yield protect_word(
                        arguments, match.start(), f"{AGENT} splits the word at this `'`", " "
                    )

    def terms(self, prompt: Prompt) -> Iterable[Term]:
        yield Term("$ARGUMENTS", "All the arguments, as typed.")
        yield from (
            Term(f"${n}", f"Argument {n}. The highest one used takes the rest too.")
            for n in (1, 2, 3)
        )


@dataclass(unsafe_hash=True)
class Declared(Markdown):
    """A command in `opencode.json`. All its spans are its name there."""

    template: str = ""
    summary: str = ""
    model: str = ""
    span: tuple[int, int] = (0, 0)

    def __post_init__(self) -> None:
        self.keys = ()

    def _model(self, prompt: Prompt) -> tuple[str, Span | None]:
        return self.model, Span(*self.span)

    def _parsed(self, text: str) -> Prompt:
        name = Excerpt(text).cut(*self.span)
        return Prompt(text, None, name.edited([Edit(Span(0, len(name.text)), self.template)]))

    def description(self, prompt: Prompt) -> str:
        return self.summary or super().description(prompt)


def _highest(body: str) -> int | None:
    return max(
        (javascript.whole_number(digits) for digits in _POSITION.findall(body)), default=None
    )


class Facts(NamedTuple):
    name: str
    dropped: str | None
    has_wrong_type: bool
    repaired_text: str | None
    has_invalid_yaml: bool


def wrongly_typed(values: Mapping[str, object]) -> str | None:
    """The first key whose value makes OpenCode's whole configuration invalid."""
    wrong = (
        key
        for key in _STRICT_KEYS
        if key.name in values and type_of(values[key.name]) not in key.types
    )
    return next((key.name for key in wrong), None)


def read_facts(text: str) -> Facts:
    prompt = Markdown(is_skill=True).read(text)
    fields = prompt.header.written if prompt.header else {}
    wrong = wrongly_typed({name: prompt.value(name) for name in fields}) is not None
    dropped = prompt.refusal.message if prompt.refusal else None
    return Facts(
        prompt.string("name"),
        dropped,
        wrong,
        text if prompt.header and prompt.header.was_repaired else None,
        bool(prompt.problems),
    )
