"""A body that names one of the project's commands wrongly."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

from slash_lsp.base.limits import examined
from slash_lsp.base.problems import Problem, change_to, quoted
from slash_lsp.base.text import Span
from slash_lsp.catalog.entries import Entry, kept_with_file
from slash_lsp.diagnostics.registry import CommandFile, file_rule
from slash_lsp.formats.markdown import CodeRegions
from slash_lsp.index.name_index import name_index
from slash_lsp.index.prose import surroundings
from slash_lsp.project.view import HostView

_MENTION = r"/(?<![^\s`(\"*]/)([A-Za-z][\w-]*+(?::[\w-]++)*+)(?![/\\:*<\[{$]|\.\w)(?<!-)"
_STAND_INS = r"(?:command|cmd|name|foo|bar|x{1,3}|example|(?:my|your|some)-.*|.*-name)"
# Claude Code once put these before every command of that level.
_OLD_PREFIXES = ("project", "user")


class _OwnNames(NamedTuple):
    namespaces: frozenset[str]
    by_last_part: Mapping[str, list[str]]


@file_rule
def dead_reference(file: CommandFile) -> Iterator[Problem]:
    entry = file.entry
    if entry.origin.is_installed or not (found := _mentions(entry)):
        return
    view = file.view
    own = view.catalog.derived("own names", lambda: _own_names(view))
    for span, name, is_call in found:
        namespace, _, last = name.rpartition(":")
        if view.catalog.named(name) or view.router.first_match(f"/{name}"):
            continue
        others = [other for other in own.by_last_part.get(last, ()) if other != name]
        if not namespace and entry.origin.package:  # A bare name means this plugin's command.
            others = [other for other in others if other.startswith(entry.origin.prefix)]
        if namespace.partition(":")[0] in own.namespaces:
            if name not in own.namespaces and not re.fullmatch(_STAND_INS, last):
                yield _dead(
                    view, span, name, _siblings(view, name) or others or _nearest(view, name)
                )
        # A command's own name in its usage lines misleads nobody who has just called it.
        elif (
            others
            and entry.name not in others
            and (namespace in _OLD_PREFIXES or (is_call and not namespace))
        ):
            yield _dead(view, span, name, others)


def _own_names(view: HostView) -> _OwnNames:
    namespaces: set[str] = set()
    by_last_part: dict[str, list[str]] = {}
    for entry in view.catalog.entries:
        origin = entry.origin
        # The host's prefix for all skills is no namespace of the project's.
        is_hosts = origin.prefix and not origin.package
        if entry.path and entry.status == "active" and not (origin.is_installed or is_hosts):
            *folders, last = entry.name.split(origin.separator or ":")
            by_last_part.setdefault(last, []).append(entry.name)
            if folders and origin.separator != "/":  # There `/dev/null` would be one of ours.
                namespaces.update(accumulate(folders, lambda a, b: f"{a}:{b}"))
    return _OwnNames(frozenset(namespaces), by_last_part)


@kept_with_file
def _mentions(entry: Entry) -> Sequence[tuple[Span, str, bool]]:
    """Find each `/name`, and whether the text around it says to run it."""
    if not entry.file or not entry.dialect or "/" not in (body := entry.read().body).text:
        return ()
    text, found = body.text, []
    if not (matches := list(examined(re.finditer(_MENTION, text), "`/` names"))):
        return ()
    code = CodeRegions(text)
    for match in matches:
        around = surroundings(text, code, Span(*match.span()))
        # Outside code a listed name with a hyphen is a command too; `/users` alone may be a route.
        is_call = around.is_call or (around.is_listed and "-" in match[1])
        is_call = is_call and not around.names_paths and not around.is_in_program
        found.append((body.locate(*match.span()), match[1], is_call))
    return found


def _nearest(view: HostView, name: str) -> list[str]:
    return list(filter(None, [name_index(view, "/").nearest(name)]))


def _siblings(view: HostView, name: str) -> list[str]:
    """Return the names in the same namespace that have all this one's words, shortest first."""
    namespace, _, last = name.rpartition(":")
    names = view.catalog.derived(
        ("namespace", namespace),
        lambda: [
            e.name.rpartition(":")[2]
            for e in view.catalog.entries
            if e.status == "active" and e.name.rpartition(":")[0] == namespace
        ],
    )
    words = set(last.split("-"))
    alike = (other for other in names if words <= set(other.split("-")))
    return [f"{namespace}:{other}" for other in sorted(alike, key=len)[:1]]


def _dead(view: HostView, span: Span, name: str, meant: Sequence[str]) -> Problem:
    typed = [f"/{other}" for other in meant[:3]]
    advice = (
        f"Did you mean {' or '.join(map(quoted, typed))}?" if typed else "Add it, or remove this."
    )
    message = (
        f"There is no command {quoted('/' + name)}, so {view.host.agent} cannot run it. {advice}"
    )
    fixes = tuple(change_to(span, other) for other in typed)
    return Problem("dead-reference", span, message, fixes=fixes)
