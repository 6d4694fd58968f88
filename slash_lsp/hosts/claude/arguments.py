"""How Claude Code splits arguments, and finds the places for them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from slash_lsp.base.limits import excess
from slash_lsp.base.problems import Problem
from slash_lsp.base.text import Span
from slash_lsp.catalog.config_files import strings
from slash_lsp.formats.javascript import whole_number
from slash_lsp.hosts.claude import AGENT
from slash_lsp.hosts.shared.alterations import protect_word
from slash_lsp.prompts.invocations import Word
from slash_lsp.prompts.placeholders import ArgumentSyntax, Placeholder
from slash_lsp.prompts.prompt import Prompt

_GAP = r"(?:[ \t\r\n]|\\\n)*+"
_PIECE = (
    r"""(?a)'(?P<single>[^']*+)'|"(?P<double>(?:\\[\s\S]|[^"\\])*+)"|\\(?P<joined>)\n"""
    r"""|\\(?P<escaped>\W)|(?P<plain>[^ \t\r\n'"\\]+|[^ \t\r\n])"""
)
# The release's rule is known only from samples. This is the simplest that fits them all.
_EXEMPT_AWK = (
    r"""(?a)\b[gmn]?awk ++(?:-F *+(?:'[^'$\n]{0,99}'|"[^"$\n]{0,99}"|[^\s'"$]{1,99}+) ++)?"""
    r"'\{ *+print *+\$\d++(?: *+,? *+\$\d++)*+ *+\}'"
)
_MOST_NAMES = 50


class Slot(NamedTuple):
    """A `$` form in the body. With neither field set, it takes all the arguments."""

    span: Span
    position: int | None = None
    name: str | None = None
    is_escape: bool = False
    """It is a backslash and a dollar, of which the dollar stays."""


def split_words(arguments: str) -> Iterator[Word]:
    end, gaps = 0, re.compile(_GAP)
    while (gap := gaps.match(arguments, end)) and (start := gap.end()) < len(arguments):
        text, end = _read_word(arguments, start)
        yield Word(text, Span(start, end))


def _read_word(arguments: str, start: int) -> tuple[str, int]:
    """Return the word that starts at an offset, and where it ends."""
    parts, end, keeps_quotes, pieces = [], start, False, re.compile(_PIECE)
    while piece := pieces.match(arguments, end):
        kind = piece.lastgroup or 0
        if end == start and piece[0] in ("'", '"'):  # It is never closed.
            return arguments[start:], len(arguments)
        parts.append(piece[0 if keeps_quotes and kind in ("single", "double") else kind])
        # After a bracket the word may be JSON, whose quotes matter.
        keeps_quotes |= kind == "plain" and ("{" in piece[0] or "[" in piece[0])
        end = piece.end()
    return "".join(parts), end


def defused(text: str) -> str:
    """Return typed text as Claude Code alters it, so that no `!` starts a shell command."""
    return re.sub(r"(?<!\S)!", r"\\!", text.replace("`!", "` !").replace("!`", "! `"))


def exempt_programs(body: str) -> list[Span]:
    return [Span(*m.span()) for m in re.finditer(_EXEMPT_AWK, body)] if "awk" in body else []


def slots(body: str, names: Sequence[str]) -> Iterator[Slot]:
    exempt = {offset for program in exempt_programs(body) for offset in range(*program)}
    for match in _slot_pattern(*names).finditer(body):
        span, number = Span(*match.span()), match["index"] or match["digit"]
        is_escaped = body[span.start - 1] == "\\" and _backslashes_before(body, span.start) % 2
        if is_escaped and match["escape"] is None:
            continue  # An odd run of three or more keeps itself and the placeholder.
        if match["escape"] is not None:
            yield Slot(Span(span.start - 1, span.end), is_escape=True)
        elif match["name"]:
            yield Slot(span, names.index(match["name"]), match["name"])
        elif not match["digit"]:
            yield Slot(span, whole_number(number) if number else None)
        elif span.start not in exempt and not _follows_capitals(body, span.start):
            yield Slot(span, int(number))


@lru_cache(maxsize=64)
def _slot_pattern(*names: str) -> re.Pattern[str]:
    declared = "|".join(map(re.escape, sorted(names, key=len, reverse=True))) or "(?!)"
    named = rf"(?:{declared})(?![\w\[])"
    return re.compile(
        rf"(?a)\$(?:(?P<escape>(?<=\\\$)(?<!\\\\\$)(?=\d|ARGUMENTS|{named}))"
        rf"|ARGUMENTS(?:\[(?P<index>\d+)\])?|(?P<name>{named})|(?P<digit>\d)"
        r"(?!\w|\.\d|,\d{3}(?!\d)))"
    )


def _backslashes_before(body: str, offset: int) -> int:
    start = offset
    while start and body[start - 1] == "\\":
        start -= 1
    return offset - start


def _follows_capitals(body: str, offset: int) -> bool:
    """Whether a `$` ends a cell reference or a currency, as in `$B$6` and `US$1`."""
    return bool(re.search(r"(?a)(?<![\w-])[A-Z]{1,2}\Z", body[max(0, offset - 3) : offset]))


def argument_names(prompt: Prompt) -> list[str]:
    return _declared_names(prompt)[:_MOST_NAMES]


def too_many_names(prompt: Prompt) -> Iterable[Problem]:
    return excess(_declared_names(prompt), "names in `arguments`", _MOST_NAMES)


def _declared_names(prompt: Prompt) -> list[str]:
    value = prompt.value("arguments")
    listed = value.split() if isinstance(value, str) else strings(value)
    return [name for name in listed if name.strip() and not name.isdigit()]


class ClaudeArguments(ArgumentSyntax):
    first_position = 0
    keeps_unfilled = True
    literal_dollar = "\\$"

    def words(self, arguments: str) -> Iterable[Word]:
        return split_words(arguments)

    def placeholders(self, prompt: Prompt) -> Iterable[Placeholder]:
        for slot in slots(prompt.body.text, argument_names(prompt)):
            span, at, name = prompt.body.locate(*slot.span), slot.position, slot.name
            if at is not None:
                yield Placeholder(span, at, at + 1, name, bool(name), is_positional=True)
            elif not slot.is_escape:
                yield Placeholder(span)

    def alterations(self, prompt: Prompt, arguments: str) -> Iterable[Problem]:
        for bang in re.finditer(r"(?<![^\s`])!", arguments):
            message = f"{AGENT} turns this `!` into `\\!`. Put it in quotes, or right after a word."
            yield Problem("argument-altered", Span(*bang.span()), message)
        if "'" not in arguments or not any(p.is_positional for p in self.placeholders(prompt)):
            return
        for word in split_words(arguments):
            typed = word.span.of(arguments)
            apostrophe = re.match(r"[^\s\"']*\w'(?=\w)", typed)
            if apostrophe and typed.count("'") > word.text.count("'"):
                effect = f"{AGENT} pairs this `'` with a later one, and removes both"
                yield protect_word(arguments, word.span.start + apostrophe.end() - 1, effect)
