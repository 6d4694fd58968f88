"""Problems in a text, and their fixes."""

from typing import NamedTuple

from slash_lsp.base.codes import Severity
from slash_lsp.base.text import Edit, Span, one_line


class Fix(NamedTuple):
    """Edits to the text that has the problem, or one action on a file."""

    title: str
    edits: tuple[Edit, ...] = ()
    safe: bool = False
    """Whether it keeps the author's meaning, and so may be applied without review."""
    move: tuple[str, str] | None = None
    """A file or folder, and its new path."""
    create: tuple[str, str] | None = None
    """A path and its text."""
    open: str | None = None


class Related(NamedTuple):
    path: str
    message: str


class Problem(NamedTuple):
    code: str
    span: Span
    message: str
    severity: Severity | None = None
    """An override of the code's default severity, where the host's reaction calls for one."""
    fixes: tuple[Fix, ...] = ()
    related: tuple[Related, ...] = ()
    host: str | None = None
    """The host under which the engine found it."""
    cause: str | None = None
    """A name for its fault. A file's problems with one code and cause are reported as one."""
    shared_cause: str | None = None
    """A name for a fault that many files may have from one source. The text report folds those."""

    def shifted(self, distance: int) -> "Problem":
        fixes = tuple(
            fix._replace(
                edits=tuple(Edit(span.shifted(distance), text) for span, text in fix.edits)
            )
            for fix in self.fixes
        )
        return self._replace(span=self.span.shifted(distance), fixes=fixes)

    def as_fault(self) -> "Fault":
        return Fault(self.code, self.message, self.span)


class Fault(NamedTuple):
    """Why an input cannot be used.

    Caches hold this and not the exception, whose traceback would keep old catalogs alive.
    """

    code: str
    message: str
    span: Span | None = None

    def as_problem(self) -> Problem:
        return Problem(self.code, self.span or Span(0, 0), self.message)


class InputError(Exception):
    """An input that the host fails on, or that is past a limit."""

    def __init__(self, code: str, message: str, span: Span | None = None) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.span = span

    def as_fault(self) -> Fault:
        return Fault(self.code, self.message, self.span)


def change_to(span: Span, text: str, *, safe: bool = False) -> Fix:
    return Fix(f"Change to {quoted(text)}", (Edit(span, text),), safe)


def quoted(text: str, width: int = 48) -> str:
    """Return a user's text in backticks for a message, shortened to one line."""
    return f"`{one_line(text, width)}`"
