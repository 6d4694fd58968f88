"""Comparing two forms of a command by what the model gets for the same made-up call."""

from collections import Counter
from typing import NamedTuple

from slash_lsp.base.problems import Fault, InputError
from slash_lsp.catalog.entries import Entry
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
    invocation = made_up_call("/", entry.name, arguments)
    call = Call(invocation, entry.path or "", entry.origin.variables, is_bare=True)
    try:
        return entry.dialect.expand(prompt, call)
    except InputError as error:
        return error.as_fault()
