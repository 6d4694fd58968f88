"""omp's Markdown commands and prompt templates."""

import re
from collections.abc import Iterator
from functools import cache

from slash_lsp.base.problems import Problem
from slash_lsp.base.text import Span
from slash_lsp.hosts.omp import header
from slash_lsp.hosts.omp.folders import AGENT
from slash_lsp.hosts.omp.formatter import format_prompt
from slash_lsp.hosts.omp.template import ENGINE
from slash_lsp.hosts.shared.omp_family.dialect import MarkdownDialect
from slash_lsp.hosts.shared.omp_family.placeholders import TemplateArguments
from slash_lsp.prompts.inclusions import AT_PATH, Inclusions
from slash_lsp.prompts.invocations import Word
from slash_lsp.prompts.prompt import Prompt
from slash_lsp.prompts.vocabulary import ARGUMENT_HINT

_MENTION = AT_PATH._replace(
    pattern=r"""@(?<![^\s(\[{<"'`]@)["']?((?<=")[^"\n]++(?=")|(?<=')[^'\n]++(?=')|[^\s@`>}]*)"""
)


class _Arguments(TemplateArguments):
    def read_again(self, typed: str, word: Word) -> Iterator[Problem]:
        message = (
            "omp renders the arguments as a template, so this vanishes or fails. "
            "Put a space between the braces."
        )
        for match in re.finditer(r"\{\{++(?!!\}\})", word.span.of(typed)):
            yield Problem("argument-altered", Span(*match.span()).shifted(word.span.start), message)


class CommandDialect(MarkdownDialect):
    agent = AGENT
    engine = ENGINE
    arguments = _Arguments(ENGINE)
    inclusions = Inclusions(_MENTION)
    hint_keys = (ARGUMENT_HINT, ARGUMENT_HINT._replace(name="argumentHint"))

    def read_once(self, text: str) -> Prompt:
        return header.read(text)

    def tidy(self, text: str) -> str:
        return format_prompt(text)

    def hint(self, prompt: Prompt) -> str | None:
        return super().hint(prompt) or " ".join(prompt.string("argumentHint").split()) or None


command_dialect = cache(CommandDialect)
