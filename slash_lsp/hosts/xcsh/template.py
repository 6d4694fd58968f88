"""How xcsh fills in a body: four passes for the `$` placeholders, then Handlebars."""

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

from slash_lsp.formats import javascript
from slash_lsp.hosts.shared.omp_family.arguments import POSITION, SLICE, slice_bounds
from slash_lsp.hosts.shared.omp_family.template import Engine
from slash_lsp.hosts.xcsh.edition import AGENT

if TYPE_CHECKING:
    from slash_lsp.hosts.shared.omp_family.handlebars.survey import Use


class _Handlebars(Engine):
    agent = AGENT
    escape = ("\\", "")
    refuses_nul = True

    def fill(self, body: str, words: list[str]) -> str:
        """Substitute the arguments in four passes, each of which sees the one before's output."""

        def position(match: re.Match[str]) -> str:
            number = javascript.whole_number(match[1])
            return words[number - 1] if 0 < number <= len(words) else ""

        def run(match: re.Match[str]) -> str:
            start, stop = slice_bounds(match[1], match[2])
            return " ".join(words[start:stop])

        if "$" not in body:
            return body
        text = javascript.substitute(re.compile(POSITION), position, body)
        text = javascript.substitute(re.compile(SLICE), run, text)
        for placeholder in ("$ARGUMENTS", "$@"):
            text = javascript.replace_all(text, placeholder, " ".join(words))
        return text

    def evaluate(self, text: str, context: dict[str, object]) -> str:
        from slash_lsp.hosts.shared.omp_family.handlebars import evaluator, parser

        return evaluator.render(parser.parse(text), context)

    def uses(self, text: str) -> "Iterable[Use]":
        from slash_lsp.hosts.shared.omp_family.handlebars import parser, survey

        return survey.survey(parser.parse(text))

    def is_internal(self, helper: str) -> bool:
        from slash_lsp.hosts.shared.omp_family.handlebars.helpers import NOT_MODELLED

        return helper in NOT_MODELLED


ENGINE = _Handlebars()
