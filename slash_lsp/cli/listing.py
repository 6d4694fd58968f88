"""`slash-lsp list`."""

import textwrap
from argparse import Namespace

from slash_lsp.base.text import one_line
from slash_lsp.catalog.entries import Entry
from slash_lsp.cli.context import open_project
from slash_lsp.cli.terminal import Piece, columns, complain, write_json, write_lines
from slash_lsp.index.precedence import label, winner_over
from slash_lsp.project import queries
from slash_lsp.project.view import HostView


def run(options: Namespace) -> int:
    view = open_project(options, is_one_off=True).main
    if options.json:
        write_json(queries.listing(view, include_inactive=options.all))
        return 1 if view.failures else 0
    entries = [entry for entry in view.catalog.entries if options.all or entry.status == "active"]
    builtins = [view.host.route.spelling(entry) for entry in entries if entry.kind == "builtin"]
    entries = [entry for entry in entries if entry.kind != "builtin"]
    entries.sort(key=lambda entry: (entry.name, entry.status != "active"))
    rows = columns([_row(view, entry) for entry in entries])
    lines: list[list[Piece]] = []
    for entry, row in zip(entries, rows, strict=True):
        lines.append(row)
        if note := _note(view, entry):
            lines.append([(f"    {view.environment.shorten(entry.path or '')}: {note}", "yellow")])
    # Built-ins are many and the same everywhere, so they get no rows of their own.
    summary = textwrap.wrap(f"Built in: {' '.join(sorted(builtins))}", 100, break_on_hyphens=False)
    write_lines([*lines, [], *([(line, "dim")] for line in summary)])
    for warning in view.warnings():
        complain(warning, "warning")
    return 1 if view.failures else 0


def _row(view: HostView, entry: Entry) -> list[tuple[str, str]]:
    usage = f"{view.host.route.spelling(entry)} {entry.hint or ''}"
    style = "bold" if entry.status == "active" else "dim strike"
    name = one_line(usage, max(40, len(entry.name) + 5))
    return [(name, style), (entry.origin.source, "cyan"), (one_line(entry.description, 80), "")]


def _note(view: HostView, entry: Entry) -> str | None:
    if entry.status == "not-loaded":
        return f"not loaded. {entry.reason}"
    winner = winner_over(view, entry) if entry.path else None
    if winner:
        return f"shadowed by {label(view, winner)}. {entry.reason or ''}"
    return f"shadowed. {entry.reason}" if entry.status == "shadowed" else None
