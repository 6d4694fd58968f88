"""Where a converted file goes, and what it is called there."""

import os
import re
from functools import partial
from typing import NamedTuple
from unicodedata import normalize

from slash_lsp.base.problems import quoted
from slash_lsp.catalog.entries import Entry, Kind, Origin
from slash_lsp.catalog.walk import SKILL_FILE
from slash_lsp.edits.creating import SKILL_NAME, own_folders
from slash_lsp.edits.naming import name_parts, refusal
from slash_lsp.hosts import all_hosts
from slash_lsp.hosts.base import Folder, Host
from slash_lsp.project.view import HostView

_INSTEAD_OF_BUILT_IN = "project-"


class Place(NamedTuple):
    path: str
    typed: str
    skill_name: str | None
    """Its name, if it is a skill."""
    built_in: str | None = None
    """The built-in that has the name which it would have had."""


def place_for(entry: Entry, target: HostView, *, is_qualified: bool = False) -> Place:
    """Raises InputError if no file can have the name.

    A package's name is a namespace for its commands, but for a skill only if `is_qualified`.
    """
    has_commands = entry.kind != "skill" and own_folders(target.host, "file")
    kind: Kind = "file" if has_commands else "skill"
    folders = own_folders(target.host, kind)
    # A copy that other agents read as well would clash there with the one that is written for them.
    folders.sort(key=partial(is_shared, target.host))
    is_bare = entry.kind == "skill" and not (is_qualified and entry.origin.package)
    own = entry.name.removeprefix(entry.origin.prefix) if is_bare else entry.name
    own = entry.former_name or own
    places = [_place(own, target, origin) for f in folders if (origin := _origin(target, f))]
    if not places:
        raise refusal(f"{target.host.agent} reads no folder of this project, by its settings.")
    return next((place for place in places if os.path.lexists(place.path)), places[0])


def is_shared(host: Host, folder: Folder) -> bool:
    """Whether one of a host's folders is another agent's too."""
    others = (each for each in all_hosts() if each is not host and not each.reads_others)
    return any(f"{folder.root}/{folder.name}" in each.patterns.folder_paths for each in others)


def _origin(view: HostView, folder: Folder) -> Origin | None:
    place = (os.path.join(view.environment.cwd, folder.root, folder.name), folder.kind)
    return next((o for o in view.catalog.origins if (o.directory, o.kind) == place), None)


def _place(own: str, target: HostView, origin: Origin) -> Place:
    name = (origin.separator or "-").join(re.split("[:/]", own))
    if origin.kind == "skill":
        plain = normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
        name = "-".join(re.findall("[a-z0-9]+", plain))
        if not re.fullmatch(SKILL_NAME, name):
            raise refusal(
                f"A skill cannot be named {quoted(own)}. Use up to 64 letters and digits."
            )
    lead = target.host.route.step_for(origin.kind).sigil + origin.prefix
    taken = [e for e in target.catalog.named(origin.prefix + name) if not e.path]
    is_taken = any(
        target.host.route.spelling(e, origin.prefix + name) == lead + name for e in taken
    )
    built_in, name = (lead + name, _INSTEAD_OF_BUILT_IN + name) if is_taken else (None, name)
    stem = os.path.join(origin.directory or "", *name_parts(origin, name))
    if origin.kind == "skill":
        return Place(os.path.join(stem, SKILL_FILE), lead + name, name, built_in)
    return Place(stem + target.host.new_file[0], lead + name, None, built_in)
