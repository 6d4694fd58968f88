"""Which slash command will run, why, and what the model will get.

The names in `__all__` are the public API. Every submodule is internal.
"""

import importlib
from typing import TYPE_CHECKING

from slash_lsp.base.version import __version__

if TYPE_CHECKING:
    from slash_lsp.api.session import Session
    from slash_lsp.api.workspace import Workspace
    from slash_lsp.catalog.entries import Kind, Status
    from slash_lsp.pipeline.records import Command, ExpandResult, Failure, Stage
    from slash_lsp.pipeline.requests import Mode

__all__ = [
    "Command",
    "ExpandResult",
    "Failure",
    "Kind",
    "Mode",
    "Session",
    "Stage",
    "Status",
    "Workspace",
    "__version__",
]


def __getattr__(name: str) -> object:
    """Import a public name on first use, so that the command line does not pay for it."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    modules = {"Session": "api.session", "Workspace": "api.workspace", "Mode": "pipeline.requests"}
    module = modules.get(name, "pipeline.records")
    return getattr(importlib.import_module(f"{__name__}.{module}"), name)
