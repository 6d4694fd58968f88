"""Comparing two forms of a command by what the model gets for the same made-up call."""

import re
import shlex
from collections import Counter
from collections.abc import Callable, Iterable
from itertools import zip_longest
from typing import NamedTuple

from slash_lsp.base.problems import Fault, InputError, quoted
from slash_lsp.base.text import Edit, Excerpt, apply_edits
from slash_lsp.catalog.entries import Entry
from slash_lsp.prompts.inclusions import Attachment
from slash_lsp.prompts.invocations import made_up_call
from slash_lsp.prompts.prompt import Call


class Comparison(NamedTuple):
    """Two expansions, each None if it fails. Blank space is not counted as lost or gained."""

    old: str | None
    new: str | None
    breakage: Fault | None = None
    """Why the new form fails, if the old one works."""

    @property
    def lost(self) -> Counter[str]:
        return characters(self.old) - characters(self.new)

    @property
    def gained(self) -> Counter[str]:
        return characters(self.new) - characters(self.old)


class Gist(NamedTuple):
    """An expansion in no host's syntax, so that those of two hosts can be held equal."""

    words: str
    """Its text, with each inclusion in one form."""
    commands: list[list[str]]
    """The words of each shell command that is run."""
    files: set[str]

    @classmethod
    def of(cls, words: str, commands: Iterable[str], files: set[str]) -> "Gist":
        return cls(words, list(map(_shell_words, commands)), files)

    @property
    def text(self) -> str:
        return squeezed(self.words)


def gist_of(entry: Entry, expansion: str, attached: Callable[[str], Iterable[Attachment]]) -> Gist:
    """`attached` finds the paths that the host attaches in a text."""
    assert entry.dialect, "only a prompt has an expansion"
    inclusions = entry.dialect.inclusions
    shell = list(inclusions.shell_commands(expansion))
    commands = [each.content.of(expansion) for each in shell]
    text = apply_edits(expansion, map(Edit, (s.span for s in shell), map(as_shell, commands)))
    found = list(attached(text))
    edits = (Edit(each.whole(text), f"@{each.span.of(text)}") for each in found)
    return Gist.of(apply_edits(text, edits), commands, {each.path for each in found})


def as_shell(command: str) -> str:
    """Return the stand-in for a command's output. No text can pass for one."""
    return "\0" + re.sub("[\"'@]", "", command) + "\0"


def _shell_words(command: str) -> list[str]:
    try:
        return shlex.split(command)
    except ValueError:
        return command.split()


def words_of(text: str) -> list[str]:
    """Split an expansion into words. xcsh's tidying of tables counts as blank space."""
    return re.sub(r"(?<=[|:]) *-++ *(?=[|:])", "-", text).replace("|", " | ").split()


def squeezed(text: str) -> str:
    return "".join(words_of(text))


def first_difference(got: str, meant: str) -> tuple[list[str], list[str]]:
    """Return a few words of each text, from the first in which they differ."""
    ours, theirs = words_of(got.replace("\0", " ")), words_of(meant.replace("\0", " "))
    same = next((at for at, pair in enumerate(zip_longest(ours, theirs)) if len(set(pair)) > 1), 0)
    return ours[same : same + 6], theirs[same : same + 6]


def in_place_of(got: str, meant: str) -> str:
    """Say how a text differs from another, as in "`a` in place of `b`"."""
    said = (
        quoted(" ".join(words)) if words else "nothing" for words in first_difference(got, meant)
    )
    return " in place of ".join(said)


def compare(old: Entry, new: Entry, arguments: str) -> Comparison:
    """Expand a command before and after an edit, or on two hosts."""
    before, after = _sample(old, arguments), _sample(new, arguments)
    if isinstance(before, Fault):
        return Comparison(None, None if isinstance(after, Fault) else after)
    if isinstance(after, Fault):
        return Comparison(before, None, after)
    return Comparison(before, after)


def characters(text: str | None) -> Counter[str]:
    return Counter("".join((text or "").split()))


def _sample(entry: Entry, arguments: str) -> str | Fault:
    if not entry.dialect:
        return Fault("not-loaded", "It is not a prompt.")
    prompt = entry.read()
    if prompt.refusal and prompt.refusal.code != "not-loaded":
        return prompt.refusal
    try:
        return entry.dialect.expand(prompt, _call(entry, arguments))
    except InputError as error:
        return error.as_fault()


def expand_text(entry: Entry, text: str, arguments: str) -> str:
    """Expand a text as if it were an entry's body. Raises InputError where the host fails."""
    assert entry.dialect, "only a prompt has an expansion"
    return entry.dialect.expand(entry.read()._replace(body=Excerpt(text)), _call(entry, arguments))


def _call(entry: Entry, arguments: str) -> Call:
    invocation = made_up_call("/", entry.name, arguments)
    return Call(invocation, entry.path or "", entry.origin.variables, is_bare=True)
