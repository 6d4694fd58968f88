"""omp's Markdown commands and prompt templates."""

import re
from collections.abc import Iterator
from functools import cache

from slash_lsp.base.problems import Problem
from slash_lsp.base.text import Span
from slash_lsp.formats.javascript import WHITESPACE
from slash_lsp.hosts.omp import header
from slash_lsp.hosts.omp.folders import AGENT
from slash_lsp.hosts.omp.routing import MENTION
from slash_lsp.hosts.omp.template import ENGINE
from slash_lsp.hosts.shared.omp_family.dialect import MarkdownDialect
from slash_lsp.hosts.shared.omp_family.placeholders import TemplateArguments
from slash_lsp.hosts.shared.omp_family.tidying import tidy
from slash_lsp.prompts.inclusions import Inclusions
from slash_lsp.prompts.invocations import Word
from slash_lsp.prompts.prompt import Prompt
from slash_lsp.prompts.vocabulary import ARGUMENT_HINT


def format_prompt(text: str) -> str:
    # A run of blank lines goes altogether, and only a single one stays.
    return tidy(text, _unindent, lambda before, blanks, after: blanks == 1)


def _unindent(line: str) -> str:
    content = line.lstrip(" \t")
    return content if content[:1].isascii() else content.lstrip(WHITESPACE)


class _Arguments(TemplateArguments):
    def read_again(self, typed: str, word: Word) -> Iterator[Problem]:
        effect = "omp renders the arguments as a template, so this vanishes or fails"
        message = f"{effect}. Put a space between the braces."
        for match in re.finditer(r"\{\{++(?!!\}\})", word.span.of(typed)):
            yield Problem("argument-altered", Span(*match.span()).shifted(word.span.start), message)


class CommandDialect(MarkdownDialect):
    agent = AGENT
    engine = ENGINE
    arguments = _Arguments(ENGINE)
    inclusions = Inclusions(MENTION)
    hint_keys = (ARGUMENT_HINT, ARGUMENT_HINT._replace(name="argumentHint"))
    read_once = staticmethod(header.read)
    tidy = staticmethod(format_prompt)

    def hint(self, prompt: Prompt) -> str | None:
        return super().hint(prompt) or " ".join(prompt.string("argumentHint").split()) or None


command_dialect = cache(CommandDialect)
