"""How pi splits arguments, and puts them into a template."""

import re
from collections.abc import Iterable, Iterator, Sequence

from slash_lsp.base.problems import Problem
from slash_lsp.base.text import Span
from slash_lsp.formats import javascript
from slash_lsp.hosts.pi import AGENT
from slash_lsp.prompts.invocations import Word
from slash_lsp.prompts.placeholders import ArgumentSyntax, Placeholder
from slash_lsp.prompts.prompt import Prompt

_SOLID = f"[^{javascript.WHITESPACE}]"
# A quote counts only at the start of a word, and only if it is closed.
_WORD = re.compile(
    rf"""(?P<mark>["'])(?P<quoted>(?:\\(?P=mark)|(?!(?P=mark)).)*+)(?P=mark)(?P<rest>{_SOLID}*+)"""
    rf"|{_SOLID}++",
    re.DOTALL,
)
_PLAIN = re.compile(r"\$(?P<target>ARGUMENTS|@|[0-9]++)")
_ANY = re.compile(
    r"\$(?P<brace>\{)?(?P<target>ARGUMENTS|@|[0-9]++)"
    r"(?(brace)(?::-(?P<default>[^}]*+)|(?<=@):(?P<first>[0-9]++)(?::(?P<count>[0-9]++))?)\})"
)


def split_words(arguments: str) -> Iterator[Word]:
    for match in _WORD.finditer(arguments):
        mark = match["mark"]
        text = match["quoted"].replace("\\" + mark, mark) + match["rest"] if mark else match[0]
        yield Word(text, Span(*match.span()))


def find_placeholders(body: str) -> Iterator[re.Match[str]]:
    # Past the last brace, each `${1:-` would search to the end in vain.
    end = body.rfind("}") + 1
    yield from _ANY.finditer(body, 0, end)
    yield from _PLAIN.finditer(body, end)


def fill(body: str, arguments: str) -> str:
    """Substitute in one pass, so that nothing in an argument or a default is replaced."""
    words = [word.text for word in split_words(arguments)]

    def pieces() -> Iterator[str]:
        position = 0
        for match in find_placeholders(body):
            yield body[position : match.start()]
            yield " ".join(words[slice(*_bounds(match))]) or match.groupdict().get("default") or ""
            position = match.end()
        yield body[position:]

    return javascript.join(pieces())


def _bounds(match: re.Match[str]) -> tuple[int, int | None]:
    """Return the range of words that a placeholder takes."""
    if match["target"].isdigit():
        number = javascript.whole_number(match["target"])
        return max(0, number - 1), number
    parts = match.groupdict()
    start = max(0, javascript.whole_number(parts.get("first") or "1") - 1)
    return start, start + javascript.whole_number(parts["count"]) if parts.get("count") else None


class PiArguments(ArgumentSyntax):
    # There is no argument 0, so its default is always used.
    literal_dollar: str = "${0:-$}"

    def words(self, arguments: str) -> Iterable[Word]:
        return split_words(arguments)

    def placeholders(self, prompt: Prompt) -> Iterable[Placeholder]:
        for match in find_placeholders(prompt.body.text):
            (start, stop), parts = _bounds(match), match.groupdict()
            if stop == 0 and parts.get("brace"):
                continue
            is_position = match["target"].isdigit()
            yield Placeholder(
                prompt.body.locate(*match.span()),
                start,
                stop,
                is_optional=parts.get("default") is not None or not is_position,
                is_positional=is_position or start > 0 or stop is not None,
                default=parts.get("default"),
            )

    def lost_words(
        self, prompt: Prompt, found: Sequence[Placeholder], words: Sequence[Word]
    ) -> list[Word]:
        """Return the unused words. pi appends nothing to a template that has no placeholder."""
        return super().lost_words(prompt, found, words) if found else list(words)

    def alterations(self, prompt: Prompt, arguments: str) -> Iterable[Problem]:
        """Report code that is flattened. Prose reads the same on one line."""
        code = re.search(r"\n(?:```|[ \t]++\S)", arguments.rstrip())
        if not code or not any(find_placeholders(prompt.body.text)):
            return
        if not any(w.span.start < code.start() < w.span.end for w in split_words(arguments)):
            message = (
                f"{AGENT} joins the arguments with single spaces, so line breaks and indentation "
                "are lost. Put the text in quotes."
            )
            yield Problem("argument-altered", Span(code.start() + 1, code.end()), message)
