"""What will go wrong with a message when it is sent."""

from collections.abc import Iterator

from slash_lsp.catalog.files import is_too_large
from slash_lsp.features.diagnostics.standing import shadows
from slash_lsp.features.documents import Document
from slash_lsp.features.sites import sites
from slash_lsp.snapshot import Snapshot
from slash_lsp.syntax.problems import Problem
from slash_lsp.syntax.text import first_line


def chat_problems(snapshot: Snapshot, document: Document) -> Iterator[Problem]:
    if is_too_large(document.text):
        message = "This message is larger than 2 MiB, so it is not checked or expanded. Shorten it."
        yield Problem("limit", first_line(document.text), message)
        return
    for site in sites(snapshot, document):
        match = site.match(snapshot, document)
        if match and site.is_live and (problem := shadows(snapshot, match.entry)):
            yield problem._replace(span=site.span)
