"""One message, as each of several hosts would have it typed."""

import re
from collections.abc import Sequence

from slash_lsp.catalog.entries import Entry
from slash_lsp.project.view import HostView


def bare_name(entry: Entry, name: str | None = None) -> str:
    """Return a name without what the host puts before it, which no author can change."""
    name = (name or entry.name).removeprefix(entry.origin.prefix)
    return name.removeprefix(f"{entry.origin.package}:") if entry.origin.package else name


def respelled(views: Sequence[HostView], text: str) -> dict[str, tuple[str, Entry]]:
    """Return the message and its command, for each host that calls that by another name."""
    if not (typed := re.match(r"\s*[/$](\S+)", text)):
        return {}
    matches = [view.router.first_match(text.strip()) for view in views]
    known = [match.entry for match in matches if match and match.entry.path]
    found = {}
    for view, match in zip(views, matches, strict=True):
        # A built-in gives way only to a command that another host runs for these words.
        if not match or (known and not match.entry.path):
            twin = _twin(view, typed[1], known)
            if twin and (spelling := view.host.route.spelling(twin)) != typed[0].strip():
                found[view.host.name] = spelling + text[typed.end() :], twin
    return found


def _twin(view: HostView, typed: str, known: Sequence[Entry]) -> Entry | None:
    """Return the host's command from the same file, or else its only one of that name."""
    entries = [entry for entry in view.catalog.entries if entry.file and entry.status == "active"]
    places = {(entry.file.key, entry.span) for entry in known if entry.file}
    if same := [e for e in entries if e.file and (e.file.key, e.span) in places]:
        return same[0]
    wanted = {_plain(typed), *(_plain(_full_name(entry)) for entry in known)}
    for name_of in (_full_name, bare_name):
        if named := [e for e in entries if e.path and _plain(name_of(e)) in wanted]:
            return named[0] if len({entry.path for entry in named}) == 1 else None
    return None


def _full_name(entry: Entry) -> str:
    return ":".join(filter(None, (entry.origin.package, bare_name(entry))))


def _plain(name: str) -> str:
    """Hosts join a namespace with `:` or `/`, and one that has none takes a `-`."""
    return re.sub("[:/]", "-", name)
