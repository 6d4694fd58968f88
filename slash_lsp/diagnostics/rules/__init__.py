"""One function per rule. Importing a module registers its rules; `chat` is imported on demand."""

from slash_lsp.diagnostics.rules import (
    arguments,
    files,
    header,
    portability,
    references,
    resolution,
    sizes,
)

__all__ = ["arguments", "files", "header", "portability", "references", "resolution", "sizes"]
