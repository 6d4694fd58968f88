"""Discovery for a host in which each kind of command has a module of its own."""

import copy
from collections.abc import Callable, Iterable, Iterator
from typing import Generic, NamedTuple, TypeVar

from slash_lsp.catalog.discovery import Discovery, Source
from slash_lsp.catalog.entries import Entry, Origin
from slash_lsp.catalog.walk import Found
from slash_lsp.hosts.shared.builtins import read_builtins
from slash_lsp.hosts.shared.omp_family import file_commands, prompt_templates, scripts
from slash_lsp.hosts.shared.omp_family.installation import Installation, Root
from slash_lsp.hosts.shared.omp_family.registries import published_plugins

_Own = TypeVar("_Own", bound=Installation)


class Steps(NamedTuple, Generic[_Own]):
    """The three steps of discovery, for one kind of command."""

    sources: Callable[[_Own], Iterable[Source]]
    load: Callable[[_Own, Origin, Found], Iterable[Entry]]
    resolve: Callable[[_Own, list[Entry]], list[Entry]]


class DiscoveryByKind(Discovery, Generic[_Own]):
    def __init__(self, installation: _Own, skills: Steps[_Own], commands: Steps[_Own]) -> None:
        super().__init__(installation.scan)
        self._installation = installation
        self._kinds: dict[str, Steps[_Own]] = {
            "skill": skills,
            "extension": Steps(
                scripts.extension_sources, scripts.load_extension, scripts.resolve_extensions
            ),
            "custom": Steps(scripts.custom_sources, scripts.load_custom, scripts.resolve_custom),
            "file": commands,
            "template": Steps(
                prompt_templates.sources, prompt_templates.load, prompt_templates.resolve
            ),
        }

    def sources(self) -> Iterator[Source]:
        for steps in self._kinds.values():
            with self.scan.isolated(self.scan.cwd):
                yield from steps.sources(self._installation)

    def package_sources(self, directory: str) -> Iterator[Source]:
        alone = copy.copy(self._installation)
        plugins = published_plugins(self.scan, directory)
        alone.plugins = [Root("claude-plugins", "user", path, name) for name, path in plugins]
        for kind in ("skill", "file"):
            for source in self._kinds[kind].sources(alone):
                if source.origin.provider == "claude-plugins" and not source.lookalike:
                    origin = source.origin._replace(is_installed=False, is_published=True)
                    yield source._replace(origin=origin)

    def load(self, source: Source, found: Found) -> Iterable[Entry]:
        if source.origin.kind == "file" and file_commands.is_of_script(self._installation, found):
            return ()
        return self._kinds[source.origin.kind].load(self._installation, source.origin, found)

    def resolve(self, entries: list[Entry]) -> Iterator[Entry]:
        yield from read_builtins(self._installation.agent, self._installation.builtins)
        for kind, steps in self._kinds.items():
            own = [entry for entry in entries if entry.origin.kind == kind]
            yield from steps.resolve(self._installation, own)
