"""`slash-lsp doctor`."""

import os
import platform
import tempfile
from argparse import Namespace
from collections import Counter

from slash_lsp.base.version import __version__
from slash_lsp.cli.agent_version import describe_version
from slash_lsp.cli.projects import open_project
from slash_lsp.cli.terminal import columns, complain, write_lines
from slash_lsp.pipeline.scripts import find_runtime
from slash_lsp.project import queries
from slash_lsp.project.project import Project
from slash_lsp.project.view import HostView


def run(options: Namespace) -> int:
    project = open_project(options)
    settings, environment, views = project.settings, project.environment, project.views_in_use
    facts = [
        ("Version", f"slash-lsp {__version__} on Python {platform.python_version()}"),
        ("Project", environment.cwd),
    ]
    for view, reason in queries.hosts_and_reasons(project, "--host"):
        facts.append(("Host", f"{view.host.name} ({reason})"))
        if release := view.host.release:
            facts.append(("Agent", describe_version(release, environment.cwd, environment.home)))
    runs_scripts = any(step.runs_scripts for view in views for step in view.host.route.steps)
    facts += (
        ("Settings", environment.shorten(settings.path) if settings.path else "no .slash-lsp.toml"),
        ("Packages", _packages(project)),
        ("Nested", ", ".join(map(environment.shorten, project.nested))),
        ("Watcher", _watcher_status(project)),
        ("Scripts", _runtime_status() if runs_scripts else ""),
    )
    write_lines(columns([[(name, "bold"), (value, "")] for name, value in facts if value]))
    for view in views:
        heading = f"Directories, in the order that {view.host.agent} searches them"
        write_lines([[], [(heading, "bold")], *columns(_directories(view))])
    for warning in queries.warnings(views):
        complain(warning, "warning")
    return 1 if any(view.failures for view in views) else 0


def _packages(project: Project) -> str:
    counts: Counter[str] = Counter()
    for view in (view for view in project.views if view.package and not view.is_peer):
        counts[f"for {view.host.name}"] += len(view.catalog.packages)
        counts["folders of loose skills"] += not view.catalog.packages
    return ", ".join(f"{count} {what}" for what, count in counts.items() if count) or "none"


def _directories(view: HostView) -> list[list[tuple[str, str]]]:
    counts: dict[tuple[str, str | None], Counter[str]] = {}
    for entry in view.catalog.definitions:
        tally = counts.setdefault((entry.kind, entry.origin.directory), Counter())
        tally[entry.status_in_words] += 1
    rows = []
    for kind, directory in dict.fromkeys((o.kind, o.directory or "") for o in view.catalog.origins):
        tally = counts.get((kind, directory), Counter())
        summary = ", ".join(f"{count} {status}" for status, count in tally.items())
        summary = summary or ("0" if os.path.isdir(directory) else "does not exist")
        style = "" if tally else "dim"
        rows.append([(kind, style), (view.environment.shorten(directory), style), (summary, style)])
    return rows


def _watcher_status(project: Project) -> str:
    """Say whether files can be watched. It sets up a real watch, to meet the system's limits."""
    import watchfiles

    directories = project.footprint.directories
    try:
        with tempfile.TemporaryDirectory() as spare:
            next(
                watchfiles.watch(
                    spare, *directories, recursive=False, rust_timeout=1, yield_on_timeout=True
                )
            )
    except (OSError, RuntimeError, ValueError) as error:
        return f"unavailable ({error}); the server will poll"
    return f"works; {len(directories)} directories to watch"


def _runtime_status() -> str:
    if not (runtime := find_runtime()):
        return "neither bun nor node is on PATH, so custom commands cannot run"
    program = runtime[0]
    if os.path.basename(program).startswith("bun"):
        return f"bun at {program}; they run only with trust"
    return f"node at {program}; they run only with trust, and TypeScript may need bun"
