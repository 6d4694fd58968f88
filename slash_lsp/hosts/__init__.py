"""The registry of hosts. Each is imported on first use.

A host's package holds only data in its `__init__`, because detecting the agent imports them all.
"""

import importlib
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # Naming the hosts, as `--help` does, should not load the whole core.
    from slash_lsp.hosts.base import Host

FALLBACK_HOST = "xcsh"
"""Who gets a message where there is no sign of any agent."""
LOOSE_SKILLS_HOST = "claude"
"""Whose rules apply to a skill or bare command in no agent's folder, unless a host is set."""
REGISTRY = {
    "xcsh": "slash_lsp.hosts.xcsh:HOST",
    "claude": "slash_lsp.hosts.claude:HOST",
    "codex": "slash_lsp.hosts.codex:HOST",
    "gemini": "slash_lsp.hosts.gemini:HOST",
    "omp": "slash_lsp.hosts.omp:HOST",
    "opencode": "slash_lsp.hosts.opencode:HOST",
    "pi": "slash_lsp.hosts.pi:HOST",
    "copilot": "slash_lsp.hosts.copilot:HOST",
    "xcsh-17": "slash_lsp.hosts.xcsh:HOST_17",
}
"""Each host's name, and the `module:attribute` that holds it."""


def host_names() -> list[str]:
    return list(REGISTRY)


def get_host(name: str) -> "Host":
    if name not in REGISTRY:
        raise ValueError(f"There is no host {name!r}. Choose from {', '.join(REGISTRY)}.")
    return _imported(REGISTRY[name])


@cache
def _imported(place: str) -> "Host":
    module, _, attribute = place.partition(":")
    host: Host = getattr(importlib.import_module(module), attribute)
    return host


def all_hosts() -> "list[Host]":
    return [get_host(name) for name in REGISTRY]
