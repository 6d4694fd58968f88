"""What can be wrong with a text, and how to mend it."""

from typing import Literal, NamedTuple

from slash_lsp.base.text import Edit, Span, one_line

Severity = Literal["error", "warning", "information", "hint"]
SEVERITIES: tuple[Severity, ...] = ("error", "warning", "information", "hint")
"""The gravest first."""

DEFAULT_SEVERITY: dict[str, Severity] = {
    "shadowed": "warning",
    "shadows": "information",
    "frontmatter-syntax": "warning",
    "frontmatter-value": "warning",
    "not-loaded": "warning",
    "plugin-registry": "warning",
    "template-syntax": "error",
    "template-drops-text": "warning",
    "literal-dollar": "warning",
    "argument-mismatch": "warning",
    "argument-altered": "warning",
    "unknown-command": "information",
    "not-at-start": "hint",
    "missing-file": "warning",
    "portability": "warning",
    "limit": "error",
    "settings": "warning",
    "unreadable-name": "warning",
}


class Fix(NamedTuple):
    """Edits to the text that has the problem, or one action on a file."""

    title: str
    edits: tuple[Edit, ...] = ()
    safe: bool = False
    """It keeps the author's meaning, so it may be applied unseen."""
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
    """Set where the host's reaction makes it graver or milder than its code's default."""
    fixes: tuple[Fix, ...] = ()
    related: tuple[Related, ...] = ()

    def shifted(self, distance: int) -> "Problem":
        fixes = tuple(
            fix._replace(
                edits=tuple(Edit(span.shifted(distance), text) for span, text in fix.edits)
            )
            for fix in self.fixes
        )
        return self._replace(span=self.span.shifted(distance), fixes=fixes)

    def as_refusal(self) -> "InputError":
        return InputError(self.code, self.message, self.span)


class InputError(Exception):
    """An input that the host fails on, or that is past a limit."""

    def __init__(self, code: str, message: str, span: Span | None = None) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.span = span


def quoted(text: str, width: int = 48) -> str:
    """A user's text, short enough and on one line, for a message."""
    return f"`{one_line(text, width)}`"
