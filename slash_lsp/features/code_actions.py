"""Code actions at a position in a document."""

from collections.abc import Sequence

from slash_lsp.base.problems import Fix, Problem
from slash_lsp.base.text import Span, first_line, line_around
from slash_lsp.catalog.entries import Entry
from slash_lsp.diagnostics.autofix import Trials, harms_another_agent
from slash_lsp.diagnostics.engine import diagnose
from slash_lsp.diagnostics.suppressions import ignoring_fix
from slash_lsp.edits.hints import write_hint
from slash_lsp.index.documents import Document
from slash_lsp.index.parameters import usage
from slash_lsp.project.project import Project
from slash_lsp.project.view import HostView


def fixes_at(
    project: Project, views: Sequence[HostView], document: Document, selection: Span
) -> list[tuple[Fix, Problem | None]]:
    """Return the fixes for problems on the selection's lines, but none that harms another agent.

    Whole lines count, because in a terminal the cursor is seldom on the problem.
    """
    view = views[0]
    text, entry = document.text, document.definition(view)
    if entry and entry.file and not entry.file.fault and entry.file.text != text:
        return []  # The project lags behind the buffer, so its edits would be misplaced.
    lines = Span(line_around(text, selection.start).start, line_around(text, selection.end).end)

    def is_near(span: Span) -> bool:
        return span.start <= lines.end and lines.start <= span.end

    problems = [problem for problem in diagnose(project, document, views) if is_near(problem.span)]
    problems.sort(key=lambda problem: not problem.span.touches(selection.start))
    offers: list[tuple[Fix, Problem | None]] = [(fix, p) for p in problems for fix in p.fixes]
    for problem in {problem.code: problem for problem in problems}.values():
        if entry and (fix := ignoring_fix(entry, problem.code)):
            offers.append((fix, problem))
    if isinstance(entry, Entry) and not entry.hint:
        places = (first_line(text), *(item.span for item in usage(entry).meant))
        offers += ((fix, None) for fix in write_hint(entry) if any(map(is_near, places)))
    trials: Trials = {}

    def is_harmless(fix: Fix, problem: Problem | None) -> bool:
        own = next((each for each in views if problem and each.host.name == problem.host), view)
        return not harms_another_agent(project, own, document.key or "", fix, trials)

    return [offer for offer in offers if is_harmless(*offer)]
