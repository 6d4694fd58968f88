"""xcsh's Markdown commands and prompt templates."""

import re
from functools import cache, partial

from slash_lsp.base.text import Excerpt
from slash_lsp.formats.frontmatter import Header, read_line_by_line
from slash_lsp.formats.javascript import WHITESPACE, trim
from slash_lsp.hosts.shared.omp_family.dialect import MarkdownDialect
from slash_lsp.hosts.shared.omp_family.header import read_prompt, read_yaml
from slash_lsp.hosts.shared.omp_family.tidying import tidy
from slash_lsp.hosts.xcsh.edition import AGENT, Edition
from slash_lsp.hosts.xcsh.template import ENGINE, XcshArguments
from slash_lsp.prompts.prompt import Prompt

_FATAL = "xcsh refuses to run this command."
_FALLBACK = "xcsh falls back to reading `key: value` lines as raw text, quotes and `#` included."
_LIST_ITEM = re.compile(rf"(?:[-*]|[0-9]++\.)[{WHITESPACE}]")
_OPENING_TAG = re.compile(rf"<[a-z_-]++(?:[{WHITESPACE}][^>]*+)?>")


def read(text: str, *, is_fatal: bool = False) -> Prompt:
    return read_prompt(text, _parse, _FATAL if is_fatal else _FALLBACK, is_fatal=is_fatal)


def _parse(source: Excerpt) -> Header:
    if (header := read_yaml(source)).error:
        return header._replace(written=read_line_by_line(source), traced=source)
    return header


def _keeps_gap(before: str, blanks: int, after: str) -> bool:
    return not (_OPENING_TAG.fullmatch(trim(before)) or (blanks == 1 and _LIST_ITEM.match(after)))


class CommandDialect(MarkdownDialect):
    agent = AGENT
    engine = ENGINE
    arguments = XcshArguments(ENGINE)
    tidy = staticmethod(partial(tidy, unindent=trim, keeps_gap=_keeps_gap))

    def __init__(
        self, edition: Edition, *, is_native: bool = False, renames: bool = False, source: str = ""
    ) -> None:
        cuts_twice = renames and edition.cuts_renamed_header_twice
        super().__init__(honours_name=renames, cuts_twice=cuts_twice, source=source)
        self.read_once = partial(read, is_fatal=is_native and edition.native_yaml_is_fatal)
        self.trims_fallback = edition.trims_fallback_description
        self.cleans_request = edition.cleans_request


command_dialect = cache(CommandDialect)
