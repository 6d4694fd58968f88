"""Whose rules apply to a file or a message. The server, the command line and the API ask here."""

from collections.abc import Sequence

from slash_lsp.catalog.scan import is_within
from slash_lsp.formats import javascript
from slash_lsp.pipeline.requests import ExpandRequest
from slash_lsp.project.detect import is_in_home, is_in_own_folder, prompting_host
from slash_lsp.project.ownership import is_chat_file
from slash_lsp.project.project import Project
from slash_lsp.project.view import HostView

AMBIGUOUS = "ambiguous-host"


def hosts_for(project: Project, path: str = "", key: str | None = None) -> list[HostView]:
    """Return the views that apply to a document: never none.

    A command file has its judges. Any other text may call commands, and has the hosts that offer
    some; `receivers` picks among those. `key` is None for a document that is no file.
    """
    if own := judges(project, key):
        return own
    project = project.holder_of(key)
    if own := [view for view in project.views if view.catalog.hooks_in(key)]:
        return own[:1]
    prompting = None if project.settings.host else prompting_host(path)
    if view := project.view_named(prompting):
        return [view]
    is_text = key and not is_chat_file(project.views[0], path, key)
    if is_text and (view := _view_around(project, path)):
        return [view]
    views = project.views_in_use
    absorbed = {
        folder.root
        for view in views
        if view.host.reads_others
        for folder in view.host.patterns.folders
        if folder.kind == "file"
    }
    # An agent whose commands another has already listed is not listed again.
    return [v for v in views if v.host.reads_others or absorbed.isdisjoint(v.host.patterns.signs)]


def judges(project: Project, key: str | None) -> list[HostView]:
    """Return the views whose rules apply to a command or subagent; none for any other file."""
    project = project.holder_of(key)
    views = [v for v in project.views_of(key) if key in v.catalog.file_keys and not v.is_peer]
    if len(views) < 2:
        return views
    readers = [(view, entry) for view in views if (entry := view.catalog.defined_by(key))]
    if packaged := [(v, e) for v, e in readers if v.package and not e.origin.is_installed]:
        # TOML that one of a package's hosts passes over may be meant for another.
        meant = [view for view, entry in packaged if entry.dialect]
        return meant or [view for view, _ in packaged]
    first = min(readers, key=lambda pair: _rank(project, pair[0], pair[1].path or ""))[0]
    chosen = (first.host.name, *project.settings.also_check)
    loaders = [v for v, e in readers if e.status != "not-loaded" and v.host.name in chosen]
    return [first] if first in loaders else [first, *loaders[:1]]


def _rank(project: Project, view: HostView, path: str) -> tuple[bool, ...]:
    """Rank a host that reads a path. The lowest judges it, and among equals the first."""
    if project.settings.host:
        return ()
    host, environment = view.host, project.environment
    is_in_use = host.name in project.hosts.in_use
    counts = is_in_use or (host.name in project.hosts.at_home and is_in_home(environment, path))
    is_owner = is_in_own_folder(environment, host, path)
    return not (counts and host.reads_others), not is_owner, not is_in_use, not counts


def _view_around(project: Project, path: str) -> HostView | None:
    """Return the view of the command folder or package that another kind of file lies in."""
    if readers := [view for view in project.judging_views if not view.package and view.reads(path)]:
        return min(readers, key=lambda view: _rank(project, view, path))
    around = [v for v in project.views if v.catalog.packages and is_within(path, v.package or "")]
    nearest = max(around, key=lambda view: len(view.package or ""), default=None)
    inner = nearest.catalog.packages - {project.environment.cwd} if nearest else ()
    # Beside a package at the root, a document is more likely about the project's own commands.
    own = (
        e for v in project.views_in_use for e in v.catalog.entries if e.origin.level == "project"
    )
    return nearest if any(is_within(path, plugin) for plugin in inner) or not any(own) else None


def peers_for(project: Project, key: str) -> list[HostView]:
    """Return the other hosts that are set, on which a file must work as it does for its judges."""
    settings = project.settings
    if not (settings.also_check or (settings.host and len(project.views) > 1)):
        return []
    own = judges(project, key)
    if any(view.package for view in own):
        return [v for v in project.views_of(key) if v.is_peer and key in v.catalog.file_keys]
    others = filter(None, map(project.view_named, settings.also_check))
    return [view for view in others if view not in own]


def addressable(views: Sequence[HostView]) -> Sequence[HostView]:
    """Return the views that a message can go to. An agent that reads the others' takes all."""
    return [view for view in views if view.host.reads_others] or views


def receivers(views: Sequence[HostView], request: ExpandRequest) -> list[HostView]:
    """Return the view that gets a message, or each that has its name if their texts differ."""
    if len(views := addressable(views)) == 1:
        return list(views)
    text, interactive = javascript.trim(request.text), request.interactive
    answers = []
    for view in views:
        if match := view.router.first_match(text, interactive=interactive):
            if view.host.reads_others or match.entry.declaration.handler:
                return [view]
            answers.append((view, match.entry))
    if len(answers) < 2:
        near = (view for view in views if view.router.near_misses(text))
        return [answers[0][0] if answers else next(near, views[0])]
    from slash_lsp.pipeline import run

    texts = {run.expand(v.router, request).text if entry.dialect else None for v, entry in answers}
    return [view for view, _ in (answers if len(texts) > 1 else answers[:1])]


def ambiguity(views: Sequence[HostView]) -> str:
    *others, last = (f"{view.host.agent} (`{view.host.name}`)" for view in views)
    return (
        f"{', '.join(others)} and {last} each have this command, and give different text. "
        "Choose one with --host, or with `host` in .slash-lsp.toml."
    )
