"""The tidying that follows rendering: blank lines, line ends and tables."""

import re
from collections.abc import Callable

from slash_lsp.formats.javascript import WHITESPACE, trim

_SEPARATOR_ROW = re.compile(rf"\|[-:|{WHITESPACE}]+\|")
_TABLE_ROW = re.compile("\\|[^\r\u2028\u2029]*\\|")
_CLOSING_TAG = re.compile(r"</[a-z_-]+>")


def tidy(
    text: str, unindent: Callable[[str], str], keeps_gap: Callable[[str, int, str], bool]
) -> str:
    """Return a prompt as the host tidies it outside code fences.

    A run of blank lines becomes one or none: `keeps_gap` gets the line before it, its length,
    and the line after it.
    """
    kept: list[str] = []
    in_code, blanks = False, 0
    for line in (raw.rstrip(WHITESPACE) for raw in text.split("\n")):
        if not line and not in_code:
            blanks += 1
            continue
        content = unindent(line)
        may_have_gap = blanks and kept and not _CLOSING_TAG.fullmatch(content)
        if may_have_gap and keeps_gap(kept[-1], blanks, content):
            kept.append("")
        blanks = 0
        if content.startswith(("```", "~~~")):
            in_code = not in_code
        elif not in_code and content[0] == "|":
            line = line[: -len(content)] + _compact_row(content)
        kept.append(line)
    return "\n".join(kept).rstrip("\n")


def _compact_row(row: str) -> str:
    cells = [trim(cell) for cell in row.split("|")]
    if _SEPARATOR_ROW.fullmatch(row):
        rules = (":" * (cell[0] == ":") + "---" + ":" * (cell[-1] == ":") for cell in cells if cell)
        return f"|{'|'.join(rules)}|"
    return "|".join(cells) if _TABLE_ROW.fullmatch(row) else row
