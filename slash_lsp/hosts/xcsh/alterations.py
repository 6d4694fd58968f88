"""How xcsh's passes over a body change the arguments that are typed."""

import re
from collections.abc import Iterator

from slash_lsp.base.problems import Fix, Problem, quoted
from slash_lsp.base.text import Span, insertion
from slash_lsp.hosts.shared.alterations import replacement_patterns
from slash_lsp.hosts.shared.omp_family.body_checks import SPLITTER
from slash_lsp.hosts.shared.omp_family.placeholders import TemplateArguments
from slash_lsp.hosts.xcsh.edition import AGENT
from slash_lsp.prompts.invocations import Word


class XcshArguments(TemplateArguments):
    def substitution_effects(self, body: str, typed: str) -> Iterator[Problem]:
        if re.search(r"\$ARGUMENTS|\$@(?!\[[0-9])", body):
            yield from replacement_patterns(typed, AGENT, r"\$[$&`]")

    def read_again(self, typed: str, word: Word) -> Iterator[Problem]:
        for match in re.finditer(r"(?<!\\)\{\{++(?!!\}\})|\$@", word.span.of(typed)):
            span = Span(*match.span()).shifted(word.span.start)
            if match[0] == "$@":
                message = (
                    f"xcsh may replace this {quoted(match[0])} with all the arguments. "
                    f"Write `${SPLITTER}@`."
                )
                fix = Fix("Keep `$@` as text", (insertion(span.start + 1, SPLITTER),))
            else:
                message = (
                    "xcsh renders the arguments as Handlebars, so this vanishes or fails. "
                    "Write `\\{{`."
                )
                fix = Fix("Escape `{{`", (insertion(span.start, "\\"),))
            yield Problem("argument-altered", span, message, fixes=(fix,))
