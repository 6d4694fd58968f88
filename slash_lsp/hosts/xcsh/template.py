"""How xcsh fills in a body, and how that changes the arguments that are typed."""

import re
from collections.abc import Iterator

from slash_lsp.base.problems import Fix, Problem
from slash_lsp.base.text import Span, insertion
from slash_lsp.formats import javascript
from slash_lsp.hosts.shared.alterations import replacement_patterns
from slash_lsp.hosts.shared.omp_family.arguments import POSITION, SLICE, slice_bounds
from slash_lsp.hosts.shared.omp_family.body_checks import SPLITTER
from slash_lsp.hosts.shared.omp_family.handlebars.evaluator import render
from slash_lsp.hosts.shared.omp_family.handlebars.helpers import NOT_MODELLED
from slash_lsp.hosts.shared.omp_family.handlebars.parser import parse
from slash_lsp.hosts.shared.omp_family.handlebars.survey import survey
from slash_lsp.hosts.shared.omp_family.placeholders import TemplateArguments
from slash_lsp.hosts.shared.omp_family.template import Engine
from slash_lsp.hosts.xcsh.edition import AGENT
from slash_lsp.prompts.invocations import Word


def _fill(body: str, words: list[str]) -> str:
    """Substitute the arguments in four passes, each of which sees the one before's output."""

    def taken(first: str, count: str | None = "1") -> str:
        return " ".join(words[slice(*slice_bounds(first, count))])

    if "$" not in body:
        return body
    text = javascript.substitute(re.compile(POSITION), lambda match: taken(match[1]), body)
    text = javascript.substitute(re.compile(SLICE), lambda match: taken(match[1], match[2]), text)
    for placeholder in ("$ARGUMENTS", "$@"):
        text = javascript.replace_all(text, placeholder, " ".join(words))
    return text


ENGINE = Engine(AGENT, ("\\", ""), _fill, parse, render, survey, NOT_MODELLED, refuses_nul=True)


class XcshArguments(TemplateArguments):
    def substitution_effects(self, body: str, typed: str) -> Iterator[Problem]:
        if re.search(r"\$ARGUMENTS|\$@(?!\[[0-9])", body):
            yield from replacement_patterns(typed, AGENT, r"\$[$&`]")

    def read_again(self, typed: str, word: Word) -> Iterator[Problem]:
        for match in re.finditer(r"(?<!\\)\{\{++(?!!\}\})|\$@", word.span.of(typed)):
            span = Span(*match.span()).shifted(word.span.start)
            if match[0] == "$@":
                effect, kept = "may replace this `$@` with all the arguments", f"${SPLITTER}@"
                fix = Fix("Keep `$@` as text", (insertion(span.start + 1, SPLITTER),))
            else:
                effect = "renders the arguments as Handlebars, so this vanishes or fails"
                kept, fix = "\\{{", Fix("Escape `{{`", (insertion(span.start, "\\"),))
            message = f"xcsh {effect}. Write `{kept}`."
            yield Problem("argument-altered", span, message, fixes=(fix,))
