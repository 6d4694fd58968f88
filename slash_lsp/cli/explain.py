"""`slash-lsp explain`."""

from argparse import Namespace
from collections.abc import Sequence

from slash_lsp.catalog.entries import Entry
from slash_lsp.cli.projects import open_project, report_failures
from slash_lsp.cli.terminal import Piece, complain, write_lines
from slash_lsp.features.context import standing
from slash_lsp.hosts import host_names
from slash_lsp.index.name_index import name_index
from slash_lsp.index.precedence import interception_rule, label
from slash_lsp.pipeline.verdict import Verdict, verdict_on
from slash_lsp.project.detect import is_in_own_folder
from slash_lsp.project.hosts_for import hosts_for
from slash_lsp.project.packages import find_package_files
from slash_lsp.project.project import Project, scan_project
from slash_lsp.project.view import HostView


def run(options: Namespace) -> int:
    project = open_project(options)
    views = hosts_for(project)
    failures = report_failures(views)
    explainers = (_explained, _explained_subagent)
    sections = [
        lines for view in views for each in explainers if (lines := each(view, options.name))
    ]
    if not sections:
        for warning in {w for view in views for w in view.catalog.warnings} - set(failures):
            complain(warning, "warning")
        lack = "no agent in use has a" if views[1:] else f"{views[0].host.agent} has no"
        name = options.name.lstrip("/$")
        complain(f"{lack} command named {name}. {_advice(project, views, name)}")
        return 1
    write_lines([line for lines in sections for line in ([], *lines)][1:])
    return 1 if failures else 0


def _advice(project: Project, views: Sequence[HostView], name: str) -> str:
    """Point to another agent's file of this name, or else to the nearest name."""
    environment, asked = project.environment, [view.host for view in views]
    plan = project.plan._replace(guests=host_names(), packages=find_package_files(environment))
    everyone = scan_project(environment, plan, previous=project)
    elsewhere = [
        (bool(v.package), v.host not in asked, not is_in_own_folder(environment, v.host, p), v, e)
        for v in sorted(everyone.views, key=lambda v: v.host.reads_others) + everyone.all_views
        for e in v.catalog.definitions
        if e.kind != "hook"
        if (p := e.path) and e.status == "active" and f":{e.name}".endswith(f":{name}")
    ]
    if elsewhere:
        *_, view, entry = min(elsewhere, key=lambda found: found[:3])
        start, host = f"{environment.shorten(entry.path or '')} has that name, in a", view.host
        if view.package:
            return f"{start} package. Pass --installed."
        if (directory := view.environment.cwd) in everyone.nested:
            return f"{start} nested project. Run this in {environment.shorten(directory)}."
        if host in asked:
            return f"Did you mean {host.route.spelling(entry)}?"
        return (
            f"{start} folder that {host.agent} reads. Move or link it into one that "
            f"`slash-lsp doctor` lists, or pass --host {host.name}."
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
    verdict = _outcome(view, winner) if winner else "runs nothing"
    lines: list[list[Piece]] = [[(typed, "bold"), f" {verdict}, on the host {view.host.name}."]]
    for number, entry in enumerate(candidates, 1):
        status, reason = _status(view, entry, winner)
        style = "green" if entry == winner else "yellow"
        lines += ([], [f"{number}. ", (f"{status}: ", style), label(view, entry)])
        details = (entry.description, reason, _in_listing(view, entry, reason or ""))
        lines += ([f"   {line}"] for line in details if line)
    return lines


def _in_listing(view: HostView, entry: Entry, said: str) -> str | None:
    if not (found := standing(view, entry)):
        return None
    words, reason = found
    return f"{words}. {reason}" if reason and reason not in said else f"{words}."


def _explained_subagent(view: HostView, name: str) -> list[list[Piece]]:
    if not (candidates := view.catalog.parts_named(name)):
        return []
    winner = view.catalog.find_part(name)
    verdict = f"is the subagent {label(view, winner)}" if winner else "is no subagent that loads"
    lines: list[list[Piece]] = [[(name, "bold"), f" {verdict}, on the host {view.host.name}."]]
    for number, part in enumerate(sorted(candidates, key=lambda part: part is not winner), 1):
        status = ("wins: ", "green") if part is winner else (f"{part.status_in_words}: ", "yellow")
        lines += ([], [f"{number}. ", status, label(view, part)])
        reason = _in_sentences(verdict_on(view.router, part)) if part is winner else part.reason
        lines += ([f"   {line}"] for line in (part.description, reason) if line)
    return lines


def _outcome(view: HostView, winner: Entry) -> str:
    verdict, name = verdict_on(view.router, winner), label(view, winner)
    if verdict.state == "may-fail" or verdict.refusal or verdict.failure:
        return f"is {name}, which {'is ' * (verdict.state == 'runs')}{verdict.words}"
    return f"runs {name}"


def _in_sentences(verdict: Verdict) -> str:
    state = f"It {verdict.words}." if verdict.state in ("fails", "may-fail") else ""
    who = " and the ".join(verdict.callers)
    callers = f"{'The' if verdict.callers[1:] else 'Only the'} {who} can call it." if who else ""
    return " ".join(filter(None, (state, verdict.reason, callers)))


def _status(view: HostView, entry: Entry, winner: Entry | None) -> tuple[str, str | None]:
    if entry == winner:
        return "wins", _in_sentences(verdict_on(view.router, entry))
    if entry.status != "active":
        return entry.status_in_words, entry.reason
    if entry.former_name:
        return "renamed", entry.reason
    if winner and winner.kind != entry.kind:
        return "shadowed", interception_rule(view, winner, entry)
    return "shadowed", f"It answers to {view.host.route.spelling(entry)}."
