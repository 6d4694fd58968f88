"""What the server, the command line, the Python API and the editor plugins ask of the core."""

from collections.abc import Sequence
from threading import Event
from typing import Any

from slash_lsp.catalog.parts import Definition
from slash_lsp.catalog.walk import SKILL_FILE
from slash_lsp.hosts import all_hosts
from slash_lsp.pipeline import run
from slash_lsp.pipeline.records import Command, ExpandResult, describe, failed, to_json
from slash_lsp.pipeline.replies import Trust
from slash_lsp.pipeline.requests import ExpandRequest
from slash_lsp.pipeline.routing import Router
from slash_lsp.project.hosts_for import AMBIGUOUS, ambiguity, receivers
from slash_lsp.project.project import Project
from slash_lsp.project.settings import SETTINGS_FILE
from slash_lsp.project.view import HostView
from slash_lsp.prompts.inclusions import Inclusions


def hosts_and_reasons(project: Project, overrider: str) -> list[tuple[HostView, str]]:
    """Return the hosts that apply, and why. `overrider` names what overrides the settings file."""
    settings, shorten = project.settings, project.environment.shorten
    if not settings.host:
        return [(view, project.hosts.in_use[view.host.name]) for view in project.views_in_use]
    source = overrider if "host" in project.plan.overrides else shorten(settings.path or "")
    if settings.stored_host not in (None, settings.host):
        source += f", in place of {settings.stored_host} in {shorten(settings.path or '')}"
    return [(project.views[0], f"from {source}")]


def listed(
    views: Sequence[HostView], *, include_inactive: bool
) -> list[tuple[HostView, Definition]]:
    """Return the commands that run, or else every command and subagent."""
    if include_inactive:
        return [(view, each) for view in views for each in view.catalog.definitions]
    return [(view, e) for view in views for e in view.catalog.entries if e.status == "active"]


def commands(views: Sequence[HostView], *, include_inactive: bool = False) -> list[Command]:
    pairs = listed(views, include_inactive=include_inactive)
    return [describe(view.router, entry) for view, entry in pairs]


def warnings(views: Sequence[HostView]) -> list[str]:
    return list(dict.fromkeys(warning for view in views for warning in view.warnings()))


def listing(views: Sequence[HostView], *, include_inactive: bool = False) -> dict[str, Any]:
    rows = to_json(commands(views, include_inactive=include_inactive))
    return {"host": views[0].host.name, "commands": rows, "warnings": warnings(views)}


def expand(
    views: Sequence[HostView],
    request: ExpandRequest,
    cancelled: Event | None = None,
    *,
    runs_scripts: bool = True,
) -> ExpandResult:
    """Expand a message on the host that gets it. Scripts run only if they are also trusted."""
    view, *rivals = receivers(views, request)
    if rivals:
        return failed(AMBIGUOUS, ambiguity([view, *rivals]))
    is_trusted = runs_scripts and view.settings.trust_scripts
    return run.expand(
        view.router, request, Trust(view.environment.cwd, cancelled) if is_trusted else None
    )


def router_for(views: Sequence[HostView], request: ExpandRequest) -> Router:
    return receivers(views, request)[0].router


def preview(view: HostView, message: str) -> ExpandResult:
    """An expansion that nobody asked for, which therefore never runs a script."""
    return run.expand(view.router, ExpandRequest(message))


def inclusions_of(view: HostView, result: ExpandResult) -> Inclusions:
    """Return what the host would put into a result's text, besides the arguments."""
    named = view.catalog.named(result.command.name) if result.command else []
    dialects = (e.dialect for e in named if result.command and e.path == result.command.path)
    return dialect.inclusions if (dialect := next(dialects, None)) else Inclusions()


def unrun_shell(view: HostView, result: ExpandResult) -> list[str]:
    """Return the shell commands that the host would have run, and the text still holds."""
    return [each.command for each in inclusions_of(view, result).shell_commands(result.text or "")]


def describe_hosts() -> dict[str, object]:
    """Return the hosts and their files, so that editor plugins keep no lists of their own."""
    hosts = all_hosts()
    patterns = [host.patterns for host in hosts]
    files = (glob for each in patterns for glob in each.globs())
    prompt_files = (f"**/{glob}" for each in patterns for glob in each.prompt_files)
    roots = (root for each in patterns for root in each.roots)
    return {
        "hosts": [{"name": host.name, "agent": host.agent} for host in hosts],
        "files": list(dict.fromkeys((*files, f"**/{SKILL_FILE}", f"**/{SETTINGS_FILE}"))),
        "promptFiles": list(dict.fromkeys(prompt_files)),
        "projectMarkers": list(dict.fromkeys((*roots, SETTINGS_FILE))),
    }
