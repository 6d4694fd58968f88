"""Recognising a template for new commands by the placeholders in its header."""

import os
import re

_HEADER = r"---[ \t]*+\r?\n((?:(?!---).*+\n){0,50}+)"
_VALUE = r"(?m)^(?!argument|tags|tools|allowed)[\w-]+:[ \t]+[\"']?(?:%s)[\"']?[ \t]*\r?$"
_PLAIN_PLACEHOLDER = r"\{\{ ?[\w.-]+ ?\}\}|<[A-Z_]{3,}>|\[[A-Z_]{5,}\]"
_ANY_PLACEHOLDER = (
    r"\{.*\}|<.*>|\[[^,]*\].*|.*\{\{\w+\}\}.*|(?:skill|command|agent)-(?:name|template)"
)


def is_scaffold(text: str, path: str) -> bool:
    """Whether a header's value is a placeholder. In a file called a template, any brackets do."""
    if not (header := re.match(_HEADER, text[:10_000])):
        return False
    name = "/".join(path.rsplit(os.sep, 2)[-2:]).lower()
    is_so_called = "template" in name or "scaffold" in name or "skeleton" in name
    placeholder = _ANY_PLACEHOLDER if is_so_called else _PLAIN_PLACEHOLDER
    return bool(re.search(_VALUE % placeholder, header[1]))
