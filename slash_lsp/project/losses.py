"""What an agent that the settings name leaves out of the packages made for another."""

import os
import re
from collections.abc import Iterator, Sequence

from slash_lsp.base.problems import Problem, quoted
from slash_lsp.base.text import Span, first_line
from slash_lsp.catalog.entries import Entry
from slash_lsp.catalog.parts import Definition
from slash_lsp.catalog.scan import Scan, lineage
from slash_lsp.hosts.base import Host
from slash_lsp.project.view import HostView

_MOST_NAMED = 3
_NOUNS = {"file": "command", "agent": "subagent"}
_ELSEWHERE = "it does not look where they are"


def report_unchecked(scan: Scan, host: Host, package: HostView) -> None:
    """Say that a host has no way to install a package."""
    message = (
        f"Nothing here was checked on {host.agent}: slash-lsp knows no way for it to install this "
        f"package, which is for {package.host.agent}. `slash-lsp convert --to {host.name}` writes "
        "its commands and skills for that agent."
    )
    _report(scan, _manifests(package, None), None, message)


def report_losses(scan: Scan, host: Host, package: HostView, installed: Sequence[HostView]) -> None:
    """Say once for each plugin what the host drops. `installed` are its views of all packages."""
    present = {path for view in installed for path in view.catalog.packages}
    read = {key for view in installed for key in view.catalog.file_keys}
    for (name, directory), definitions in _by_plugin(package).items():
        if directory in present:
            has_own = any(scan.exists(path) for path in _paths(directory, host.patterns.manifests))
            # Its own manifest says which hooks the host gets.
            lost = [
                each
                for each in definitions
                if each.file and each.file.key not in read and not (has_own and each.kind == "hook")
            ]
            if clauses := list(_clauses(host, lost)):
                can_convert = any(each.kind == "file" for each in lost)
                advice = f" `slash-lsp convert --to {host.name}` rewrites commands." * can_convert
                message = f"{host.agent} installs {quoted(name)} without {'; '.join(clauses)}."
                _report(scan, _manifests(package, directory), name, message + advice)
    if package.package and (missing := sorted(package.catalog.packages - present)):
        names = _listed([os.path.basename(path) for path in missing])
        message = f"{host.agent} is not offered {names}: its marketplace has no usable entry."
        _report(scan, _manifests(package, None), None, message)


def _by_plugin(package: HostView) -> dict[tuple[str, str], list[Definition]]:
    plugins: dict[tuple[str, str], list[Definition]] = {}
    for each in package.catalog.definitions:
        roots = (path for path in lineage(each.path or "") if path in package.catalog.packages)
        if each.status == "active" and each.origin.package and (root := next(roots, None)):
            plugins.setdefault((each.origin.package, root), []).append(each)
    return plugins


def _clauses(host: Host, lost: Sequence[Definition]) -> Iterator[str]:
    groups: dict[tuple[str, str], list[str]] = {}
    for each in lost:
        if reason := host.why_dropped(each) or (_ELSEWHERE if isinstance(each, Entry) else None):
            names = groups.setdefault((_NOUNS.get(each.kind, each.kind), reason), [])
            # A hook's matcher follows its event.
            name = each.name.partition(" ")[0] if each.kind == "hook" else each.name
            names.append(name.removeprefix(each.origin.prefix))
    for (noun, reason), names in groups.items():
        yield f"the {noun}{'s' * (len(set(names)) > 1)} {_listed(names)} ({reason})"


def _listed(names: Sequence[str]) -> str:
    names = sorted(set(names))
    more = f" and {len(names) - _MOST_NAMED} more" if names[_MOST_NAMED:] else ""
    return ", ".join(map(quoted, names[:_MOST_NAMED])) + more


def _paths(directory: str, names: Sequence[str]) -> list[str]:
    return [os.path.normpath(os.path.join(directory, name)) for name in names]


def _manifests(package: HostView, plugin: str | None) -> list[str]:
    """Return where a finding may go: the plugin's own manifest, then the outermost."""
    names = package.host.patterns.manifests
    return [*(_paths(plugin, names[::-1]) if plugin else ()), *_paths(package.package or "", names)]


def _report(scan: Scan, paths: Sequence[str], name: str | None, message: str) -> None:
    for path in paths:
        if file := scan.read(path):
            # A marketplace may have the name of its plugin, and says its own first.
            named = re.finditer(rf'"name"\s*:\s*("{re.escape(name or "")}")', file.text)
            spans = [first_line(file.text), *(Span(*match.span(1)) for match in named)]
            scan.report(path, Problem("portability", spans[-1], message))
            return
