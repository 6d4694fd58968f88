"""The lenses that say whether a command runs, and whether a package loads."""

import os
from collections.abc import Iterator
from typing import NamedTuple

from slash_lsp.base.text import Span, one_line
from slash_lsp.catalog.entries import Entry
from slash_lsp.catalog.files import file_key
from slash_lsp.catalog.parts import Part
from slash_lsp.catalog.scan import is_within
from slash_lsp.features.context import standing
from slash_lsp.index.budgets import listed_as
from slash_lsp.index.documents import Document
from slash_lsp.index.precedence import label, winner_over
from slash_lsp.pipeline.verdict import verdict_on
from slash_lsp.project.project import Project
from slash_lsp.project.view import HostView

_MOST_LENSES = 200


class Lens(NamedTuple):
    title: str
    opens: str | None = None
    """The path that the lens opens. Without one, it previews the file."""
    span: Span = Span(0, 0)
    shows_context: bool = False


def lenses(project: Project, view: HostView, document: Document) -> list[Lens]:
    found = list(_package_lenses(project, document.key))
    for entry in view.catalog.definitions_in(document.key or "")[:_MOST_LENSES]:
        status = _status(view, entry)
        if not (span := entry.declaration.span):
            found += (
                (status, Lens("Preview"), *_listing_lenses(view, entry)) if entry.dialect else ()
            )
        elif entry.file and entry.file.text == document.text:
            found.append(status._replace(opens=status.opens or entry.path, span=span))
    for part in view.catalog.parts_in(document.key)[:_MOST_LENSES]:
        if part.file and (not part.span or part.file.text == document.text):
            found.append(_subagent_status(view, part))
    for hook in view.catalog.hooks_in(document.key)[:_MOST_LENSES]:
        if hook.span and hook.file and hook.file.text == document.text:
            status_words = "loaded" if hook.status == "active" else hook.status_in_words
            found.append(Lens(f"Hook on {hook.name}: {status_words}", hook.path, hook.span))
    # VS Code would draw `$(name)` as an icon.
    return [lens._replace(title=one_line(lens.title, 200).replace("$(", "$ (")) for lens in found]


def _status(view: HostView, entry: Entry) -> Lens:
    typed = view.host.route.spelling(entry)
    if winner := winner_over(view, entry):
        return Lens(f"{typed}: shadowed by {label(view, winner)}", winner.path)
    verdict = verdict_on(view.router, entry)
    count = len(view.router.losers(entry)) if verdict.callers else 0
    return Lens(f"{typed}: {verdict.words}" + (f", shadows {count}" if count else ""))


def _listing_lenses(view: HostView, entry: Entry) -> Iterator[Lens]:
    # A command is there to be typed, so its place in the listing matters only once it is lost.
    is_notable = entry.kind == "skill" or ((found := listed_as(view, entry)) and found[1].missing)
    if is_notable and (words := standing(view, entry)):
        yield Lens(words[0], shows_context=True)


def _subagent_status(view: HostView, part: Part) -> Lens:
    winner = winner_over(view, part)
    words = verdict_on(view.router, part).words
    status = f"{words} by {label(view, winner)}" if winner else words
    opens = (winner.path if winner else None) or part.path
    return Lens(f"Subagent {part.name}: {status}", opens, part.span or Span(0, 0))


def _package_lenses(project: Project, key: str | None) -> Iterator[Lens]:
    """On a manifest, say how many commands and skills each host loads from its package."""
    for directory, name in project.plan.packages.manifests if key in project.config_files else ():
        if file_key(path := os.path.join(directory, name)) != key:
            continue
        for view in project.views:
            if name in view.host.patterns.manifests and is_within(directory, view.package or path):
                own = [e for e in view.catalog.entries if e.path and is_within(e.path, directory)]
                loaded = sum(entry.status != "not-loaded" for entry in own)
                has_failed = any(p.severity == "error" for p in view.catalog.problems_in(key or ""))
                verdict = f"loads {loaded} of {len(own)} commands and skills"
                verdict = "refuses this" if has_failed and not loaded else verdict
                yield Lens(f"{view.host.agent} {verdict}", path)
                break
