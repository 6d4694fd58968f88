"""Telling which agents a project uses."""

import os
import re
from collections.abc import Collection, Iterable, Iterator

from slash_lsp.catalog.files import read_file
from slash_lsp.catalog.scan import Environment, Scan, lineage
from slash_lsp.hosts import DEFAULT_HOST, all_hosts
from slash_lsp.hosts.base import Host
from slash_lsp.project.packages import project_directories

_SAMPLED_FILES = 10
_COMMAND_SIGNS = r"(?m)\$ARGUMENTS|^(?:argument-hint|allowed-tools):"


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


def hosts_to_verify(
    environment: Environment, chosen: Iterable[str], *, is_in_home: bool
) -> tuple[str, ...]:
    """Name the hosts on which a fix must be harmless: those `chosen`, and the agents in use.

    An agent's folder in home counts for a file in home, or if the project shows no agent.
    """
    in_project = [host.name for host in hosts_in_use(environment)]
    in_home = [
        host.name
        for host in all_hosts()
        # The default host reads the others' folders, so it needs none of its own in a project.
        if is_in_home or not in_project or host.name == DEFAULT_HOST
        for sign in (*host.patterns.signs, *host.patterns.home_signs)
        if os.path.exists(os.path.join(environment.home, sign))
    ]
    return tuple(dict.fromkeys((*chosen, *in_project, *in_home)))


def likelier_host(environment: Environment, default: Host) -> Host | None:
    """Return another agent that is plainly in use, where there is no sign of the default one."""
    if any(os.path.exists(os.path.join(environment.home, sign)) for sign in default.patterns.signs):
        return None
    host = next(hosts_in_use(environment), None)
    return None if host is default else host


def advice(host: Host, default: Host, subject: str = "This project") -> str:
    return (
        f"{subject} seems to use {host.agent}, "
        f"but {default.agent}'s rules apply until a host is set."
    )


def likely_command_folders(environment: Environment, known: Collection[str]) -> list[str]:
    """Return the folders whose Markdown reads as commands, apart from those of `known` files."""
    taken = {os.path.dirname(path) for path in known}
    found: dict[str, None] = {}
    for directory, present, _ in project_directories(environment):
        parts = os.path.relpath(directory, environment.cwd).split(os.sep)
        is_for_another_use = "agents" in parts or any(part[0] == "." for part in parts)
        if is_for_another_use or not taken.isdisjoint(lineage(directory)):
            continue
        names = sorted(name for name in present if name.endswith(".md") and name.islower())
        files = (read_file(os.path.join(directory, name)) for name in names[:_SAMPLED_FILES])
        votes = [bool(file and re.search(_COMMAND_SIGNS, file.text)) for file in files]
        if votes and (len(votes) > 1 or "commands" in parts) and 2 * sum(votes) > len(votes):
            # Folders below one called `commands` are its namespaces.
            depth = parts.index("commands") + 1 if "commands" in parts else len(parts)
            found["/".join(parts[:depth])] = None
    return sorted(
        path for path in found if not any(path.startswith(f"{other}/") for other in found)
    )
