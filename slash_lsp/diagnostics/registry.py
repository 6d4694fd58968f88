"""The kinds of rule for files. Decorating a function is all it takes for the engine to run it."""

from collections.abc import Callable, Iterable, Sequence
from typing import Generic, NamedTuple, TypeVar

from slash_lsp.base import limits
from slash_lsp.base.problems import InputError, Problem
from slash_lsp.catalog.entries import Entry
from slash_lsp.catalog.parts import Part
from slash_lsp.index.parameters import Usage
from slash_lsp.project.disk import Disk
from slash_lsp.project.view import HostView
from slash_lsp.prompts.dialect import Dialect
from slash_lsp.prompts.prompt import Prompt


class Reading(NamedTuple):
    """A command's or subagent's text, as its dialect reads it."""

    dialect: Dialect
    prompt: Prompt


class Content(NamedTuple):
    """A command's text, as its dialect reads it."""

    entry: Entry
    dialect: Dialect
    prompt: Prompt
    usage: Usage


class CommandFile(NamedTuple):
    """A command in its project."""

    view: HostView
    entry: Entry
    peers: Sequence[HostView]
    """The other hosts on which it must work."""
    disk: Disk
    """The only way for a rule to look at other files, so that the server sees them change."""


class PartFile(NamedTuple):
    """A subagent in its project."""

    view: HostView
    part: Part
    disk: Disk


_Subject = TypeVar("_Subject")


class Rules(list[Callable[[_Subject], Iterable[Problem]]], Generic[_Subject]):
    def __call__(
        self, rule: Callable[[_Subject], Iterable[Problem]]
    ) -> Callable[[_Subject], Iterable[Problem]]:
        self.append(rule)
        return rule


def run_rules(
    rules: Iterable[Callable[[_Subject], Iterable[Problem]]], subject: _Subject
) -> list[Problem]:
    """Run every rule. Each has its own cap, so that a flood from one cannot hide the others."""
    problems: list[Problem] = []
    for rule in rules:
        try:
            for count, problem in enumerate(rule(subject)):
                limits.require_room(count, "findings of one kind")
                problems.append(problem)
        except InputError as error:
            if error.code != "limit":
                raise
            problems.append(error.as_fault().as_problem())
    return problems


header_rule = Rules[Reading]()
"""As `content_rule`, for subagents too."""
content_rule = Rules[Content]()
"""Depends on the text and dialect alone, so its result is kept until the file changes."""
path_rule = Rules[CommandFile]()
"""Judges each path by which the host reaches a file, even one that it does not load."""
file_rule = Rules[CommandFile]()
"""Judges a command once, and may look at the rest of the project."""
part_rule = Rules[PartFile]()
"""Judges a subagent once, even one that is not loaded, and may look at the rest of the project."""
