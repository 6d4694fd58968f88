"""`slash-lsp init`."""

import os
import re
from argparse import Namespace
from collections.abc import Collection, Mapping

from slash_lsp.catalog.files import read_file
from slash_lsp.catalog.scan import Environment, Scan, lineage
from slash_lsp.cli.projects import working_directory
from slash_lsp.cli.terminal import complain, write_lines
from slash_lsp.edits.settings import create_settings
from slash_lsp.project.catalogs import Plan
from slash_lsp.project.detect import find_signs
from slash_lsp.project.host_choice import publishers
from slash_lsp.project.packages import find_package_files, project_directories
from slash_lsp.project.project import current_environment, scan_project
from slash_lsp.project.settings import SETTINGS_FILE

_SAMPLED_FILES = 10
_COMMAND_SIGNS = r"(?m)\$ARGUMENTS|^(?:argument-hint|allowed-tools):"
_OTHER_USES = (
    r"(?i)\..*|agents|(?:.*[-_])?_*(?:tests?|specs?|e2e|fixtures?|testdata|snapshots?|mocks?"
    r"|golden|examples?|samples?)_*(?:[-_].*)?"
)


def run(options: Namespace) -> int:
    cwd = working_directory(options)
    path = os.path.join(cwd, SETTINGS_FILE)
    if os.path.lexists(path):
        complain(f"{path} already exists, and was left as it is. Edit it, or remove it first.")
        return 1
    # The file is shared, so what this user has in home says nothing about it.
    environment = current_environment(cwd).without_home()
    project = scan_project(environment, Plan(packages=find_package_files(environment)))
    known = [e.path for v in project.views if v.package for e in v.catalog.entries if e.path]
    folders = _likely_command_folders(environment, known)
    signs = find_signs(Scan(environment, {}, {}))
    found = [*signs.in_use, *signs.stand_ins]
    shown = found or publishers(project.plan.packages)
    host = options.host or next(iter(shown), None)
    # Once a host is set, a nested project's files are checked only if `alsoCheck` names its own.
    nested = (name for each in project.nested.values() for name in each.hosts.checked if host)
    others = [name for name in dict.fromkeys((*found, *nested)) if name != host]
    try:
        create_settings(path, host, others, folders)
    except OSError as error:
        complain(f"cannot write {path}: {error.strerror}.")
        return 1
    basis = f"found signs of {', '.join(shown)}" if shown else "found no agent's folder"
    also = f", also checking {', '.join(others)}" if others else ""
    pinned = f"the host {host}{also}" if host else "no host, so that it is inferred"
    write_lines([[f"Wrote {SETTINGS_FILE} with {pinned} ({basis})."]])
    if outer := project.settings.path:
        complain(
            f"here it replaces {outer}, none of whose settings apply. Copy any that you need.",
            "warning",
        )
    if folders:
        listed = ", ".join(folders)
        write_lines([[f"`commandDirs` lists likely commands: {listed}. Remove any that are not."]])
    return 0


def _likely_command_folders(environment: Environment, known: Collection[str]) -> list[str]:
    """Return the folders whose Markdown reads as commands, apart from those of `known` files."""
    taken = {os.path.dirname(path) for path in known}
    found: dict[str, None] = {}

    def is_for_another_use(directory: str, present: Mapping[str, bool]) -> bool:
        return bool(re.fullmatch(_OTHER_USES, os.path.basename(directory)))

    for directory, present, _ in project_directories(environment, is_for_another_use):
        parts = os.path.relpath(directory, environment.cwd).split(os.sep)
        if directory == environment.cwd or not taken.isdisjoint(lineage(directory)):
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
