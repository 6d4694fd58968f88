"""Whether a subagent's file is the one that the agent uses, and if not, why."""

from collections.abc import Iterator

from slash_lsp.base.problems import Fix, Problem, Related, quoted
from slash_lsp.diagnostics.registry import PartFile, part_rule
from slash_lsp.diagnostics.rules.resolution import naming_link
from slash_lsp.index.precedence import is_other_edition, label, name_span


@part_rule
def not_loaded(file: PartFile) -> Iterator[Problem]:
    part = file.part
    if part.file and part.file.fault:
        yield part.file.fault.as_problem()
    elif part.status == "not-loaded" and not part.is_deliberate:
        # Where the file's own text is the cause, its diagnostic says so, at the right place.
        refusal = part.read().refusal if part.dialect else None
        if not refusal or refusal.message != part.reason:
            problem = Problem("not-loaded", name_span(part), part.reason or "")
            entries = file.view.catalog.in_file(part.file.key if part.file else None)
            if any(entry.status == "active" or entry.is_blocked for entry in entries):
                problem = problem._replace(severity="hint")  # It loads as a skill or command.
            yield naming_link(file.view, part, file.disk, problem)


@part_rule
def shadowed(file: PartFile) -> Iterator[Problem]:
    view, part = file.view, file.part
    winner = view.catalog.find_part(part.name) if part.status == "shadowed" else None
    if not winner or part.is_deliberate or winner.file is part.file:
        return
    if is_other_edition(winner, part):
        return
    outcome = f"The subagent {quoted(part.name)} is {label(view, winner)}, not this file."
    message = " ".join(filter(None, (outcome, part.reason, "Rename or remove one of them.")))
    # As a fact, so that an edit of the winner has this file checked again.
    is_copy = winner.file and part.file and winner.file.fact(str) == part.file.text
    problem = Problem("shadowed", name_span(part), message, "hint" if is_copy else None)
    if winner.path:
        fix = Fix(f"Open the winner, {view.environment.shorten(winner.path)}", open=winner.path)
        problem = problem._replace(
            fixes=(fix,), related=(Related(winner.path, "The copy that wins"),)
        )
    yield problem
