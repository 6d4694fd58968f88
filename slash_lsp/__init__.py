"""Which slash command will run, why, and what the model will get."""

from slash_lsp.version import __version__

__all__ = ["__version__"]
