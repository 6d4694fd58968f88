"""Where xcsh finds commands, and which one wins. Each kind of command has a module of its own."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from slash_lsp.catalog.discovery import Discovery, Source
from slash_lsp.catalog.entries import Entry, Origin
from slash_lsp.catalog.scan import Scan
from slash_lsp.catalog.walk import Found
from slash_lsp.hosts.xcsh import commands, prompt_templates, scripts, skills
from slash_lsp.hosts.xcsh.builtins import BUILTINS
from slash_lsp.hosts.xcsh.edition import Edition
from slash_lsp.hosts.xcsh.installation import Installation


class _Steps(NamedTuple):
    sources: Callable[[Installation], Iterable[Source]]
    load: Callable[[Installation, Origin, Found], Iterable[Entry]]
    resolve: Callable[[Installation, list[Entry]], list[Entry]]


_KINDS = {
    "skill": _Steps(skills.sources, skills.load, skills.resolve),
    "extension": _Steps(
        scripts.extension_sources, scripts.load_extension, scripts.resolve_extensions
    ),
    "custom": _Steps(scripts.custom_sources, scripts.load_custom, scripts.resolve_custom),
    "file": _Steps(commands.sources, commands.load, commands.resolve),
    "template": _Steps(prompt_templates.sources, prompt_templates.load, prompt_templates.resolve),
}


class XcshDiscovery(Discovery):
    def __init__(self, scan: Scan, edition: Edition) -> None:
        super().__init__(scan)
        self._installation = Installation(scan, edition)

    def sources(self) -> Iterator[Source]:
        for steps in _KINDS.values():
            with self.scan.isolated(self.scan.cwd):
                yield from steps.sources(self._installation)

    def load(self, source: Source, found: Found) -> Iterable[Entry]:
        return _KINDS[source.origin.kind].load(self._installation, source.origin, found)

    def resolve(self, entries: list[Entry]) -> Iterator[Entry]:
        yield from BUILTINS
        for kind, steps in _KINDS.items():
            own = [entry for entry in entries if entry.origin.kind == kind]
            yield from steps.resolve(self._installation, own)
