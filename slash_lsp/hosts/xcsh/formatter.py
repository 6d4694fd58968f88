"""The tidying that xcsh applies to every rendered prompt."""

import re

from slash_lsp.formats.javascript import WHITESPACE, trim

_SPACE = f"[{WHITESPACE}]"
_SEPARATOR_ROW = re.compile(rf"\|[-:|{WHITESPACE}]+\|")
_TABLE_ROW = re.compile("\\|[^\r\u2028\u2029]*\\|")
_LIST_ITEM = re.compile(rf"(?:[-*]|[0-9]++\.){_SPACE}")
_OPENING_TAG = re.compile(rf"<[a-z_-]++(?:{_SPACE}[^>]*+)?>")
_CLOSING_TAG = re.compile(r"</[a-z_-]+>")


def format_prompt(text: str) -> str:
    lines = text.split("\n")
    kept: list[str] = []
    in_code = False
    for index, raw in enumerate(lines):
        line = raw.rstrip(WHITESPACE)
        content = line.lstrip(WHITESPACE)
        if content.startswith(("```", "~~~")):
            in_code = not in_code
        elif in_code:
            pass
        elif not content:
            following = trim(lines[index + 1]) if index + 1 < len(lines) else ""
            if _is_needless_blank(trim(kept[-1]) if kept else "", following):
                continue
        elif content[0] == "|":
            line = line[: -len(content)] + _compact_row(content)
        elif _CLOSING_TAG.fullmatch(content):
            _drop_trailing_blanks(kept)
        kept.append(line)
    _drop_trailing_blanks(kept)
    return "\n".join(kept)


def _is_needless_blank(previous: str, following: str) -> bool:
    return not previous or bool(
        _LIST_ITEM.match(following)
        or _CLOSING_TAG.fullmatch(following)
        or _OPENING_TAG.fullmatch(previous)
    )


def _compact_row(row: str) -> str:
    cells = [trim(cell) for cell in row.split("|")]
    if _SEPARATOR_ROW.fullmatch(row):
        rules = (":" * (cell[0] == ":") + "---" + ":" * (cell[-1] == ":") for cell in cells if cell)
        return f"|{'|'.join(rules)}|"
    return "|".join(cells) if _TABLE_ROW.fullmatch(row) else row


def _drop_trailing_blanks(lines: list[str]) -> None:
    while lines and not lines[-1]:
        lines.pop()
