"""One module for each agent. Each has a `HOST`, and is found by its name."""

import importlib
import os
from functools import cache

from slash_lsp.host import Host

DEFAULT_HOST = "xcsh"


@cache
def host_names() -> tuple[str, ...]:
    """The default first."""
    modules = (name.removesuffix(".py") for name in os.listdir(__path__[0]) if name[0].isalpha())
    names = (module.replace("_", "-") for module in modules if module.isidentifier())
    return tuple(sorted(names, key=lambda name: (name != DEFAULT_HOST, name)))


def get_host(name: str) -> Host:
    if name not in host_names():
        raise ValueError(f"There is no host {name!r}. Choose from {', '.join(host_names())}.")
    host: Host = importlib.import_module(f"{__name__}.{name.replace('-', '_')}").HOST
    return host
