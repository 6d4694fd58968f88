"""Which slash command will run, why, and what the model will get.

The names in `__all__` are the public API. Every submodule is internal.
"""

from slash_lsp.pipeline.records import Command, ExpandResult, Failure, Stage
from slash_lsp.session import Session
from slash_lsp.version import __version__
from slash_lsp.workspace import Workspace

__all__ = ["Command", "ExpandResult", "Failure", "Session", "Stage", "Workspace", "__version__"]
