"""How omp fills in a body: one pass for the `$` placeholders, then its own take on Handlebars."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from slash_lsp.formats import javascript
from slash_lsp.hosts.omp.folders import AGENT
from slash_lsp.hosts.shared.omp_family.arguments import DOLLAR_PLACEHOLDER, dollar_bounds
from slash_lsp.hosts.shared.omp_family.template import Engine

if TYPE_CHECKING:
    from slash_lsp.hosts.shared.omp_family.handlebars.survey import Use


class _OmpEngine(Engine):
    agent = AGENT
    # A backslash escapes nothing here, but a helper can return the braces.
    escape = ('{{default "', '"}}')
    missing_helpers = ("log",)

    def fill(self, body: str, words: list[str]) -> str:
        def taken(match: re.Match[str]) -> str:
            return " ".join(words[slice(*dollar_bounds(match))])

        return javascript.substitute(DOLLAR_PLACEHOLDER, taken, body) if "$" in body else body

    def evaluate(self, text: str, context: dict[str, object]) -> str:
        from slash_lsp.hosts.omp.template import evaluator, parser

        return evaluator.render(parser.parse(text), context)

    def uses(self, text: str) -> "Iterator[Use]":
        from slash_lsp.hosts.omp.template import parser, roles

        return roles.uses(parser.parse(text))

    def is_internal(self, helper: str) -> bool:
        from slash_lsp.hosts.omp.template.helpers import INTERNAL

        return helper in INTERNAL


ENGINE = _OmpEngine()
