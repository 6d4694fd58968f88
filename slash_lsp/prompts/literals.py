"""Telling a `$1` that is a price or another language's from one that is meant as an argument.

Each rule needs positive evidence: `git checkout $1` in a code fence is ordinary.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from slash_lsp.formats.markdown import CodeRegion, CodeRegions
from slash_lsp.prompts.hints import parse_hint
from slash_lsp.prompts.placeholders import Placeholder

_LOOK_BACK = 600
_LONGEST_LOOP = 3000
OPENING_CHARACTERS = 1500
_FEW = 4
_NUMBERED = re.compile(r"\$(?:[0-9]+|@)")
_SHELLS = ("sh", "bash", "zsh", "shell")
_AFTER_A_PRICE = (
    r"\.[0-9]{2}\b|,[0-9]{3}\b|(?:\.[0-9])?[kKMB]\b"
    r"|\s?(?:/|per |an? )(?:mo|month|year|yr|hour|hr|day|week|user|seat)\b|/1?[kKM]\b"
    r"|(?:/\$[0-9]+)? per [a-z]"
    r"| (?:USD|dollars?|million|billion)\b|\s?[-\u2013]\s?\$[0-9]{2}|[-\u2013][0-9]"
    r"| ?[x\u00d7] ?[0-9]"
)
_SUM = r"\$(?:[0-9]{2}|[0-9][.,][0-9])"
_REST_OF_A_FORMULA = r"(?:\^|[ \d.]*+[-+=/]?+ ?\\[a-z])[^$\n`]{1,80}(?<=[\w})])\$(?![\w{(])"
_NEARBY = 200
_SIGN = r"(?<![^\s(|*>])[-+~\u2212\u2248]\Z"
_IN_TAG = r"<(?:b|strong|em|span|div|td)\b[^<>]*>\Z"
_BEFORE_A_PRICE = (
    r"(?i)\b(?:costs?|prices?d?|pays?|paid|charges?|spends?|fee|worth|budget)\b[\w :]{0,12}\Z"
)
_BEFORE_A_SUM = r"(?i)\b(?:costs?|at most|(?:less|more) than|up to|free)[: (]{1,3}\Z"
_PASSED_AS = r"(?<!such) as `\Z"
_PLAIN_WORDS = r"[\s\d.#*-]*+[^\W\d][^\d$|=(]*"
_AFTER_AN_OBJECT = (
    r"[`\"'*]*+(?:\s*+\Z|[.,:;](?!\d)| (?:and|as|for|from|in|into|on|to|using|with) )"
)
_IN_AWK = (
    r"""\b[gmn]?awk\b(?:-F ?'[^'\n]{0,20}'|-v ?\w+=(?:"[^"\n]*+"|'[^'\n]*+')"""
    r"""|[^'"\n|;]|'[^'\n]{0,3}'|"[^"\n]{0,3}")*+"""
    r"""(?:'[^']*|"[^"\n]*\{[^"\n]*)\Z"""
)
_IN_REPLACEMENT = (
    r"(?:\bs([/#|])[^\n]*\([^\n]*\)[^\n]*\1|\.replace(?:All)?\(/|\breplacement:)[^\n]*\Z"
)
_SQL_STATEMENT = r"\b(?:SELECT|INSERT INTO|UPDATE|DELETE FROM|WHERE|VALUES)\b[^;`]*\Z"
_SQL_WORDS = ("LIKE", "LIMIT", "OFFSET", "BETWEEN", "AND")
_LOCAL_VARIABLE = r"\n[ \t]++local \w++=[^\n]*+\Z"
_OWN_USAGE = r"\n# Usage: \S+\.sh "
_USAGE = r"(?m)^/[\w:-]++ <\w[\w -]*+>"
_THEN_SHIFT = r"[^\n;]*+[\n;]\s*+shift\b"
_IN_FUNCTION = r"(?:\w\s*\(\)|\bfunction\s+[\w-]+)\s*\{(?:\$\{[^{}]*\}|[^}])*\Z"
_IN_FIND = r"-exec (?:ba|z)?sh -c '[^']*\Z"
_IN_SCRIPT = rf"{_IN_FUNCTION}|\b(?:ba|z)?sh -c '[^']*\Z|\blocal \w+=\"?\Z"


def literal_dollars(
    text: str, placeholders: Sequence[Placeholder], hint: str | None
) -> Iterator[tuple[Placeholder, str]]:
    """Yield each placeholder that is probably not meant as one, with what it looks like."""
    dollars = [item for item in placeholders if _NUMBERED.fullmatch(text, *item.span)]
    if not dollars:
        return
    code = CodeRegions(text)
    declared = len(parse_hint(hint).parameters)
    positional = [item for item in placeholders if item.is_positional]
    positions = {item.start for item in positional}
    in_prose = {item.start for item in positional if not code.at(item.span.start)}
    takes_everything = any(not item.is_positional and item not in dollars for item in placeholders)
    for item in dollars:
        start, end = item.span
        region = code.at(start)
        before = text[max(start - _LOOK_BACK, region.span.start if region else 0) : start]
        is_declared = item.is_positional and item.start < declared
        # A declared argument that is used nowhere else must be meant here.
        is_needed = is_declared and item.start not in in_prose and not takes_everything
        is_needed = is_needed and not _is_past_the_hint(text, region, before, start, hint or "")
        is_in_page = bool(region and region.language == "html") and item.start not in in_prose
        is_stray = not is_declared or is_in_page
        is_own_shell_word = (
            not is_declared and item.start not in in_prose
            if item.is_positional
            else before.endswith('"')
        )
        if "awk" in before and re.search(_IN_AWK, before):
            yield item, "an awk field"
        elif region and region.language in _SHELLS and _shifts(text, region, start):
            yield item, "a shell parameter"
        elif not (region or is_declared) and re.match(
            _REST_OF_A_FORMULA, text[end : end + _NEARBY]
        ):
            yield item, "a formula"
        elif not is_needed and (language := _other_language(text, region, before, item)):
            yield item, language
        elif item.is_positional and (
            _is_price(before, text[end : end + 20], item, positions, is_declared=is_declared)
            or (is_stray and _is_figure(text, item, region, positions))
        ):
            yield item, "a price"
        elif takes_everything and region and region.language in _SHELLS and is_own_shell_word:
            yield item, "a shell parameter"


def _is_past_the_hint(
    text: str, region: CodeRegion | None, before: str, start: int, hint: str
) -> bool:
    """Whether code has parameters of its own here, although the hint declares that number."""
    if re.search(_LOCAL_VARIABLE, before):
        return True
    if not region or start <= OPENING_CHARACTERS:
        return False
    # A hint in free words declares too little to claim a late script's parameters.
    is_unclaimed = not re.search(r"[<\[]", hint) or re.search(_OWN_USAGE, before)
    is_inner = re.search(f"{_IN_FUNCTION}|{_IN_FIND}", before)
    return bool(is_inner or (is_unclaimed and _is_script(text, region)))


def doubtful_positions(
    text: str, placeholders: Sequence[Placeholder], hint: str | None, *, is_skill: bool
) -> Iterator[tuple[Placeholder, str]]:
    """Find the positions that are not plainly meant, among some that start at the wrong number.

    One of the two is a fault either way, and renumbering code would break it.
    """
    code, declared = CodeRegions(text), len(parse_hint(hint).parameters)
    dollars = [p for p in placeholders if p.is_positional and _NUMBERED.fullmatch(text, *p.span)]
    in_prose = [item for item in dollars if _is_prose(code.at(item.span.start))]
    takes_everything = any(not item.is_positional for item in placeholders)
    if takes_everything:
        in_prose = [item for item in in_prose if not _is_topic(text, item)]
    numbers = {item.start for item in in_prose}
    # Without a hint, authors bring their arguments in early, and have only a few.
    is_early = in_prose and in_prose[0].span.start < OPENING_CHARACTERS and len(numbers) <= _FEW
    is_early = is_early and min(numbers) < 2
    is_early = is_early and not (len(dollars) == 1 and _is_among_sums(text, dollars[0]))
    # Most skills take no arguments, so one that declares none must show that it does.
    if is_skill and not takes_everything and not any(item.name for item in placeholders):
        is_early = is_early and any(_reads_as_argument(text, item) for item in in_prose)
    # A line such as `/guard <folder>` declares as much as a hint does.
    is_shown = dollars and dollars[0].span.start < OPENING_CHARACTERS and re.search(_USAGE, text)
    is_meant = (in_prose or not takes_everything) if declared or is_shown else is_early
    for item in dollars:
        region = code.at(item.span.start)
        if not region or _is_prose(region):
            if not is_meant:
                yield item, "plain text"
        elif not is_meant or (region.language not in ("", *_SHELLS) and item.start not in numbers):
            yield item, "a shell parameter" if region.language in _SHELLS else "part of the code"


def stray_positions(
    text: str, placeholders: Sequence[Placeholder]
) -> Iterator[tuple[Placeholder, str]]:
    """Find the high numbers that follow a gap, such as a `$5` with only a `$0` below it."""
    if any(item.name or not item.is_positional for item in placeholders):
        return
    numbers = {item.start for item in placeholders}
    gap = min(set(range(len(numbers) + 1)) - numbers)
    for item in placeholders:
        if item.start > max(gap, 2) and _NUMBERED.fullmatch(text, *item.span):
            yield item, "plain text"


def _reads_as_argument(text: str, item: Placeholder) -> bool:
    """Whether the first number is called an argument, or is the object of plain words."""
    start, end = item.span
    before = text[max(0, start - _NEARBY) : start].rpartition("\n")[2]
    after = text[end : end + _NEARBY].partition("\n")[0]
    is_object = re.fullmatch(_PLAIN_WORDS, before) and re.match(_AFTER_AN_OBJECT, after)
    is_named = re.search(r"(?i)\bargument", before + after) or re.search(_PASSED_AS, before)
    return item.start < 2 and bool(is_object or is_named)


def _is_among_sums(text: str, item: Placeholder) -> bool:
    """Whether it stands in parentheses, in a text that has several sums of money."""
    before = text[max(0, item.span.start - 20) : item.span.start]
    return bool(re.search(r"\([\w ]*\Z", before)) and len(re.findall(_SUM, text)) > 1


def _is_topic(text: str, item: Placeholder) -> bool:
    """Whether a heading quotes it or a line lists it, as in a text that teaches the syntax."""
    start, end = item.span
    line = text[max(0, start - _NEARBY) : start].rpartition("\n")[2]
    whole = line + text[start : end + _NEARBY].partition("\n")[0]
    is_listed = re.search(r"\$1`?, `?\$2", whole) and re.search(r"[Pp]ositional|\$ARG", whole)
    is_quoted = line.startswith("#") and line.endswith("`") and text.startswith("`", end)
    return bool(is_listed) or is_quoted


def _is_prose(region: CodeRegion | None) -> bool:
    return not region or region.language in (None, "text", "txt", "plaintext")


def _other_language(
    text: str, region: CodeRegion | None, before: str, item: Placeholder
) -> str | None:
    line = before.rpartition("\n")[2]
    if ("(" in line or "replacement:" in line) and re.search(_IN_REPLACEMENT, line):
        return "a regular expression's group"
    if region and (_is_script(text, region) or re.search(_IN_SCRIPT, before)):
        return "a shell parameter"
    if not item.is_positional or not _wants_sql_operand(before[-30:]):
        return None
    is_sql = (region and region.language == "sql") or re.search(
        _SQL_STATEMENT, before if region else line
    )
    return "an SQL parameter" if is_sql else None


def _shifts(text: str, region: CodeRegion, start: int) -> bool:
    """Whether a number is shifted away at once, or stands in a loop over a script's arguments."""
    if re.match(_THEN_SHIFT, text[start : start + _NEARBY]):
        return True
    loop = text.rfind("$# -gt 0", max(region.span.start, start - _LONGEST_LOOP), start)
    return loop >= 0 and not re.search(r"(?m)^\s*+done\b", text[loop:start])


def _is_script(text: str, region: CodeRegion | None) -> bool:
    opening = text[region.span.start : region.span.start + 20] if region else ""
    return opening.lstrip().startswith("#!")


def _wants_sql_operand(before: str) -> bool:
    tail = before.rstrip().upper()
    if tail.endswith(_SQL_WORDS):
        return re.split(r"\W", tail)[-1] in _SQL_WORDS
    return tail.endswith(("=", "<", ">", "(", ","))


def _is_price(
    before: str, after: str, item: Placeholder, positions: set[int], *, is_declared: bool
) -> bool:
    if before[-1:].isalnum():
        return False
    if re.match(_AFTER_A_PRICE, after):
        return not is_declared or bool(
            re.match(r"[.,][0-9]{2}| ?[x\u00d7] ?[0-9]+,[0-9]{3}", after)
        )
    is_isolated = item.start >= 3 and not positions & {item.start - 1, item.start - 2}
    is_large = item.start >= 9 and not positions >= set(range(min(item.start, 100)))
    # "Pay $1 to $2" is ordinary, so the first argument needs stronger words.
    is_first = item.start == 0 and item.stop != 0
    words = _BEFORE_A_SUM if is_first else f"{_BEFORE_A_PRICE}|{_BEFORE_A_SUM[4:]}"
    line = before[-40:].rpartition("\n")[2]
    return not is_declared and (is_isolated or is_large or bool(re.search(words, line)))


def _is_figure(
    text: str, item: Placeholder, region: CodeRegion | None, positions: set[int]
) -> bool:
    """Whether it is set out as a sum is: with a sign, or by itself among other sums."""
    start, end = item.span
    before, after = text[max(0, start - _NEARBY) : start], text[end : end + _NEARBY]
    is_among_sums = bool(re.search(_SUM, f"{before} {after}"))
    if after.startswith("</") and re.search(_IN_TAG, before):
        return is_among_sums or item.span.of(text) == "$0"
    # In code, `head -$1` is ordinary.
    if re.search(_SIGN, before[-2:]) and (is_among_sums or not region):
        return True
    is_cell = before.rstrip(" *").endswith("|") and after.lstrip(" *").startswith("|")
    is_stray = item.start >= 2 and item.start - 1 not in positions
    is_late = item.span.of(text) not in text[:OPENING_CHARACTERS]
    if is_late and item.start > 0 and not region and _is_about_money(text):
        return True
    return is_among_sums and not region and (is_cell or is_stray or is_late)


@lru_cache(maxsize=1)  # It is asked for each of a text's dollars in turn.
def _is_about_money(text: str) -> bool:
    return len(re.findall(_SUM, text)) > _FEW
