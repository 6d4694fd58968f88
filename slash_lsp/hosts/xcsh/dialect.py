"""xcsh's Markdown commands and prompt templates."""

from functools import cache

from slash_lsp.hosts.shared.omp_family.dialect import MarkdownDialect
from slash_lsp.hosts.xcsh import header
from slash_lsp.hosts.xcsh.alterations import XcshArguments
from slash_lsp.hosts.xcsh.edition import AGENT
from slash_lsp.hosts.xcsh.template import ENGINE
from slash_lsp.prompts.prompt import Prompt


class CommandDialect(MarkdownDialect):
    agent = AGENT
    engine = ENGINE
    arguments = XcshArguments(ENGINE)

    def __init__(
        self,
        *,
        yaml_is_fatal: bool = False,
        trims_fallback: bool = True,
        cleans_request: bool = False,
        honours_name: bool = False,
        cuts_twice: bool = False,
        source: str = "",
    ) -> None:
        super().__init__(honours_name=honours_name, cuts_twice=cuts_twice, source=source)
        self.yaml_is_fatal = yaml_is_fatal
        self.trims_fallback = trims_fallback
        self.cleans_request = cleans_request

    def read_once(self, text: str) -> Prompt:
        return header.read(text, yaml_is_fatal=self.yaml_is_fatal)

    def tidy(self, text: str) -> str:
        from slash_lsp.hosts.xcsh.formatter import format_prompt

        return format_prompt(text)


command_dialect = cache(CommandDialect)
