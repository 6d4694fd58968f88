"""Comparing the installed agent's version with the one that its host models."""

import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterator

from slash_lsp.catalog.files import file_key
from slash_lsp.catalog.scan import is_within, lineage
from slash_lsp.hosts import all_hosts
from slash_lsp.hosts.base import Release
from slash_lsp.project.settings import SETTINGS_FILE

_PATIENCE_SECONDS = 15
_PROJECT_MARKS = (
    *(".git", ".hg", ".jj", ".svn", ".envrc", "mise.toml", ".mise.toml", "Makefile", "README.md"),
    *("package.json", "node_modules", "pyproject.toml", ".venv", "venv", SETTINGS_FILE),
)


def describe_version(release: Release, cwd: str, home: str) -> str:
    """Ask the agent for its version, away from the project, so that none of its code runs."""
    projects = list(_projects_around(cwd, home))

    def is_trusted(path: str) -> bool:
        # A link may lead into a project, or from one to any other program.
        places = {file_key(place) for place in lineage(path)} | set(lineage(file_key(path)))
        is_users = is_within(file_key(path), file_key(home))
        return os.path.isabs(path) and not any(
            project in places and not (is_users and is_within(file_key(home), project))
            for project in projects
        )

    folders = list(filter(is_trusted, os.get_exec_path()))
    search = os.pathsep.join(folders) or os.devnull  # An empty PATH means the current directory.
    program = next(filter(is_trusted, _programs(release.program, folders)), None)
    if not program:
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


def _projects_around(cwd: str, home: str) -> Iterator[str]:
    """Yield the working directory, and each folder above it that looks like a project."""
    marks = (
        *_PROJECT_MARKS,
        *(s for h in all_hosts() for s in (*h.patterns.signs, *h.patterns.weak_signs)),
    )
    start, home = file_key(cwd), file_key(home)
    for folder in {*lineage(start), *map(file_key, lineage(cwd))} - {home}:
        is_marked = any(os.path.lexists(os.path.join(folder, mark)) for mark in marks)
        is_start = folder == start and not is_within(home, start)
        if is_start or (is_marked and folder != os.path.dirname(folder)):
            yield folder


def _programs(name: str, folders: list[str]) -> Iterator[str]:
    """Yield each match in these folders. On Windows, `shutil.which` adds the current directory."""
    endings = os.environ.get("PATHEXT", ".EXE;.CMD").split(";") if os.name == "nt" else [""]
    paths = (os.path.join(folder, name + ending) for folder in folders for ending in endings)
    return (path for path in paths if os.path.isfile(path) and os.access(path, os.X_OK))
