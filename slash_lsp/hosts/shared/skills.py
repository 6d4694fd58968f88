"""A `SKILL.md` in which nothing is substituted, and without whose header the host skips it."""

from slash_lsp.base.problems import Problem
from slash_lsp.base.text import Excerpt, first_line
from slash_lsp.formats.frontmatter import LINE_FENCE
from slash_lsp.formats.yaml_quoting import special_values
from slash_lsp.prompts.dialect import Dialect
from slash_lsp.prompts.header_checks import header_problems
from slash_lsp.prompts.prompt import Prompt
from slash_lsp.prompts.vocabulary import Key, Vocabulary


class WholeSkill(Dialect):
    honours_name = True
    required: tuple[str, ...]
    longest_name: int | None = None
    fence = LINE_FENCE
    vocabulary = Vocabulary(
        Key("name", "The skill's name."), Key("description", "When the model should use it.")
    )

    def read(self, text: str) -> Prompt:
        source, body = self.fence.separate(Excerpt(text))
        header = self.fence.read(source, repair=special_values) if source else None
        prompt = Prompt(text, header, body)
        problems = header_problems(text, header, f"{self.agent} skips this skill.", "error")
        problems = problems or self._value_problems(prompt)
        if not problems:
            return prompt
        return prompt._replace(
            problems=problems,
            refusal=problems[0].as_fault(),
        )

    def _value_problems(self, prompt: Prompt) -> tuple[Problem, ...]:
        for key in self.required:
            if prompt.value(key) in (None, ""):
                message = f"{self.agent} skips a skill whose header has no `{key}`. Add one."
                return (Problem("frontmatter-value", first_line(prompt.text), message, "error"),)
            if isinstance(prompt.value(key), list | dict) and (span := prompt.span_of(key)):
                message = f"{self.agent} skips a skill whose `{key}` is not text. Put it in quotes."
                return (Problem("frontmatter-value", span, message, "error"),)
        span = self.name_span(prompt)
        if span and self.longest_name and len(prompt.string("name")) > self.longest_name:
            message = (
                f"{self.agent} skips a skill whose name is over {self.longest_name} characters. "
                "Shorten it."
            )
            return (Problem("frontmatter-value", span, message, "error"),)
        return ()

    def name_and_fault(self, prompt: Prompt) -> tuple[str, str | None]:
        """Return the declared name, and why the skill is skipped, if it is."""
        return prompt.string("name"), prompt.refusal.message if prompt.refusal else None
