"""`slash-lsp explain`."""

from argparse import Namespace
from collections.abc import Sequence

from slash_lsp.catalog.entries import Entry
from slash_lsp.cli.context import open_project
from slash_lsp.cli.terminal import Piece, complain, write_lines
from slash_lsp.hosts import host_names
from slash_lsp.index.name_index import name_index
from slash_lsp.index.precedence import interception_rule, label
from slash_lsp.project.detect import is_in_own_folder
from slash_lsp.project.hosts_for import hosts_for
from slash_lsp.project.project import Project
from slash_lsp.project.view import HostView


def run(options: Namespace) -> int:
    project = open_project(options)
    views = hosts_for(project)
    failures = [failure for view in views for failure in view.failures]
    for failure in failures:
        complain(failure)
    sections = [lines for view in views if (lines := _explained(view, options.name))]
    if not sections:
        for warning in {w for view in views for w in view.catalog.warnings} - set(failures):
            complain(warning, "warning")
        name, agents = options.name.lstrip("/$"), " or ".join(view.host.agent for view in views)
        complain(f"{agents} has no command named {name}. {_advice(project, views, name)}")
        return 1
    write_lines([line for lines in sections for line in ([], *lines)][1:])
    return 1 if failures else 0


def _advice(project: Project, views: Sequence[HostView], name: str) -> str:
    """Point to another agent's file of this name, or else to the nearest name."""
    everyone = project.with_guests(host_names())
    elsewhere = [
        (not is_in_own_folder(view.environment, view.host, entry.path), entry.path, view.host)
        for view in everyone.views
        for entry in view.catalog.named(name)
        if entry.path and entry.status == "active"
    ]
    if elsewhere:
        _, path, host = min(elsewhere, key=lambda found: (found[0], found[2].reads_others))
        return (
            f"{project.environment.shorten(path)} has that name, in a folder that {host.agent} "
            "reads. Move or link it into one that `slash-lsp doctor` lists, "
            f"or pass --host {host.name}."
        )
    nearest = (
        name_index(v, step.sigil).nearest(name) for v in views for step in v.host.route.steps
    )
    found = next(filter(None, nearest), None)
    return f"Did you mean {found}?" if found else "`slash-lsp doctor` shows where it looks."


def _explained(view: HostView, given: str) -> list[list[Piece]]:
    route, name = view.host.route, given.lstrip("/$")
    sigils = list(dict.fromkeys(step.sigil for step in route.steps))
    sigils.sort(key=lambda sigil: not given.startswith(sigil))
    match = next(filter(None, (view.router.first_match(sigil + name) for sigil in sigils)), None)
    winner = match.entry if match else None
    candidates = view.catalog.named(name)
    if winner and winner not in candidates:
        candidates.append(winner)
    if not candidates:
        return []
    candidates.sort(
        key=lambda entry: (entry != winner, route.steps.index(route.step_for(entry.kind)))
    )
    typed = route.spelling(winner or candidates[0], name)
    verdict = f"runs {label(view, winner)}" if winner else "runs nothing"
    lines: list[list[Piece]] = [[(typed, "bold"), f" {verdict}, on the host {view.host.name}."]]
    for number, entry in enumerate(candidates, 1):
        status, reason = _status(view, entry, winner)
        style = "green" if entry == winner else "yellow"
        lines += ([], [f"{number}. ", (f"{status}: ", style), label(view, entry)])
        lines += ([f"   {line}"] for line in (entry.description, reason) if line)
    return lines


def _status(view: HostView, entry: Entry, winner: Entry | None) -> tuple[str, str | None]:
    if entry == winner:
        refusal = entry.read().refusal if entry.dialect else None
        return "wins", f"It cannot run. {refusal.message}" if refusal else None
    if entry.status != "active":
        return entry.status_in_words, entry.reason
    if entry.former_name:
        return "renamed", entry.reason
    if winner and winner.kind != entry.kind:
        return "shadowed", interception_rule(view, winner, entry)
    return "shadowed", f"It answers to {view.host.route.spelling(entry)}."
