"""A reference, and the text that it was found in."""

from typing import Literal, NamedTuple

from slash_lsp.base.text import Span
from slash_lsp.index.documents import Document

ReferenceKind = Literal["command", "subagent", "skill", "path"]


class SearchedText(NamedTuple):
    """A document to search. `location` is the caller's name for it, such as a path or URI."""

    location: str
    document: Document


class Reference(NamedTuple):
    source: SearchedText
    span: Span
    """The span of a name, without its sigil; or of a path, or the part of it that was asked for."""
    kind: ReferenceKind
    target: str
    """What it names, as written: `/deploy`, `reviewer` or `references/api.md`."""
    is_certain: bool = True
    """False if it may be something else, as `/users` may be a route."""
    key: str | None = None
    """The header key or the tool's parameter whose value it is, if any."""

    @property
    def whole(self) -> Span:
        """Its span with the sigil."""
        return Span(self.span.start - (self.kind == "command"), self.span.end)
