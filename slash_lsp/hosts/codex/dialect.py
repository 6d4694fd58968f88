"""How Codex reads and attaches a skill."""

from collections.abc import Iterable

from slash_lsp.hosts.codex import AGENT
from slash_lsp.hosts.shared.skills import WholeSkill
from slash_lsp.prompts.prompt import Call, Prompt


class _Skill(WholeSkill):
    agent = AGENT
    required = ("description",)
    longest_name = 64

    def expand(self, prompt: Prompt, call: Call) -> str:
        return prompt.body.text if call.is_bare else prompt.text

    def caveats(self, prompt: Prompt, expansion: str) -> Iterable[str]:
        return [f"{AGENT} sends your message as typed, and then this inside `<skill>` tags."]


SKILL = _Skill()
