"""How a command takes its arguments."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from slash_lsp.base.problems import Problem
from slash_lsp.base.text import Span
from slash_lsp.prompts.invocations import Word, plain_words
from slash_lsp.prompts.prompt import Prompt

NEAR_MISS = re.compile(r"\$\{([0-9])\}|\$\{ARGUMENTS\}|\$(?:ARGUMENT|ARGS|[aA]rguments)\b")
"""What authors take for a placeholder."""


class Placeholder(NamedTuple):
    """A place in a file that takes the arguments `start:stop`, counted from 0."""

    span: Span
    start: int = 0
    stop: int | None = None
    name: str | None = None
    is_optional: bool = False
    """The body allows for its being missing."""
    is_positional: bool = False
    default: str | None = None
    """What stands in for a missing argument."""

    def takes(self, index: int) -> bool:
        return self.start <= index and (self.stop is None or index < self.stop)


class ArgumentSyntax:
    """How a host splits arguments, and where it puts them. By default it puts them nowhere."""

    opening = "$"
    """What every placeholder starts with."""
    first_position = 1
    """The number of the first argument's placeholder."""
    keeps_unfilled = False
    """Whether a position that has no argument stays as it is written."""
    literal_dollar: str | None = None
    """How to write a `$` that starts no placeholder, if there is a way."""
    quotes_in_shell = False
    """Whether the arguments reach a shell command as one escaped word."""

    def words(self, arguments: str) -> Iterable[Word]:
        return plain_words(arguments)

    def placeholders(self, prompt: Prompt) -> Iterable[Placeholder]:
        """Find every place that takes arguments, meant or not."""
        return ()

    def lost_words(
        self, prompt: Prompt, found: Sequence[Placeholder], words: Sequence[Word]
    ) -> list[Word]:
        """Return the arguments that never reach the model. If none is used, hosts append them."""
        if self.keeps_unfilled and not any(item.name or item.start < len(words) for item in found):
            return []
        bounds = {(item.start, item.stop): item for item in found}.values()
        indexed = enumerate(words if found else ())
        return [word for index, word in indexed if not any(item.takes(index) for item in bounds)]

    def alterations(self, prompt: Prompt, arguments: str) -> Iterable[Problem]:
        """Report how the host will change typed arguments. Spans count from their start."""
        return ()
