"""`slash-lsp list`."""

import textwrap
from argparse import Namespace
from collections.abc import Sequence

from slash_lsp.base.text import one_line
from slash_lsp.catalog.parts import Definition, Part
from slash_lsp.cli.projects import note_package, open_project
from slash_lsp.cli.terminal import Piece, columns, complain, write_json, write_lines
from slash_lsp.index.precedence import label, winner_over
from slash_lsp.pipeline.verdict import verdict_on
from slash_lsp.project import queries
from slash_lsp.project.hosts_for import hosts_for
from slash_lsp.project.view import HostView


def run(options: Namespace) -> int:
    views = hosts_for(project := open_project(options))
    if options.json:
        write_json(queries.listing(views, include_inactive=options.all))
    else:
        _write_table(views, include_inactive=options.all)
        for warning in queries.warnings(views):
            complain(warning, "warning")
        note_package(project)
    return 1 if any(view.failures for view in views) else 0


def _write_table(views: Sequence[HostView], *, include_inactive: bool) -> None:
    listed = queries.listed(views, include_inactive=include_inactive)
    own = [(view, entry) for view, entry in listed if not _is_built_in(entry)]
    own.sort(key=lambda pair: (pair[1].name, pair[1].status != "active"))
    # In one pass, so that each file is parsed once.
    cells = [(_row(v, entry, names_host=len(views) > 1), _note(v, entry)) for v, entry in own]
    rows = columns([row for row, _ in cells])
    lines: list[list[Piece]] = []
    for (view, entry), row, (_, note) in zip(own, rows, cells, strict=True):
        lines.append(row)
        if note:
            lines.append([(f"    {view.environment.shorten(entry.path or '')}: {note}", "yellow")])
    # Built-ins are many and the same everywhere, so they get no rows of their own.
    for view in views:
        names = (
            view.host.route.spelling(e) for v, e in listed if v is view and e.kind == "builtin"
        )
        heading = f"Built into {view.host.agent}" if len(views) > 1 else "Built in"
        summary = textwrap.wrap(
            f"{heading}: {' '.join(sorted(names))}", 100, break_on_hyphens=False
        )
        lines += ([(line, "dim")] for line in ("", *summary))
    write_lines(lines)


def _is_built_in(entry: Definition) -> bool:
    return not entry.path if isinstance(entry, Part) else entry.kind == "builtin"


def _row(view: HostView, entry: Definition, *, names_host: bool) -> list[tuple[str, str]]:
    noun = "(hook)" if entry.kind == "hook" else "(subagent)"
    hint = noun if isinstance(entry, Part) else entry.hint
    usage = f"{view.host.route.spelling(entry)} {hint or ''}"
    style = "bold" if entry.status == "active" else "dim strike"
    name = one_line(usage, max(40, len(entry.name) + (11 if isinstance(entry, Part) else 5)))
    host = [(view.host.name, "magenta")] if names_host else []
    return [
        (name, style),
        *host,
        (entry.origin.source, "cyan"),
        (one_line(entry.description, 80), ""),
    ]


def _note(view: HostView, entry: Definition) -> str | None:
    verdict = verdict_on(view.router, entry)
    if verdict.state == "runs":
        # Keeping a command from the model changes nothing for whoever reads this list.
        is_notable = verdict.reason and "user" not in verdict.callers
        return f"{verdict.words}. {verdict.reason}" if is_notable else None
    winner = winner_over(view, entry) if verdict.state == "shadowed" else None
    if winner and not entry.path:
        return f"shadowed. {entry.reason}" if entry.status == "shadowed" else None
    by = f" by {label(view, winner)}" if winner else ""
    return f"{verdict.words}{by}. {verdict.reason or ''}"
