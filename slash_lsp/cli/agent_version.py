"""Comparing the installed agent's version with the one that its host models."""

import os
import re
import shutil
import subprocess
import tempfile

from slash_lsp.catalog.files import file_key
from slash_lsp.catalog.scan import is_within
from slash_lsp.hosts.base import Release

_PATIENCE_SECONDS = 15


def describe_version(release: Release, project: str, home: str) -> str:
    """Ask the agent for its version, away from the project, so that none of its code runs."""
    root = file_key(project)

    def is_trusted(path: str) -> bool:
        is_projects = is_within(file_key(path), root) and not is_within(file_key(home), root)
        return os.path.isabs(path) and not is_projects

    search = os.pathsep.join(filter(is_trusted, os.get_exec_path()))
    program = shutil.which(release.program, path=search)
    if not program or not is_trusted(program):
        where = " outside the project" if shutil.which(release.program) else ""
        return f"`{release.program}` is not on PATH{where}; {release.version} is modelled"
    try:
        with tempfile.TemporaryDirectory() as elsewhere:
            answer = subprocess.run(
                [program, "--version"],
                cwd=elsewhere,
                env=os.environ | {"PATH": search},
                input=b"",
                capture_output=True,
                timeout=_PATIENCE_SECONDS,
                check=False,
            )
        found = re.search(rb"\d+\.\d+\.\d+", answer.stdout or answer.stderr)
    except (OSError, subprocess.TimeoutExpired):
        found = None
    if not found:
        return f"{program} did not tell its version; {release.version} is modelled"
    if (version := found[0].decode()) == release.version:
        return f"{version} is installed, as modelled"
    return f"{version} is installed, but {release.version} is modelled, so results may differ"
