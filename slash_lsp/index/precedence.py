"""Pointing at a command, and at the one that beats it."""

from slash_lsp.base.problems import quoted
from slash_lsp.base.text import Span, first_line
from slash_lsp.catalog.entries import Entry, Kind
from slash_lsp.catalog.parts import Definition, Part
from slash_lsp.catalog.scan import is_within
from slash_lsp.index.paths import names_package
from slash_lsp.project.view import HostView

_KIND_NAMES: dict[Kind, str] = {
    "builtin": "built-ins",
    "extension": "extension commands",
    "custom": "custom commands",
    "skill": "skills",
    "file": "file commands",
    "bundled": "bundled commands",
    "template": "prompt templates",
    "workflow": "workflows",
}


def name_span(entry: Definition) -> Span:
    """Return the span where a file says its name, or else its first line."""
    if entry.span:
        return entry.span
    if not entry.dialect:
        return first_line(entry.file.text) if entry.file else Span(0, 0)
    prompt = entry.read()
    return entry.dialect.name_span(prompt) or first_line(prompt.text)


def label(view: HostView, entry: Definition) -> str:
    if entry.path:
        return f"{view.environment.shorten(entry.path)} ({entry.origin.label})"
    return f"the {entry.origin.label} {quoted(view.host.route.spelling(entry))}"


def winner_over(view: HostView, loser: Definition) -> Definition | None:
    if isinstance(loser, Part):
        return view.catalog.find_part(loser.name) if loser.status == "shadowed" else None
    rivals = view.catalog.named(loser.name)
    winners = (e for e in rivals if (e.path, e.kind) == (loser.shadowed_by, loser.kind))
    return next(winners, None) if loser.status == "shadowed" else view.router.interceptor(loser)


def interception_rule(view: HostView, winner: Entry, loser: Entry) -> str:
    rule = f"{view.host.agent} tries {_KIND_NAMES[winner.kind]} before {_KIND_NAMES[loser.kind]}."
    route = view.host.route
    if loser.origin.package and loser.origin.package == winner.origin.package:
        return rule
    if loser.origin.package and route.step_for(loser.kind) is route.step_for(winner.kind):
        return f"{view.host.agent} ranks a plugin's below others of its name."
    if winner.declaration.takes_arguments:
        return rule
    return f"{rule} This one runs only when it is given arguments."


def is_other_edition(winner: Definition, loser: Definition) -> bool:
    """Whether a published plugin loses to a copy of itself that lies within it.

    A marketplace may list the copy while the repository stays a plugin too. Users install one.
    """
    ours, theirs = loser.origin, winner.origin
    if not (ours.is_published and theirs.is_published and ours.package == theirs.package):
        return False
    root = next(filter(names_package, ours.variables), "")
    outer, inner = ours.variables.get(root), theirs.variables.get(root)
    return bool(outer and inner and outer != inner and is_within(inner, outer))
