"""Shell commands and files that a host puts into a prompt. slash-lsp names them, and no more."""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from slash_lsp.base.problems import quoted
from slash_lsp.base.text import Span

_MOST_NAMED = 10


class Attachment(NamedTuple):
    span: Span
    """The path alone."""
    path: str


class AttachmentSyntax(NamedTuple):
    opening: str
    pattern: str
    """Its first group is the path."""
    applies_to_arguments: bool
    effect: str

    def find(self, text: str) -> Iterator[Attachment]:
        for match in re.finditer(self.pattern, text) if self.opening in text else ():
            path = match[1].rstrip(".,;:!?)]'\"*")
            if path:
                yield Attachment(Span(match.start(1), match.start(1) + len(path)), path)

    def caveats(self, agent: str, expansion: str) -> Iterator[str]:
        paths = list(dict.fromkeys(path for _, path in islice(self.find(expansion), _MOST_NAMED)))
        if paths:
            yield f"{agent} {self.effect}, for each that exists: {', '.join(map(quoted, paths))}."


AT_PATH = AttachmentSyntax("@", r"@(?<!\S@)([^\s`]*)", True, "also sends the file's content")


def shell_caveats(agent: str, commands: Iterable[str]) -> Iterator[str]:
    for command in islice(commands, _MOST_NAMED):
        yield f"{agent} would run {quoted(command, 120)} and put its output in its place."
