"""Markdown in which a user's text stays text: no links, images or HTML."""

import re

from slash_lsp.base.text import one_line, visible

# Editors turn addresses into links by themselves, except in code. A `$` may start a formula, and
# Neovim would show the backslash that escapes it.
_NEEDS_CODE = re.compile(r"://|www\.|\w@\w|\$", re.IGNORECASE)
_ACTIVE = re.compile(r"[\\`*\[\]<>&|~]|(?<![^\W_])_|_(?![^\W_])|^[#+=-]")


def plain(text: str, width: int = 500) -> str:
    words = enumerate(one_line(text, width).split(" "))
    return " ".join(code(w) if _NEEDS_CODE.search(w) else _escaped(w, index) for index, w in words)


def _escaped(word: str, index: int) -> str:
    """Escape a word's markup. Headings and lists can start only at the first word."""
    return _ACTIVE.sub(lambda m: m[0] if index and m[0] in "#+=-" else "\\" + m[0], word)


def message(text: str) -> str:
    """Convert a slash-lsp message, whose backticks mark code, to Markdown."""
    parts = one_line(text, 1000).split("`")
    if len(parts) % 2 == 0:
        return plain(text, 1000)
    return "".join(
        code(part) if index % 2 else re.sub(r"\S(?:.*\S)?", lambda words: plain(words[0]), part)
        for index, part in enumerate(parts)
    )


def code(text: str) -> str:
    line = one_line(text, 500) or " "
    ticks = "`" * (_longest_run(line) + 1)
    padding = " " if "`" in line else ""
    return f"{ticks}{padding}{line}{padding}{ticks}"


def fenced(text: str) -> str:
    fence = "`" * max(3, _longest_run(text) + 1)
    body = visible(text.replace("\r\n", "\n"))
    return f"{fence}text\n{body}\n{fence}"


def as_plain_text(markdown: str) -> str:
    """Undo this module's markup, for an editor that shows no Markdown."""
    marks = (
        r"(?s)(`{3,})text\n(?P<block>.*?)\n\1|(`+)( ?)(?P<code>.*?)\4\3(?!`)|\\(?P<escaped>.)|\*\*"
    )
    return re.sub(marks, lambda m: m["block"] or m["code"] or m["escaped"] or "", markdown)


def _longest_run(text: str) -> int:
    return max(map(len, re.findall("`+", text)), default=0)
