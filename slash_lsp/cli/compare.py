"""`slash-lsp compare`."""

import shutil
from argparse import Namespace
from collections.abc import Collection, Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from slash_lsp.base.text import one_line, visible
from slash_lsp.cli.expand import further_warnings, message_text
from slash_lsp.cli.projects import note_package, project_at, report_failures, working_directory
from slash_lsp.cli.terminal import complain, write_json, write_lines
from slash_lsp.hosts import host_names
from slash_lsp.index.spellings import respelled
from slash_lsp.pipeline.records import ExpandResult, to_json
from slash_lsp.project import queries
from slash_lsp.project.hosts_for import addressable, hosts_for
from slash_lsp.project.view import HostView

_NARROWEST_COLUMN = 32


def run(options: Namespace) -> int:
    text = message_text(options.text)
    cwd = working_directory(options)
    project = project_at(options, cwd)
    chosen = project.settings.also_check
    if not chosen:
        options.also_check = host_names()
        project = project_at(options, cwd)
    names = (
        *(view.host.name for view in addressable(hosts_for(project))),
        *project.settings.also_check,
    )
    views = list(filter(None, map(project.view_named, dict.fromkeys(names))))
    others = respelled(views, text)
    messages = {name: message for name, (message, _) in others.items()}
    results = [(view, queries.preview(view, messages.get(view.host.name, text))) for view in views]
    failures = report_failures(views)
    status = 1 if failures else 0
    if options.json:
        write_json({view.host.name: to_json(result) for view, result in results})
        return status
    shown = [
        (view, result) for view, result in results if chosen or result.outcome != "passthrough"
    ]
    if not shown:
        complain("no host has a command for this message.")
        note_package(project)
        return 1
    width = max(shutil.get_terminal_size((120, 24)).columns, _NARROWEST_COLUMN * len(shown))
    uneven = _uneven_inclusions(shown)
    Console(width=width).print(_table(shown, uneven))
    files = {result.command.path for _, result in results if result.command}
    notes = [_absence(view, files) for view, result in results if result.outcome == "passthrough"]
    notes[:0] = (
        f"{view.host.name}: that file is called {view.host.route.spelling(other[1])}."
        for view in views
        if (other := others.get(view.host.name))
    )
    write_lines(
        [note]
        for note in (_verdict([result for _, result in shown], uneven), *uneven.values(), *notes)
    )
    return status


def _uneven_inclusions(shown: Sequence[tuple[HostView, ExpandResult]]) -> dict[str, str]:
    """Explain each shell command or file inclusion that only some of the hosts act on."""
    texts = {view.host.name: result.text or "" for view, result in shown}
    acted = {
        view.host.name: queries.inclusions_of(view, result).written_in(result.text or "")
        for view, result in shown
    }
    notes = {}
    for item in sorted(set().union(*acted.values())):
        acting = [host for host in acted if item in acted[host]]
        if others := [host for host, text in texts.items() if item in text and host not in acting]:
            effect = (
                f"run or attached on {', '.join(acting)}, but sent as text on {', '.join(others)}"
            )
            notes[item] = f"{one_line(item, 80)} is {effect}."
    return notes


def _verdict(results: Sequence[ExpandResult], uneven: Collection[str]) -> str:
    if all(result.text is None for result in results):
        return "No host gives any text."
    if len(results) == 1:
        return "Only one host has this command."
    is_same = len({_words(result.text or result.outcome) for result in results}) == 1 and not uneven
    return "The text is the same, blank space aside." if is_same else "`!` marks lines that differ."


def _words(text: str) -> str:
    return "".join(text.split())


def _table(shown: Sequence[tuple[HostView, ExpandResult]], uneven: Collection[str]) -> Table:
    table = Table(box=box.SQUARE, show_lines=True)
    for view, _ in shown:
        table.add_column(view.host.name, overflow="fold", ratio=1)
    table.add_row(*(Text(visible(_source(*column)), "cyan") for column in shown))
    texts = [result.text or "" for _, result in shown]
    lines = ({_words(line) for line in text.split("\n")} for text in texts)
    marks = {_words(line) for item in uneven for line in item.split("\n")} - {""}
    common = {line for line in set.intersection(*lines) if not any(m in line for m in marks)} | {""}
    table.add_row(*(_marked(result, common) for _, result in shown))
    warnings = ["\n".join(further_warnings(result)) for _, result in shown]
    if any(warnings):
        table.add_row(*(Text(visible(each), "dim") for each in warnings))
    return table


def _source(view: HostView, result: ExpandResult) -> str:
    command = result.command
    return (
        view.environment.shorten(command.path or command.source) if command else "no such command"
    )


def _marked(result: ExpandResult, common: set[str]) -> Text:
    if result.text is None:
        return Text(
            visible(f"! {result.outcome}: {result.stages[-1].detail if result.stages else ''}"),
            "red",
        )
    lines = (
        Text(f"  {line}") if _words(line) in common else Text(f"! {line}", "yellow")
        for line in visible(result.text.replace("\r\n", "\n").rstrip()).split("\n")
    )
    return Text("\n").join(lines)


def _absence(view: HostView, files: set[str | None]) -> str:
    for entry in view.catalog.entries:
        if entry.path and entry.path in files:
            if entry.status == "active":
                return f"{view.host.name}: that file is called {view.host.route.spelling(entry)}."
            return f"{view.host.name}: that file does not run. {entry.reason}"
    return f"{view.host.name}: no such command."
