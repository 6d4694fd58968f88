"""A plugin or extension, whether installed or in its repository."""

from typing import NamedTuple

from slash_lsp.catalog.entries import Origin
from slash_lsp.catalog.manifests import Manifest


class Package(NamedTuple):
    name: str
    directory: str
    manifest: Manifest
    """What describes it. The file need not exist."""
    failure: str | None
    """Why nothing in it loads, if so."""
    entry: Manifest | None = None
    """Its marketplace's entry for it."""
    level: str = "user"
    installed_as: str | None = None
    """Its `name@marketplace`, on a host that keeps its data and options under that."""
    hooks: tuple[Manifest, ...] = ()
    """Each well-formed hook."""

    @property
    def declarations(self) -> list[Manifest]:
        return [self.manifest, *filter(None, [self.entry])]

    def origin(self, own: Origin, noun: str = "plugin") -> Origin:
        """Return the origin of its commands, given that of the host's own of their kind."""
        return own._replace(
            provider=f"{own.provider}-{noun}s",
            source=f"via {noun} {self.name}",
            prefix=f"{self.name}:",
            is_installed=not self.manifest.is_published,
            package=self.name,
            is_published=self.manifest.is_published,
            failure=self.failure,
        )
