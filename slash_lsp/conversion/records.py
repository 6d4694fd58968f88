"""What is converted, and what comes of it."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from slash_lsp.base.lines import Lines
from slash_lsp.catalog.entries import Entry
from slash_lsp.edits.copies import Copy
from slash_lsp.index.precedence import name_span
from slash_lsp.project.project import Project
from slash_lsp.project.view import HostView
from slash_lsp.prompts.drafts import Loss


class Original(NamedTuple):
    """A command or skill, with the view that judges it."""

    project: Project
    view: HostView
    entry: Entry

    @property
    def identity(self) -> tuple[str, str]:
        return self.entry.file.key if self.entry.file else "", self.entry.name


class Conversion(NamedTuple):
    entry: Entry
    losses: Sequence[Loss]
    target: str | None = None
    """The file that the target runs. None if it is refused."""
    typed: str | None = None
    copies: Sequence[Copy] = ()
    """The files to write, the command's own last. None where the target reads the source."""

    @classmethod
    def refusal(cls, entry: Entry, reason: str) -> "Conversion":
        return cls(entry, [Loss(name_span(entry), reason)])

    @classmethod
    def rivalry(cls, entry: Entry, other: str) -> "Conversion":
        """Return the refusal of a file that may be the copy of `other`, or its source."""
        advice = "Pass --from to say whose is the source."
        return cls.refusal(
            entry, f"{other} is the same command for another agent, and they differ. {advice}"
        )

    @property
    def verdict(self) -> Literal["exact", "adapted", "refused"]:
        if not self.target:
            return "refused"
        return "adapted" if any(loss.changes_behaviour for loss in self.losses) else "exact"

    def to_json(self) -> dict[str, Any]:
        lines = Lines(self.entry.file.text if self.entry.file else "", "utf-16")
        return {
            "name": self.entry.name,
            "source": self.entry.path,
            "target": self.target,
            "typed": self.typed,
            "verdict": self.verdict,
            "losses": [
                {"range": lines.range_as_json(loss.span), "message": loss.message}
                for loss in self.losses
            ],
        }
