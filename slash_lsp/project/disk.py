"""Looking at the disk after a scan, and remembering what was seen."""

import os
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any, TypeVar

from slash_lsp.catalog.files import SourceFile
from slash_lsp.catalog.scan import Child, Environment, Scan, is_within, listing_stamp, signature

_Answer = TypeVar("_Answer")
Dependencies = Mapping[tuple[Callable[[str], object], str], object]
"""For each question that was asked about a path, its answer."""


def have_changed(dependencies: Dependencies) -> bool:
    return any(ask(path) != answer for (ask, path), answer in dependencies.items())


class Disk:
    """The disk as one diagnosis, `check` or walk sees it, with a record of what that depends on."""

    def __init__(self, environment: Environment) -> None:
        self.environment = environment
        self._answers: dict[tuple[Callable[[str], object], str], Any] = {}

    @cached_property
    def scan(self) -> Scan:
        """A scan for code that needs one, such as ignore rules. What it looks at is recorded."""
        return Scan(self.environment, {}, {})

    @property
    def dependencies(self) -> Dependencies:
        probes, listed = self.scan.probes.items(), self.scan.listed.items()
        return {
            **self._answers,
            **{(signature, path): state for path, state in probes},
            **{(listing_stamp, path): stamp for path, stamp in listed},
        }

    def ask(self, question: Callable[[str], _Answer], path: str) -> _Answer:
        """Return `question(path)`, such as `os.path.isdir`. The server will ask it again."""
        if (asked := (question, path)) not in self._answers:
            self._answers[asked] = question(path)
        answer: _Answer = self._answers[asked]
        return answer

    def exists(self, path: str) -> bool:
        return self.ask(os.path.exists, path)

    def is_agents_home(self, directory: str) -> bool:
        """Whether a folder of a repository is a copy of its author's own, such as `~/.claude`."""
        file = is_within(directory, self.environment.cwd) and self.read(
            os.path.join(directory, "settings.json")
        )
        return bool(file and '"permissions"' in file.text)

    def read(self, path: str) -> SourceFile | None:
        """Return a file as it is saved; None if there is none."""
        return self.scan.read(path)

    def children(self, directory: str) -> list[Child]:
        return self.scan.children(directory) if self.ask(os.path.isdir, directory) else []
