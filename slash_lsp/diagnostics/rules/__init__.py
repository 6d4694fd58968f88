"""One function per rule. Importing this package registers the rules of the modules named here."""

from slash_lsp.diagnostics.rules import (  # noqa: F401
    arguments,
    budget,
    files,
    header,
    links,
    loose_skills,
    parts,
    portability,
    references,
    resolution,
)
