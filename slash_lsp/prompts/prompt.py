"""A parsed command file, and one use of it."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from slash_lsp.base.problems import Fault, Problem
from slash_lsp.base.text import Edit, Excerpt, Span, line_around
from slash_lsp.formats import javascript
from slash_lsp.formats.frontmatter import Fence, Field, Header
from slash_lsp.prompts.invocations import Invocation

_DESCRIPTION_UNITS = 60


class Prompt(NamedTuple):
    """A parsed command file."""

    text: str
    header: Header | None
    body: Excerpt
    problems: tuple[Problem, ...] = ()
    refusal: Fault | None = None
    """Why the command cannot run, whatever its arguments."""

    def value(self, key: str) -> object:
        return self.header.value(key) if self.header else None

    def field(self, key: str) -> Field | None:
        return self.header.field(key) if self.header else None

    def span_of(self, key: str) -> Span | None:
        field = self.field(key)
        return field.value_span if field else None

    def string(self, key: str) -> str:
        """Return a field's trimmed text; empty if it is missing or not a string."""
        return javascript.trim(self.untrimmed(key) or "")

    def untrimmed(self, key: str) -> str | None:
        """Return a field's text; None if it is missing or not a string."""
        return value if isinstance(value := self.value(key), str) else None

    def refused(self, *problems: Problem) -> "Prompt":
        """Return it with these problems, of which the first, if any, keeps it from running."""
        return (
            self._replace(problems=problems, refusal=problems[0].as_fault()) if problems else self
        )


class Call(NamedTuple):
    """One use of a command."""

    invocation: Invocation
    path: str = ""
    variables: Mapping[str, str] = {}
    is_bare: bool = False
    """Leave out what the host wraps around every skill, so that hosts can be compared."""
    has_byte_order_mark: bool = False
    """Whether the file starts with one, which its text does not show."""


def read_markdown(
    text: str, fence: Fence, repair: Callable[[str], list[Edit]] | None = None
) -> Prompt:
    """Split a file into its header and body, without judging either."""
    source, body = fence.separate(Excerpt(text))
    return Prompt(text, fence.read(source, repair) if source else None, body)


def name_and_refusal(prompt: Prompt) -> tuple[str, str | None]:
    """Return the name that a file declares, and why it cannot run, if so."""
    return prompt.string("name"), prompt.refusal.message if prompt.refusal else None


def opening_line(body: str, *, trimmed: bool = True) -> str:
    """The first line that is not blank, cut to length: the description of last resort."""
    content = len(body) - len(body.lstrip(javascript.WHITESPACE))
    if content == len(body):
        return ""
    line = line_around(body, content).of(body)
    line = javascript.trim(line) if trimmed else line
    if javascript.length(line) <= _DESCRIPTION_UNITS:
        return line
    units = javascript.code_units(line[:_DESCRIPTION_UNITS])[: 2 * _DESCRIPTION_UNITS]
    return units.decode("utf-16-be", "ignore") + "..."
