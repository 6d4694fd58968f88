"""The parts of tidying a rendered prompt: tables, closing tags and blank lines at the end."""

import re

from slash_lsp.formats.javascript import WHITESPACE, trim

_SEPARATOR_ROW = re.compile(rf"\|[-:|{WHITESPACE}]+\|")
_TABLE_ROW = re.compile("\\|[^\r\u2028\u2029]*\\|")
CLOSING_TAG = re.compile(r"</[a-z_-]+>")


def compact_row(row: str) -> str:
    cells = [trim(cell) for cell in row.split("|")]
    if _SEPARATOR_ROW.fullmatch(row):
        rules = (":" * (cell[0] == ":") + "---" + ":" * (cell[-1] == ":") for cell in cells if cell)
        return f"|{'|'.join(rules)}|"
    return "|".join(cells) if _TABLE_ROW.fullmatch(row) else row


def drop_trailing_blanks(lines: list[str]) -> None:
    while lines and not lines[-1]:
        lines.pop()
