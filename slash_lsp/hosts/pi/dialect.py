"""How pi reads and expands templates and skills."""

import os
from collections.abc import Mapping

from slash_lsp.base.problems import Fault, Problem
from slash_lsp.base.text import first_line
from slash_lsp.formats import javascript
from slash_lsp.hosts.pi import AGENT, SKILL_PREFIX, checks
from slash_lsp.hosts.pi.arguments import PiArguments, fill
from slash_lsp.hosts.pi.header import read_prompt
from slash_lsp.hosts.pi.vocabulary import SKILL_VOCABULARY, TEMPLATE_VOCABULARY
from slash_lsp.prompts.dialect import Caller, Dialect
from slash_lsp.prompts.prompt import Call, Prompt, opening_line


class _Markdown(Dialect):
    agent = AGENT
    garbles_utf16 = True

    def name_and_fault(self, prompt: Prompt) -> tuple[str, str | None]:
        """Return the name that the file declares, and why pi skips the file, if it does."""
        # A limit is slash-lsp's own, so pi still loads that file.
        fault = prompt.refusal if prompt.refusal and prompt.refusal.code != "limit" else None
        name = prompt.untrimmed("name") if self.honours_name else None
        return name or "", fault.message if fault else None


class _Template(_Markdown):
    arguments = PiArguments()
    vocabulary = TEMPLATE_VOCABULARY
    checks = (checks.hint_is_not_text, checks.hint_without_placeholder, checks.inline_shell)

    def read(self, text: str) -> Prompt:
        return read_prompt(text, f"{AGENT} skips this template.")

    def expand(self, prompt: Prompt, call: Call) -> str:
        return fill(prompt.body.text, call.invocation.arguments)

    def description(self, prompt: Prompt) -> str:
        return prompt.untrimmed("description") or opening_line(prompt.body.text, trimmed=False)


class _Skill(_Markdown):
    honours_name = True
    manual_keys = ("disable-model-invocation",)
    vocabulary = SKILL_VOCABULARY
    checks = (checks.placeholder_in_skill, checks.inline_shell)

    def read(self, text: str) -> Prompt:
        prompt = read_prompt(text, f"{AGENT} skips this skill.")
        if prompt.refusal or prompt.string("description"):
            return prompt
        message = f"{AGENT} skips a skill whose header has no `description`. Add one."
        if not isinstance(prompt.value("description"), str) and prompt.field("description"):
            # The rule for values of the wrong type reports this, with a fix.
            message = f"{AGENT} skips a skill whose `description` is not text. Write it in quotes."
            return prompt._replace(refusal=Fault("frontmatter-value", message))
        missing = Problem("frontmatter-value", first_line(text), message, "error")
        # A misplaced header is the cause to name, but it costs the whole skill.
        problems = tuple(item._replace(severity="error") for item in prompt.problems) or (missing,)
        return prompt._replace(problems=problems, refusal=missing.as_fault())

    def expand(self, prompt: Prompt, call: Call) -> str:
        text = javascript.trim(prompt.body.text)
        if not call.is_bare:
            name = call.invocation.name.removeprefix(SKILL_PREFIX)
            text = (
                f'<skill name="{name}" location="{call.path}">\n'
                f"References are relative to {os.path.dirname(call.path)}.\n\n{text}\n</skill>"
            )
        typed = javascript.trim(call.invocation.arguments)
        return f"{text}\n\n{typed}" if typed else text

    def description(self, prompt: Prompt) -> str:
        return prompt.untrimmed("description") or ""


class _UnreadableSkill(_Skill):
    """A skill where the model has no tool to read its file with."""

    def bars(self, prompt: Prompt) -> Mapping[Caller, str]:
        cause = "`defaultTools` in settings.json has neither `read` nor `bash`"
        return {"model": f"{cause}, so {AGENT} tells the model of no skill."}


TEMPLATE = _Template()
SKILL = _Skill()
UNREADABLE_SKILL = _UnreadableSkill()
