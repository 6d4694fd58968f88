"""`slash-lsp explain`."""

from argparse import Namespace

from slash_lsp.catalog.entries import Entry
from slash_lsp.cli.context import open_project
from slash_lsp.cli.terminal import Piece, complain, write_lines
from slash_lsp.index.name_index import name_index
from slash_lsp.index.precedence import interception_rule, label
from slash_lsp.project.view import HostView


def run(options: Namespace) -> int:
    view = open_project(options).main
    for failure in view.failures:
        complain(failure)
    route, name = view.host.route, options.name.lstrip("/$")
    sigils = list(dict.fromkeys(step.sigil for step in route.steps))
    sigils.sort(key=lambda sigil: not options.name.startswith(sigil))
    match = next(filter(None, (view.router.first_match(sigil + name) for sigil in sigils)), None)
    winner = match.entry if match else None
    candidates = view.catalog.named(name)
    if winner and winner not in candidates:
        candidates.append(winner)
    if not candidates:
        for warning in set(view.catalog.warnings) - set(view.failures):
            complain(warning, "warning")
        nearest = next(
            filter(None, (name_index(view, sigil).nearest(name) for sigil in sigils)), None
        )
        suggestion = (
            f" Did you mean {nearest}?" if nearest else " `slash-lsp doctor` shows where it looks."
        )
        complain(f"{view.host.agent} has no command named {name}.{suggestion}")
        return 1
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
    write_lines(lines)
    return 1 if view.failures else 0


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
