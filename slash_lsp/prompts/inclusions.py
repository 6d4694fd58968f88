"""Shell commands and files that a host puts into a prompt. slash-lsp names them, and no more."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from slash_lsp.base.problems import quoted
from slash_lsp.base.text import Span

_MOST_NAMED = 10
_PLAINLY_A_PATH = r"(?:\.\.?|~)/[^$<>{}*\[\]]*|[^$<>{}*\[\]@:]*\w\.[A-Za-z]\w{0,7}"
_DOMAIN = r"[\w.-]+\.(?:com|org|net|io|dev)"


class Attachment(NamedTuple):
    span: Span
    """The path alone."""
    path: str

    def whole(self, text: str) -> Span:
        """Return its span with the `@`, and with any brackets or quotes."""
        start, end = self.span
        closing = {"{": "}", '"': '"', "'": "'"}.get(text[start - 1])
        return Span(text.rindex("@", 0, start), (closing and text.find(closing, end) + 1) or end)


def _bare(path: str) -> str | None:
    return None if re.search(r"[\s`]", path) else f"@{path}"


def in_quotes_if_spaced(path: str, opening: str = "@") -> str | None:
    if not re.search(r"[\s`]", path):
        return opening + path
    return None if '"' in path else f'{opening}"{path}"'


class AttachmentSyntax(NamedTuple):
    opening: str
    pattern: str
    """Its first group is the path."""
    applies_to_arguments: bool
    effect: str
    ignore_file: str | None = None
    """If the host leaves out ignored files, the ignore file that it reads beside git's."""
    spell: Callable[[str], str | None] = _bare
    """Writes a path with its opening; None if the host has no form for it."""
    read: Callable[[str], str] = lambda written: written.partition("#")[0]
    """Takes escapes and any line range off a written path."""

    def find(self, text: str) -> Iterator[Attachment]:
        for match in re.finditer(self.pattern, text) if self.opening in text else ():
            path = match[1].rstrip(".,;:!?)]'\"*")
            if path:
                yield Attachment(Span(match.start(1), match.start(1) + len(path)), path)

    def caveats(self, agent: str, expansion: str) -> Iterator[str]:
        paths = list(dict.fromkeys(each.path for each in islice(self.find(expansion), _MOST_NAMED)))
        if paths:
            yield f"{agent} {self.effect}, for each that exists: {', '.join(map(quoted, paths))}."


AT_PATH = AttachmentSyntax(
    "@", r"@(?<!\S@)([^\s`]*)", applies_to_arguments=True, effect="also sends the file's content"
)
QUOTABLE_PATH = AT_PATH._replace(
    pattern=r'@(?<!\S@)"?((?<=")[^"\n]++(?=")|[^\s`]*)', spell=in_quotes_if_spaced
)
PICKED_PATH = QUOTABLE_PATH._replace(spell=lambda path: in_quotes_if_spaced(path, ""))
"""For a host whose own picker puts the path in place of the `@`."""


class ShellCommand(NamedTuple):
    span: Span
    """The whole inclusion, with its delimiters."""
    command: str
    content: Span
    """What stands between the delimiters."""


class Inclusions(NamedTuple):
    """What a host puts into a prompt besides the arguments."""

    attachments: AttachmentSyntax | None = None
    shell_commands: Callable[[str], Iterable[ShellCommand]] = lambda text: ()
    """Finds what the host would run, to put the output into a text."""

    def written_in(self, text: str) -> set[str]:
        """Return each inclusion's text, as a preview leaves it."""
        paths = (each.path for each in self.attachments.find(text)) if self.attachments else ()
        spans = (shell.span for shell in self.shell_commands(text))
        return {*(span.of(text) for span in spans), *filter(is_plainly_a_path, paths)}

    def caveats(self, agent: str, text: str) -> Iterator[str]:
        for shell in islice(self.shell_commands(text), _MOST_NAMED):
            yield f"{agent} would run {quoted(shell.command, 120)} and put its output in its place."
        yield from self.attachments.caveats(agent, text) if self.attachments else ()


def is_plainly_a_path(path: str) -> bool:
    is_path = len(path) < 1000 and re.fullmatch(_PLAINLY_A_PATH, path)
    return bool(is_path and not re.fullmatch(_DOMAIN, path))
