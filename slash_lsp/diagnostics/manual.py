"""The documentation of each code, which is installed with the package."""

import re
from functools import cache
from pathlib import Path

from slash_lsp.base.codes import Code


def help_uri(code: Code) -> str:
    page, _, section = code.anchor.partition("#")
    return f"{_page(page).as_uri()}#{section}"


def help_text(code: Code) -> str:
    """Return a code's section as Markdown, with its links as plain words."""
    text = _page(code.anchor.partition("#")[0]).read_text("utf-8")
    section = text.partition(f"\n### `{code.name}`\n")[2].partition("\n##")[0]
    return re.sub(r"\[([^][]+)\]\([^()]+\)", r"\1", section).strip()


@cache
def _page(name: str) -> Path:
    """Find a page in the package, or beside it in a checkout."""
    package = Path(__file__).resolve().parent.parent
    return package / name if (package / name).exists() else package.parent / name
