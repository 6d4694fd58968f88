"""How Codex reads and attaches a skill."""

import json
import re
from collections.abc import Iterable

from slash_lsp.base.text import Excerpt
from slash_lsp.formats import javascript
from slash_lsp.formats.frontmatter import LINE_FENCE, Fence
from slash_lsp.hosts.codex import AGENT
from slash_lsp.hosts.shared.skills import WholeSkill
from slash_lsp.prompts.dialect import Dialect
from slash_lsp.prompts.prompt import Call, Prompt


class _Skill(WholeSkill):
    agent = AGENT
    required = ("description",)
    longest_name = 64
    fence = Fence(
        r"[^\S\n]*+---[^\S\n]*+\n", r"\r?\n[^\S\n]*+---[^\S\n]*?(?=\r?\n|\Z)", uses_libyaml=True
    )

    def expand(self, prompt: Prompt, call: Call) -> str:
        return prompt.body.text if call.is_bare else prompt.text

    def description(self, prompt: Prompt) -> str:
        return " ".join(super().description(prompt).split())

    def caveats(self, prompt: Prompt, expansion: str) -> Iterable[str]:
        return [f"{AGENT} sends your message as typed, and then this inside `<skill>` tags."]


SKILL = _Skill()


class _ConvertedCommand(Dialect):
    """A plugin's Claude Code command, which Codex turns into a skill when it installs it."""

    agent = AGENT

    def read(self, text: str) -> Prompt:
        source, body = LINE_FENCE.separate(Excerpt(text))
        header = LINE_FENCE.read(source) if source else None
        return Prompt(text, header, body.stripped(javascript.WHITESPACE))

    def expand(self, prompt: Prompt, call: Call) -> str:
        name = call.invocation.name.rpartition(":")[2]
        description = json.dumps(prompt.string("description"), ensure_ascii=False)
        return (
            f'---\nname: "{name}"\ndescription: {description}\n---\n\n# {name}\n\n'
            "Use this skill when the user asks to run the migrated source command "
            f"`{name.removeprefix(CONVERTED_PREFIX)}`.\n\n"
            f"## Command Template\n\n{prompt.body.text}\n"
        )

    def converts(self, text: str) -> bool:
        """Whether Codex converts a command. It skips those that need anything filled in."""
        prompt = self.read(text)
        body = prompt.body.text
        is_plain = not re.search(r"\$(?:ARGUMENTS|\d)|!`|\{\{|(?<!\S)@\S", body)
        return (
            bool(prompt.string("description"))
            and is_plain
            and len(body.encode("utf-8", "replace")) <= _LARGEST_CONVERTED
        )


CONVERTED_PREFIX = "source-command-"
# Recorded: 3,800 bytes pass, and 3,900 do not.
_LARGEST_CONVERTED = 3850
CONVERTED = _ConvertedCommand()
