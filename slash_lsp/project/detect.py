"""Telling which agents a project uses, and writing that into its settings."""

import json
import os
import re
from collections.abc import Iterator, Sequence

from slash_lsp.base.text import insertion
from slash_lsp.catalog.files import decode
from slash_lsp.catalog.scan import Environment, Scan
from slash_lsp.hosts import all_hosts
from slash_lsp.hosts.base import Host


def hosts_in_use(environment: Environment) -> Iterator[Host]:
    """Find the agents that a project shows signs of, those whose own folder is there first."""
    scan = Scan(environment, {}, {})
    above = scan.upwards(scan.repository_root(environment.cwd) or environment.cwd)
    folders = [
        folder for folder in above if folder == environment.cwd or folder != environment.home
    ]
    lesser = []
    for host in all_hosts():
        found = [
            any(os.path.exists(os.path.join(folder, sign)) for folder in folders)
            for sign in host.patterns.signs
        ]
        if found and found[0]:
            yield host
        elif any(found):
            lesser.append(host)
    yield from lesser


def hosts_with_signs(environment: Environment) -> list[Host]:
    """Return the agents that the project or the home directory shows signs of."""
    at_home = environment._replace(cwd=environment.home)
    return list(dict.fromkeys((*hosts_in_use(environment), *hosts_in_use(at_home))))


def likelier_host(environment: Environment, default: Host) -> Host | None:
    """Return another agent that is plainly in use, where there is no sign of the default one."""
    if any(os.path.exists(os.path.join(environment.home, sign)) for sign in default.patterns.signs):
        return None
    host = next(hosts_in_use(environment), None)
    return None if host is default else host


def advice(host: Host, default: Host) -> str:
    return (
        f"This project seems to use {host.agent}, "
        f"but {default.agent}'s rules apply until a host is set."
    )


def write_settings(path: str, host: str, also_check: Sequence[str] = ()) -> None:
    """Create the file, or put the host at the top of one that names none. Raises OSError."""
    text = f"host = {json.dumps(host)}\n"
    if also_check:
        text += f"alsoCheck = {json.dumps(also_check)}\n"
    if not os.path.lexists(path):
        with open(path, "x", encoding="utf-8") as file:
            file.write(text)
        return
    from slash_lsp.catalog.rewrite import replace_content, splice

    with open(path, "rb") as existing:
        before = existing.read()
    if re.search(r"(?m)^[ \t]*host\b", decode(before)[0]):
        raise OSError(0, "it names a host already")
    replace_content(path, before, splice(before, [insertion(0, text)]))
