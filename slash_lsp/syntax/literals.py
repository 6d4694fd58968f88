"""Telling a `$1` that is a price or another language's from one that is meant as an argument.

Each rule needs positive evidence: `git checkout $1` in a code fence is ordinary.
"""

import re
from collections.abc import Iterator, Sequence

from slash_lsp.syntax.hints import parse_hint
from slash_lsp.syntax.markdown import CodeRegions
from slash_lsp.syntax.vocabulary import Placeholder

_LOOK_BACK = 600
_MOST_EXAMINED = 500
_NUMBERED = re.compile(r"\$(?:[0-9]+|@)")
_SHELLS = ("sh", "bash", "zsh", "shell")
_AFTER_A_PRICE = re.compile(
    r"\.[0-9]{2}\b|,[0-9]{3}\b|(?:\.[0-9])?[kKMB]\b"
    r"|\s?(?:/|per |an? )(?:mo|month|year|yr|hour|hr|day|week|user|seat)\b"
    r"| (?:USD|dollars?|million|billion)\b|\s?[-\u2013]\s?\$[0-9]{2}"
)
_BEFORE_A_PRICE = re.compile(
    r"(?i)\b(?:costs?|prices?d?|pays?|paid|charges?|spends?|fee|worth|budget)\b[\w :]{0,12}\Z"
)
_IN_AWK = re.compile(
    r"""\b[gmn]?awk\b(?:[^'"\n|;]|'[^'\n]{0,3}'|"[^"\n]{0,3}")*+(?:'[^']*|"[^"\n]*\{[^"\n]*)\Z"""
)
_IN_REPLACEMENT = re.compile(r"(?:\bs([/#|])[^\n]*\([^\n]*\)[^\n]*\1|\.replace(?:All)?\(/)[^\n]*\Z")
_SQL_STATEMENT = re.compile(r"\b(?:SELECT|INSERT INTO|UPDATE|DELETE FROM|WHERE|VALUES)\b[^;`]*\Z")
_SQL_OPERAND = re.compile(r"(?i)(?:[=<>(,]|\b(?:LIKE|LIMIT|OFFSET|BETWEEN|AND))\s*\Z")
_IN_SCRIPT = re.compile(
    r"(?:\w\s*\(\)|\bfunction\s+[\w-]+)\s*\{(?:\$\{[^{}]*\}|[^}])*\Z|\b(?:ba|z)?sh -c '[^']*\Z|"
    r"\blocal \w+=\"?\Z"
)


def literal_dollars(
    text: str, placeholders: Sequence[Placeholder], hint: str | None
) -> Iterator[tuple[Placeholder, str]]:
    """Each placeholder that is probably not meant as one, with what it looks like."""
    placeholders = placeholders[:_MOST_EXAMINED]
    dollars = [item for item in placeholders if _NUMBERED.fullmatch(text, *item.span)]
    if not dollars:
        return
    code = CodeRegions(text)
    declared = len(parse_hint(hint).parameters)
    in_prose = {
        item.start for item in placeholders if item.is_positional and not code.at(item.span.start)
    }
    positions = {item.start for item in placeholders if item.is_positional}
    takes_everything = any(not item.is_positional and item not in dollars for item in placeholders)
    for item in dollars:
        start, end = item.span
        region = code.at(start)
        before = text[max(start - _LOOK_BACK, region.span.start if region else 0) : start]
        is_declared = item.is_positional and item.start < declared
        # A declared argument that is used nowhere else must be meant here.
        is_needed = is_declared and item.start not in in_prose
        language = region.language if region else None
        is_script = bool(region and language is not None and "#!" in text[region.span.start :][:20])
        if "awk" in before and _IN_AWK.search(before):
            yield item, "an awk field"
        elif not is_needed and _IN_REPLACEMENT.search(before.rpartition("\n")[2]):
            yield item, "a regular expression's group"
        elif region and not is_needed and (is_script or _IN_SCRIPT.search(before)):
            yield item, "a shell parameter"
        elif not item.is_positional:
            if language in _SHELLS and takes_everything and before.endswith('"'):
                yield item, "a shell parameter"
        elif (
            language == "sql"
            or _SQL_STATEMENT.search(before if region else before.rpartition("\n")[2])
        ) and _SQL_OPERAND.search(before[-30:]):
            if not is_needed:
                yield item, "an SQL parameter"
        elif _is_price(before, text[end : end + 20], item, is_declared, positions):
            yield item, "a price"
        elif (
            language in _SHELLS
            and takes_everything
            and not is_declared
            and item.start not in in_prose
        ):
            yield item, "a shell parameter"


def _is_price(
    before: str, after: str, item: Placeholder, is_declared: bool, positions: set[int]
) -> bool:
    if before[-1:].isalnum():
        return False
    if _AFTER_A_PRICE.match(after):
        return not is_declared or bool(re.match(r"[.,][0-9]{2}", after))
    is_isolated = item.start >= 3 and not positions & {item.start - 1, item.start - 2}
    is_large = item.start >= 9 and not positions >= set(range(min(item.start, 100)))
    is_first = item.start == 0 and item.stop != 0
    return not is_declared and (
        is_isolated or is_large or (not is_first and bool(_BEFORE_A_PRICE.search(before[-40:])))
    )
