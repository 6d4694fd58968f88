"""TOML, with its errors as spans."""

import re
from typing import Any

from slash_lsp.syntax.lines import Lines
from slash_lsp.syntax.problems import Refusal
from slash_lsp.syntax.text import Span


def parse_toml(text: str) -> dict[str, Any]:
    """Raises Refusal, with the code `frontmatter-syntax` or `limit`."""
    import tomllib

    try:
        return tomllib.loads(text)
    except RecursionError:
        raise Refusal("limit", "it nests too deeply") from None
    except ValueError as error:
        cause, _, place = str(error).partition(" (at ")
        lines = Lines(text, "utf-32")
        numbers = [int(number) - 1 for number in re.findall(r"\d+", place)]
        at = lines.offset(*numbers) if numbers else len(text)
        at = max(0, min(at, len(text.rstrip()) - 1))
        span = Span(at, max(at, lines.span(lines.number(at)).end))
        raise Refusal("frontmatter-syntax", cause, span) from None
