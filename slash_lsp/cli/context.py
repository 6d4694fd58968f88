"""`slash-lsp context`."""

from argparse import Namespace

from slash_lsp.cli.projects import note_package, open_project, report_failures
from slash_lsp.cli.terminal import complain, write_json, write_lines
from slash_lsp.features.context import contexts
from slash_lsp.project import queries
from slash_lsp.project.hosts_for import hosts_for


def run(options: Namespace) -> int:
    project = open_project(options)
    views = hosts_for(project)
    failures = report_failures(views)
    for warning in queries.warnings(views):
        if warning not in failures:
            complain(warning, "warning")
    if not (found := contexts(views)):
        complain(f"{views[0].host.agent} lists no skills to the model.")
        return 1
    if options.json:
        write_json(found[0].to_json())
        if others := ", ".join(each.view.host.name for each in found[1:]):
            complain(f"pass --host for the listing of {others}.", "note")
    else:
        # A terminal shows the end, so the summaries come last.
        details = (section for each in found for section in (each.quoted_text(), each.table()))
        sections = filter(None, (*details, *(each.summary() for each in found)))
        write_lines([[line] for section in sections for line in ("", *section)][1:])
        note_package(project)
    return 1 if failures else 0
