"""The tidying that omp applies to every rendered prompt."""

from slash_lsp.formats.javascript import WHITESPACE
from slash_lsp.hosts.shared.omp_family.tidying import CLOSING_TAG, compact_row, drop_trailing_blanks


def format_prompt(text: str) -> str:
    kept: list[str] = []
    in_code = False
    blanks = 0
    for raw in text.split("\n"):
        line = raw.rstrip(WHITESPACE)
        if not line and not in_code:
            blanks += 1
            continue
        content = line.lstrip(" \t")
        if not content[:1].isascii():
            content = content.lstrip(WHITESPACE)
        # A run of blank lines goes altogether, and only a single one stays.
        if blanks == 1 and kept and not CLOSING_TAG.fullmatch(content):
            kept.append("")
        blanks = 0
        if content.startswith(("```", "~~~")):
            in_code = not in_code
        elif not in_code and content[0] == "|":
            line = line[: -len(content)] + compact_row(content)
        kept.append(line)
    drop_trailing_blanks(kept)
    return "\n".join(kept)
