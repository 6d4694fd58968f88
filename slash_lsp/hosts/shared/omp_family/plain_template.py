"""The usual templates, which only test and insert arguments. They cannot fail or lose text.

Recognising them spares parsing and two trial runs.
"""

import re
from functools import lru_cache
from itertools import islice

from slash_lsp.base.text import Excerpt
from slash_lsp.prompts.placeholders import Placeholder

_ALL = "args|arguments|ARGUMENTS"
_TAG = (
    rf"\{{\{{(?<!\\\{{\{{)(?:#(?P<opens>if|unless) (?P<tested>\(arg [1-9]\)|{_ALL})"
    rf"|/(?P<closes>if|unless)|else|(?P<inserted>arg [1-9]|{_ALL}))\}}\}}"
)
# Fewer cannot reach a limit.
_MOST_TAGS = 40


@lru_cache(maxsize=1)
def plain_placeholders(body: Excerpt) -> tuple[Placeholder, ...] | None:
    """Return the places where a plain template takes arguments; None for any other template."""
    text = body.text
    start, end = max(0, text.find("{")), text.rfind("}") + 1
    tags = list(islice(re.compile(_TAG).finditer(text, start, end), _MOST_TAGS))
    # Once a `$1` beside it is gone, another brace or a backslash might join a tag.
    if not text.count("{") == text.count("}") == 2 * len(tags) or "\0" in text or "\\$" in text:
        return None
    found = []
    blocks: list[str] = []
    for tag in tags:
        if tag["opens"]:
            blocks.append(tag["opens"])
        if part := "tested" if tag["opens"] else "inserted" if tag["inserted"] else None:
            found.append(_placeholder(body, tag, part, is_optional=bool(blocks)))
        elif not blocks:
            return None
        elif tag["closes"]:
            if blocks.pop().removesuffix(" else") != tag["closes"]:
                return None
        elif blocks[-1].endswith(" else"):
            return None
        else:
            blocks[-1] += " else"
    return None if blocks else tuple(found)


def _placeholder(body: Excerpt, tag: re.Match[str], part: str, *, is_optional: bool) -> Placeholder:
    number = tag[part].strip("()")[-1]
    if not number.isdigit():
        return Placeholder(body.locate(*tag.span(part)), is_optional=True)
    span = body.locate(*tag.span(part if part == "tested" else 0))
    return Placeholder(span, int(number) - 1, int(number), None, is_optional, is_positional=True)
