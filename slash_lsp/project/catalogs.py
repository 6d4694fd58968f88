"""Which catalogs a project has: one for each host, and one for each package that it publishes."""

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import partial
from operator import methodcaller
from typing import NamedTuple

from slash_lsp.base.problems import Problem, quoted
from slash_lsp.catalog.catalog import Catalog
from slash_lsp.catalog.config_files import key_span
from slash_lsp.catalog.discovery import Discovery, Source, discover
from slash_lsp.catalog.entries import Entry
from slash_lsp.catalog.scan import Scan, is_within
from slash_lsp.catalog.shadowing import outranking
from slash_lsp.catalog.walk import SKILL_FILE
from slash_lsp.hosts import LOOSE_SKILLS_HOST, all_hosts, get_host
from slash_lsp.hosts.base import Host
from slash_lsp.project.packages import PackageFiles
from slash_lsp.project.settings import Settings


class Plan(NamedTuple):
    """What decides the catalogs, besides the disk."""

    settings: Settings
    default_host: str
    packages: PackageFiles
    is_installed: bool = False
    """Whether the packages count as installed, and so join the main host's catalog."""
    registered: Sequence[Entry] = ()


class Built(NamedTuple):
    host: Host
    catalog: Catalog
    package: str | None = None


def host_catalogs(scan: Scan, plan: Plan) -> list[Built]:
    """Build the hosts' catalogs. The main one is first, and has the findings about the settings."""
    main = _main_host(plan)
    built = [Built(main, _catalog(scan, main, partial(_main_sources, main, plan), plan.registered))]
    for host in (get_host(name) for name in plan.settings.also_check if name != main.name):
        built.append(Built(host, _catalog(scan.for_another_host(), host, lambda d: d.sources())))
    return built


def build_catalogs(scan: Scan, plan: Plan, of_hosts: Sequence[Built] = ()) -> list[Built]:
    """Build the hosts' catalogs, unless they are given, and then those of the packages."""
    if plan.packages.unlisted:  # The main catalog reports those, so it is built again.
        of_hosts, scan.origins = (), []
    built = list(of_hosts or host_catalogs(scan, plan))
    if plan.is_installed:
        return built
    for host in all_hosts() if plan.packages.manifests else ():
        covered: set[str] = set()
        for directory in plan.packages.directories(host.patterns.manifests):
            if directory not in covered or _has_marketplace(host, plan, directory):
                catalog = _catalog(
                    scan.for_a_package(), host, methodcaller("package_sources", directory)
                )
                covered |= catalog.packages
                built.append(Built(host, catalog, directory))
    read = (
        {e.path for each in built for e in each.catalog.entries if e.origin.kind == "skill"}
        if plan.packages.skills
        else set()
    )
    for directory, paths in _collections(plan.packages.skills - read).items():
        host = _loose_host(plan, directory)
        sources = partial(_loose_sources, directory, paths, read | plan.packages.forced)
        built.append(Built(host, _catalog(scan.for_a_package(), host, sources), directory))
    return built


def _catalog(
    scan: Scan,
    host: Host,
    sources: Callable[[Discovery], Iterable[Source]],
    registered: Sequence[Entry] = (),
) -> Catalog:
    kinds = {kind for step in host.route.steps for kind in step.kinds}
    own = [entry for entry in registered if entry.kind in kinds]
    return Catalog(outranking(own, discover(scan, host.discovery, sources)), scan)


def _main_host(plan: Plan) -> Host:
    """Return the host that is set. With none, installed packages select theirs."""
    if plan.settings.host or not plan.is_installed:
        return get_host(plan.settings.host or plan.default_host)
    owners = (host for host in all_hosts() if plan.packages.directories(host.patterns.manifests))
    return next(owners, None) or get_host(
        LOOSE_SKILLS_HOST if plan.packages.skills else plan.default_host
    )


def _has_marketplace(host: Host, plan: Plan, directory: str) -> bool:
    *marketplaces, _ = host.patterns.manifests
    return any((directory, name) in plan.packages.manifests for name in marketplaces)


def _main_sources(host: Host, plan: Plan, discovery: Discovery) -> Iterator[Source]:
    published = list(_installed_sources(host, plan, discovery)) if plan.is_installed else []
    names = {source.origin.package for source in published} - {None}
    # The repository's copy of a package stands in for the one that the author has installed.
    yield from (source for source in discovery.sources() if source.origin.package not in names)
    scan, settings = discovery.scan, plan.settings
    for directory in sorted(plan.packages.unlisted):
        scan.children(directory)  # It reports why the search for packages could not look there.
    has_commands = any(folder.kind == "file" for folder in host.patterns.folders)
    for name in settings.command_dirs:
        directory = os.path.normpath(os.path.join(settings.bases["command_dirs"], name))
        if scan.exists(directory):
            yield discovery.bare_source("file" if has_commands else "skill", directory)
        else:
            path = settings.path or directory
            message = (
                f"{quoted(name, 80)} in `commandDirs` does not exist, so nothing is read there."
            )
            scan.report(path, Problem("settings", key_span(scan, path, "commandDirs"), message))
    yield from published
    if plan.is_installed:
        yield from _installed_skills(host, plan, discovery)


def _package_directories(host: Host, plan: Plan) -> list[str]:
    own, foreign = host.patterns.manifests, host.patterns.foreign_manifests
    # Marketplaces come before plugins, since they cover those that they list.
    names = sorted((*own, *foreign), key=lambda name: "marketplace" not in name)
    return plan.packages.directories(names)


def _installed_sources(host: Host, plan: Plan, discovery: Discovery) -> Iterator[Source]:
    for directory in _package_directories(host, plan):
        if directory not in discovery.scan.packages:
            yield from discovery.package_sources(directory)


def _installed_skills(host: Host, plan: Plan, discovery: Discovery) -> Iterator[Source]:
    read = (origin.directory or os.devnull for origin in discovery.scan.origins)
    taken = (*_package_directories(host, plan), *read)
    loose = {path for path in plan.packages.skills if not any(is_within(path, d) for d in taken)}
    for directory, paths in _collections(loose).items():
        apart = (plan.packages.skills - loose) | plan.packages.forced
        yield from _loose_sources(directory, paths, apart, discovery)


def _collections(skills: Iterable[str]) -> dict[str, list[str]]:
    """Group skills by the folder that holds their folders. Each such folder is installed as one."""
    groups: dict[str, list[str]] = {}
    for path in sorted(skills):
        groups.setdefault(os.path.dirname(os.path.dirname(path)), []).append(path)
    return groups


def _loose_host(plan: Plan, directory: str) -> Host:
    """Return the host that is set; else the agent whose own folder this is, or the usual one."""
    if plan.settings.host:
        return get_host(plan.settings.host)
    spelled = directory.replace(os.sep, "/") + "/"
    owners = (
        host
        for host in all_hosts()
        for sign in host.patterns.signs
        if f"/{sign.replace(os.sep, '/')}/" in spelled
    )
    return next(owners, None) or get_host(LOOSE_SKILLS_HOST)


def _loose_sources(
    directory: str, paths: Sequence[str], taken: Collection[str | None], discovery: Discovery
) -> Iterator[Source]:
    source = discovery.bare_source("skill", directory)
    assert source.layout
    is_whole = is_within(directory, discovery.scan.cwd) and len(paths) > 1
    if is_whole and not any(
        os.path.join(directory, child.name, SKILL_FILE) in taken
        for child in discovery.scan.children(directory)
    ):
        # Listing the folder, not its files, lets the watcher see a new skill in it.
        layout = source.layout._replace(
            depths=range(1, 2),
            hidden="loaded",
            ignore_files="anywhere",
            follows_folder_links=False,
            finds_near_misses=False,
        )
        yield source._replace(layout=layout)
    else:
        yield from (Source(source.origin._replace(directory=None), file=path) for path in paths)
