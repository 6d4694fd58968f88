"""The tidying that xcsh applies to every rendered prompt."""

import re

from slash_lsp.formats.javascript import WHITESPACE, trim
from slash_lsp.hosts.shared.omp_family.tidying import CLOSING_TAG, compact_row, drop_trailing_blanks

_SPACE = f"[{WHITESPACE}]"
_LIST_ITEM = re.compile(rf"(?:[-*]|[0-9]++\.){_SPACE}")
_OPENING_TAG = re.compile(rf"<[a-z_-]++(?:{_SPACE}[^>]*+)?>")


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
            line = line[: -len(content)] + compact_row(content)
        elif CLOSING_TAG.fullmatch(content):
            drop_trailing_blanks(kept)
        kept.append(line)
    drop_trailing_blanks(kept)
    return "\n".join(kept)


def _is_needless_blank(previous: str, following: str) -> bool:
    return not previous or bool(
        _LIST_ITEM.match(following)
        or CLOSING_TAG.fullmatch(following)
        or _OPENING_TAG.fullmatch(previous)
    )
