"""Starting a command or a skill: whose it is, where it goes, and that it will run."""

import os
import re
from typing import Literal, NamedTuple

from slash_lsp.base.problems import InputError, quoted
from slash_lsp.catalog.entries import Kind, Origin
from slash_lsp.catalog.files import SourceFile, file_key
from slash_lsp.catalog.scan import Scan
from slash_lsp.edits.naming import new_file, refusal
from slash_lsp.edits.reach import Reach
from slash_lsp.edits.writing import create_file
from slash_lsp.hosts import all_hosts, get_host
from slash_lsp.hosts.base import Folder, Host
from slash_lsp.index.precedence import label
from slash_lsp.project.detect import find_signs, folder_with
from slash_lsp.project.project import Project
from slash_lsp.project.settings import SETTINGS_FILE
from slash_lsp.project.view import HostView

NewKind = Literal["command", "skill"]
_KINDS: dict[NewKind, Kind] = {"command": "file", "skill": "skill"}
# The Agent Skills standard. Some hosts take more, but others read their folders too.
SKILL_NAME = r"(?=.{1,64}$)[a-z0-9]+(?:-[a-z0-9]+)*"


class Created(NamedTuple):
    path: str
    typed: str
    host: Host


class UndecidedHostError(Exception):
    """The project does not show which agent a new file is for."""

    def __init__(self, reason: str, hosts: list[Host]) -> None:
        super().__init__(reason)
        self.hosts = hosts


def create(project: Project, kind: NewKind, name: str, host_name: str | None = None) -> Created:
    """Write a file that answers to `name`. Raises InputError to refuse, or UndecidedHostError."""
    host = get_host(host_name) if host_name else _choose_host(project, kind)
    if not own_folders(host, _KINDS[kind]):
        raise InputError("not-loaded", f"{host.agent} has no command files. Make a skill instead.")
    project = as_started_for(project, host)
    view = project.view_named(host.name)
    assert view, "it was scanned for this host"
    origin = _origin(view, kind)
    name = _checked_name(host, origin, kind, name)
    path, text = new_file(host, origin, name)
    shown, reach = project.environment.shorten(path), Reach.of(project.environment, project.root)
    if reach.project == reach.home:
        raise refusal("Your home is no project. Go to one first.")
    if not reach.is_in_project(file_key(path)):
        raise refusal(f"A link leads {shown} out of the project.")
    typed = _require_running(project, view, SourceFile.unsaved(file_key(path), text), origin, name)
    try:
        os.makedirs(os.path.dirname(path), exist_ok=True)
        create_file(path, text.encode())
    except OSError as error:
        raise refusal(f"{shown} cannot be written: {error.strerror}.") from None
    return Created(path, typed, host)


def own_folders(host: Host, kind: Kind) -> list[Folder]:
    """Return the folders for a kind, the usual one first, without those of other agents."""
    folders = [folder for folder in host.patterns.folders if folder.kind == kind]
    return [f for f in folders if f is folders[0] or f.root in host.patterns.signs]


def _choose_host(project: Project, kind: NewKind) -> Host:
    if project.settings.host:
        return get_host(project.settings.host)
    scan = Scan(project.environment, {}, {})
    if not (in_use := [get_host(name) for name in find_signs(scan).in_use]):
        every = [host for host in all_hosts() if own_folders(host, _KINDS[kind])]
        raise UndecidedHostError("No agent's folder was found.", every)
    able = [host for host in in_use if own_folders(host, _KINDS[kind])] or in_use[:1]
    # An agent that shows only in home does not get a folder beside another's.
    hosts = [host for host in able if folder_with(scan, host.patterns.signs)] or able
    if len(hosts) > 1:
        raise UndecidedHostError("Several agents are in use.", hosts)
    return hosts[0]


def as_started_for(project: Project, host: Host) -> Project:
    """Return the project as seen from its top, so that a subfolder gets no agent's folder."""
    scan = Scan(project.environment, {}, {})
    marks = [SETTINGS_FILE, *(sign for each in all_hosts() for sign in each.patterns.signs)]
    top = folder_with(scan, host.patterns.signs) or folder_with(scan, marks) or scan.cwd
    plan = project.plan._replace(guests={*project.plan.guests, host.name})
    return project._replace(
        environment=project.environment._replace(cwd=top), plan=plan
    ).with_drafts()


def _origin(view: HostView, kind: NewKind) -> Origin:
    cwd = view.environment.cwd
    paths = [
        os.path.join(cwd, each.root, each.name) for each in own_folders(view.host, _KINDS[kind])
    ]
    directory = next(filter(os.path.isdir, paths), paths[0])
    for origin in view.catalog.origins:
        if (origin.directory, origin.kind) == (directory, _KINDS[kind]):
            return origin
    shown = view.environment.shorten(directory)
    raise InputError("not-loaded", f"{view.host.agent} does not read {shown} from here.")


def _checked_name(host: Host, origin: Origin, kind: NewKind, typed: str) -> str:
    """Return the name as the host lists it. The sigil and the prefix are optional in `typed`."""
    own = typed.removeprefix(host.route.step_for(origin.kind).sigil).removeprefix(origin.prefix)
    invalid = f"{quoted(typed)} cannot be a {kind}'s name."
    if kind == "skill" and not re.fullmatch(SKILL_NAME, own):
        raise refusal(f"{invalid} Use up to 64 lower-case letters and digits, with `-` in between.")
    if re.split("[:/]", own)[-1] in ("README", "SKILL"):
        raise refusal(f"{invalid} A file of that name has another meaning. Use lower case.")
    if re.fullmatch(r"[\w-]+(?:[:/][\w-]+)+", own) and {":", "/"} & set(own) != {origin.separator}:
        if not origin.separator:
            raise refusal(f"{invalid} {host.agent} has no namespaces. Use `-`.")
        raise refusal(f"{invalid} In {host.agent}, {quoted(origin.separator)} ends a namespace.")
    return origin.prefix + own


def _require_running(
    project: Project, own: HostView, file: SourceFile, origin: Origin, name: str
) -> str:
    """Return how to call the file. Raises InputError if it would not run, or would hide another."""
    after = project.with_drafts(file)
    for view in project.views_in_use:  # Another agent may read the same folder.
        if entry := after.view_like(view).catalog.best_in_file(file.key):
            _require_free(view, view.host.route.spelling(entry))
    typed = own.host.route.step_for(origin.kind).sigil + name
    _require_free(own, typed)
    view = after.view_like(own)
    match = view.router.first_match(typed)
    if not match or match.entry.file is not file:
        reason = next((e.reason for e in view.catalog.in_file(file.key) if e.reason), "")
        message = f"{quoted(typed)} would not run in {own.host.agent}. {reason}"
        raise InputError("not-loaded", message.strip())
    return typed


def _require_free(view: HostView, typed: str) -> None:
    if match := view.router.first_match(typed):
        taken = f"In {view.host.agent}, {quoted(typed)} is taken by {label(view, match.entry)}."
        raise InputError("shadowed", f"{taken} Choose another name.")
