"""Claude Code's commands and skills."""

import os
import re
from collections.abc import Iterable, Mapping
from functools import lru_cache, partial
from itertools import islice
from typing import Literal

from slash_lsp.base.problems import Fault
from slash_lsp.base.text import Edit, Excerpt, Span, apply_edits
from slash_lsp.formats import javascript
from slash_lsp.formats.json import json_string_content
from slash_lsp.hosts.claude import AGENT, body_checks, header_checks
from slash_lsp.hosts.claude.arguments import (
    ClaudeArguments,
    argument_names,
    defused,
    exempt_programs,
    slots,
    split_words,
    too_many_names,
)
from slash_lsp.hosts.claude.body_checks import Context
from slash_lsp.hosts.claude.descriptions import (
    JOINT,
    SWITCHED_OFF,
    ListedDialect,
    escaped,
    header_text,
    long_description,
    waits_for_paths,
    written_description,
)
from slash_lsp.hosts.claude.header import as_listed, opening_line, read_declared, read_prompt
from slash_lsp.hosts.claude.inclusions import shell_commands
from slash_lsp.hosts.claude.vocabulary import (
    FALSE_WORDS,
    LIVE_VARIABLES,
    TRUE_WORDS,
    ClaudeVocabulary,
)
from slash_lsp.hosts.shared.shell_checks import bang_inside_backticks
from slash_lsp.prompts.dialect import Caller, Flaw
from slash_lsp.prompts.drafts import Variable
from slash_lsp.prompts.inclusions import QUOTABLE_PATH, Inclusions
from slash_lsp.prompts.prompt import Call, Prompt

_VARIABLE = re.compile(r"\$\{(CLAUDE_[A-Z_]++|user_config\.\w++)\}")
_FOLDERS: Mapping[str, Literal["project", "skill", "package"]] = {
    "CLAUDE_PROJECT_DIR": "project",
    "CLAUDE_SKILL_DIR": "skill",
    "CLAUDE_PLUGIN_ROOT": "package",
}
_MODEL_ONLY = f"It has `user-invocable: false`, so {AGENT} refuses it when it is typed."
_UNDESCRIBED = "The model is not told of it: in a plugin, that takes a `description`."
# What describes an empty command, and an empty skill.
_STAND_INS = ("Custom command", "Skill")
_PLUGIN_STAND_INS = ("Plugin command", "Plugin skill")


class _ClaudeDialect(ListedDialect):
    arguments = ClaudeArguments()
    garbles_utf16 = True
    inclusions = Inclusions(QUOTABLE_PATH, shell_commands)

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._is_skill = is_skill = context.is_skill
        self.checks = (
            too_many_names,
            partial(body_checks.inline_shell, context),
            partial(bang_inside_backticks, AGENT),
            partial(body_checks.unreplaced_variables, context),
            partial(long_description, self),
            header_checks.command_tools,
            header_checks.misspelled_model,
            header_checks.nobody_can_call,
        )
        if not context.content and not context.is_switched_off:
            self.hides = _is_for_model_only
        self.vocabulary = ClaudeVocabulary(is_skill=is_skill, is_in_plugin=context.is_in_plugin)

    def read(self, text: str) -> Prompt:
        if span := self.context.content:
            return read_declared(text, json_string_content(Excerpt(text).cut(*span)))
        prompt = read_prompt(text)
        if self.context.is_switched_off:
            return prompt._replace(refusal=SWITCHED_OFF)
        is_invocable = prompt.value("user-invocable")
        if is_invocable is not None and javascript.to_string(is_invocable).lower() in FALSE_WORDS:
            span = prompt.span_of("user-invocable")
            return prompt._replace(refusal=Fault("not-loaded", _MODEL_ONLY, span))
        return prompt

    def description(self, prompt: Prompt) -> str:
        return as_listed(self._given(prompt) or opening_line(prompt.body.text))

    def _given(self, prompt: Prompt) -> str:
        return self.context.description or written_description(prompt)

    def listed(self, prompt: Prompt) -> str:
        stand_ins = _PLUGIN_STAND_INS if self.context.is_in_plugin else _STAND_INS
        description = self.description(prompt) or stand_ins[self._is_skill]
        return escaped(JOINT.join(filter(None, (description, header_text(prompt, "when_to_use")))))

    def hint(self, prompt: Prompt) -> str | None:
        return self.context.hint or super().hint(prompt)

    def bars(self, prompt: Prompt) -> Mapping[Caller, str]:
        bars: dict[Caller, str] = {}
        if prompt.refusal and prompt.refusal.message == _MODEL_ONLY:
            bars["user"] = _MODEL_ONLY
        if self.context.model_bar:
            bars["model"] = self.context.model_bar
        elif javascript.to_string(prompt.value("disable-model-invocation")).lower() in TRUE_WORDS:
            bars["model"] = "`disable-model-invocation: true` keeps it from the model."
        elif self.context.is_in_plugin and not (
            self._given(prompt) or header_text(prompt, "when_to_use")
        ):
            bars["model"] = _UNDESCRIBED
        return bars

    def flaw(self, prompt: Prompt) -> Flaw | None:
        return body_checks.shell_flaw(self.context, prompt)

    def denial(self, prompt: Prompt, call: Call) -> Fault | None:
        if not any(shell_commands(prompt.body.text)):
            return None
        if (flaw := self.flaw(prompt)) and flaw.is_certain:
            return flaw.fault
        # Variables stay as they are written, since the rules spell them so too.
        return body_checks.shell_denial(self.context, prompt, self._with_arguments(prompt, call))

    def _with_arguments(self, prompt: Prompt, call: Call) -> str:
        body, typed = prompt.body.text, javascript.trim(call.invocation.arguments)
        found = list(slots(body, argument_names(prompt)))
        needed = max((slot.position + 1 for slot in found if slot.position is not None), default=0)
        everything = defused(typed)
        words = [defused(word.text) for word in islice(split_words(typed), needed)]
        edits, was_filled = [], False
        for slot in found:
            if slot.is_escape:
                edits.append(Edit(slot.span, "$"))
            elif (at := slot.position) is None or at < len(words) or slot.name:
                was_filled = True
                value = everything if at is None else "".join(words[at : at + 1])
                edits.append(Edit(slot.span, value))
        javascript.check_output_size(sum(len(edit.text) for edit in edits))
        text = apply_edits(body, edits)
        if typed and not was_filled:
            text += f"\n\nARGUMENTS: {everything}"
        return text

    def expand(self, prompt: Prompt, call: Call) -> str:
        text = self._with_arguments(prompt, call)
        directory = os.path.dirname(call.path)
        variables = {**call.variables} | ({"CLAUDE_SKILL_DIR": directory} if self._is_skill else {})
        # Variables come last, so one that is typed as an argument is filled in too.
        text = javascript.substitute(_VARIABLE, lambda m: variables.get(m[1], m[0]), text)
        if call.has_byte_order_mark and prompt.body.text == prompt.text:
            text = f"\ufeff{text}"  # It goes only with a header.
        if not self._is_skill:
            return text if javascript.trim(text) else ""
        return text if call.is_bare else f"Base directory for this skill: {directory}\n\n{text}"

    def variables(self, body: str) -> Iterable[Variable]:
        known = body_checks.known_variables(self.context)
        for match in _VARIABLE.finditer(body):
            is_setting = self.context.is_in_plugin and match[1].startswith("user_config")
            if match[1] in known or match[0] in LIVE_VARIABLES or is_setting:
                yield Variable(Span(*match.span()), match[0], _FOLDERS.get(match[1]))

    def caveats(self, prompt: Prompt, expansion: str) -> Iterable[str]:
        yield from super().caveats(prompt, expansion)
        yield from (f"{AGENT} fills in `{name}`." for name in LIVE_VARIABLES if name in expansion)
        if self.context.is_in_plugin and "${CLAUDE_PLUGIN_DATA}" in expansion:
            yield f"{AGENT} fills in `${{CLAUDE_PLUGIN_DATA}}` once the plugin is installed."
        if any("$" in span.of(prompt.body.text) for span in exempt_programs(prompt.body.text)):
            yield f"{AGENT}'s rule for leaving awk's fields alone is known only from samples."


def _is_for_model_only(text: str) -> bool:
    return "user-invocable" in text and COMMAND.read(text).refusal is not None


claude_dialect = lru_cache(maxsize=1024)(_ClaudeDialect)
COMMAND = claude_dialect(Context(is_skill=False))


def name_and_waits(prompt: Prompt) -> tuple[str, bool]:
    return header_text(prompt, "name"), waits_for_paths(prompt)
