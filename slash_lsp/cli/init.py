"""`slash-lsp init`."""

import os
from argparse import Namespace

from slash_lsp.cli.context import working_directory
from slash_lsp.cli.terminal import complain, write_lines
from slash_lsp.edits.settings import create_settings
from slash_lsp.hosts import DEFAULT_HOST, LOOSE_SKILLS_HOST, all_hosts
from slash_lsp.project.detect import hosts_in_use, likely_command_folders
from slash_lsp.project.packages import find_package_files
from slash_lsp.project.project import current_environment, scan_project
from slash_lsp.project.settings import SETTINGS_FILE


def run(options: Namespace) -> int:
    cwd = working_directory(options)
    path = os.path.join(cwd, SETTINGS_FILE)
    if os.path.lexists(path):
        complain(f"{path} already exists, and was left as it is. Edit it, or remove it first.")
        return 1
    environment = current_environment(cwd)
    found = [host.name for host in hosts_in_use(environment)]
    packages = find_package_files(environment)
    published = scan_project(environment, {}, packages=packages)
    known = (entry.path for view in published.views[1:] for entry in view.catalog.entries)
    folders = likely_command_folders(environment, list(filter(None, known)))
    publishers = [
        host.name for host in all_hosts() if packages.directories(host.patterns.manifests)
    ]
    usual = LOOSE_SKILLS_HOST if folders or packages.skills else DEFAULT_HOST
    host = options.host or next(iter(found or publishers), usual)
    others = [name for name in found if name != host]
    try:
        create_settings(path, host, others, folders)
    except OSError as error:
        complain(f"cannot write {path}: {error.strerror}.")
        return 1
    basis = f"found signs of {', '.join(found)}" if found else "found no agent's folder"
    also = f", also checking {', '.join(others)}" if others else ""
    write_lines([[f"Wrote {SETTINGS_FILE} with the host {host}{also} ({basis})."]])
    if outer := published.main.settings.path:
        complain(
            f"here it replaces {outer}, none of whose settings apply. Copy any that you need.",
            "warning",
        )
    if folders:
        listed = ", ".join(folders)
        write_lines([[f"`commandDirs` lists likely commands: {listed}. Remove any that are not."]])
    return 0
