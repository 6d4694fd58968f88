"""One module or package for each agent. Each has a `HOST`, and is found by its name."""

import importlib
import os
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # Naming the hosts, as `--help` does, should not load the whole core.
    from slash_lsp.hosts.base import Host

DEFAULT_HOST = "xcsh"


@cache
def _module_names() -> tuple[str, ...]:
    stems = (name.removesuffix(".py") for name in os.listdir(__path__[0]) if name[0].isalpha())
    return tuple(stem for stem in stems if stem.isidentifier() and stem not in ("base", "shared"))


def host_names() -> list[str]:
    """The default first."""
    names = (module.replace("_", "-") for module in _module_names())
    return sorted(names, key=lambda name: (name != DEFAULT_HOST, name))


def get_host(name: str) -> "Host":
    if name not in host_names():
        raise ValueError(f"There is no host {name!r}. Choose from {', '.join(host_names())}.")
    host: Host = importlib.import_module(f"{__name__}.{name.replace('-', '_')}").HOST
    return host
