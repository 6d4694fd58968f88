"""Which catalogs a project has: one for each host, and one for each package that it publishes."""

import os
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import partial
from operator import methodcaller
from typing import Any, NamedTuple

from slash_lsp.base.problems import Problem, quoted
from slash_lsp.catalog.catalog import Catalog
from slash_lsp.catalog.config_files import key_span
from slash_lsp.catalog.discovery import Discovery, Source, discover
from slash_lsp.catalog.entries import Entry
from slash_lsp.catalog.scan import Scan, is_within, lineage
from slash_lsp.catalog.shadowing import outranking
from slash_lsp.catalog.walk import SKILL_FILE
from slash_lsp.hosts import LOOSE_SKILLS_HOST, all_hosts, get_host, host_names
from slash_lsp.hosts.base import Host
from slash_lsp.project.detect import is_in_own_folder
from slash_lsp.project.host_choice import HostChoice
from slash_lsp.project.losses import report_losses, report_unchecked
from slash_lsp.project.packages import PackageFiles
from slash_lsp.project.settings import Settings
from slash_lsp.project.view import HostView

_OTHER_AGENTS = "antigravity cline cursor hermes kimi kiro openclaw qwen windsurf".split()


class Plan(NamedTuple):
    """What decides the catalogs, besides the disk."""

    overrides: Mapping[str, Any] = {}
    """Valid settings from flags or the editor."""
    overrides_base: str | None = None
    """Where their paths count from, if not from the project."""
    packages: PackageFiles = PackageFiles()
    is_installed: bool = False
    """Whether the packages count as installed, and so join the catalogs of the hosts in use."""
    registered: Sequence[Entry] = ()
    guests: Collection[str] = ()
    """Hosts to scan for even if the project does not use them."""


def host_views(scan: Scan, plan: Plan, settings: Settings, hosts: HostChoice) -> list[HostView]:
    """Build each host's catalog. The first has `commandDirs`, and the findings about settings."""
    wanted = {*plan.guests, *hosts.guests}.difference(hosts.checked)
    built: list[HostView] = []
    view = partial(HostView, scan.environment, settings)
    for host in map(get_host, (*hosts.checked, *(name for name in host_names() if name in wanted))):
        own = scan.for_another_host() if built else scan
        if host.name in hosts.in_use or (plan.is_installed and host.name in settings.also_check):
            sources = partial(_sources_in_use, host, plan, None if built else settings)
            built.append(view(host, _catalog(own, host, sources, plan.registered)))
        else:
            catalog = _catalog(own, host, methodcaller("sources"))
            built.append(view(host, catalog, is_guest=host.name in wanted))
    return built


def package_views(
    scan: Scan, plan: Plan, settings: Settings, of_hosts: Iterable[Catalog]
) -> list[HostView]:
    """Build a catalog for each package, and for each folder of skills that no catalog has."""
    built, view = [], partial(HostView, scan.environment, settings)
    for host in all_hosts() if plan.packages.manifests else ():
        covered: set[str] = set()
        for directory in plan.packages.directories(host.patterns.manifests):
            if directory not in covered or _has_marketplace(host, plan, directory):
                catalog = _catalog(
                    scan.for_a_package(), host, methodcaller("package_sources", directory)
                )
                covered |= catalog.packages
                built.append(view(host, catalog, directory))
    others = list(_views_of_named_hosts(scan, plan, settings, built))
    catalogs = (*of_hosts, *(each.catalog for each in built)) if plan.packages.skills else ()
    read = {e.path for catalog in catalogs for e in catalog.entries if e.origin.kind == "skill"}
    shipping = _shipping_folders(built) if plan.packages.skills - read else {}
    for directory, paths in _collections(plan.packages.skills - read).items():
        if own := shipping.get(directory):
            left_out = partial(_left_out_sources, own, directory, paths)
            built.append(view(own, _catalog(scan.for_a_package(), own, left_out), directory))
            continue
        owners = [h.name for h in all_hosts() if is_in_own_folder(scan.environment, h, directory)]
        first = settings.host or next(iter(owners), LOOSE_SKILLS_HOST)
        sources = partial(_loose_sources, directory, paths, read | plan.packages.apart)
        for host in map(get_host, dict.fromkeys((first, *(() if owners else settings.also_check)))):
            judging = [each.catalog for each in others if each.host is host and not each.is_peer]
            if all(any(scan.key(path) in each.file_keys for each in judging) for path in paths):
                continue  # It has them as part of a package.
            catalog = _catalog(scan.for_a_package(), host, sources)
            is_peer = host.reads_others and host.name != first
            is_guess = host.name == first and not (settings.host or owners)
            is_stand_in = is_guess and _is_for_another(scan, host, directory, built)
            loose = view(host, catalog, directory, is_peer=is_peer, is_stand_in=is_stand_in)
            holds_pages = host.name == LOOSE_SKILLS_HOST and _is_in_skill(scan, directory)
            built.append(loose._replace(holds_pages=holds_pages))
    return built + others


def _is_in_skill(scan: Scan, directory: str) -> bool:
    """Whether a folder is in `skills/<name>`. A SKILL.md elsewhere may head a whole collection."""
    return any(
        os.path.basename(parent := os.path.dirname(folder)) == "skills"
        and is_within(os.path.dirname(parent), scan.cwd)
        and scan.exists(os.path.join(folder, SKILL_FILE))
        for folder in lineage(directory)
    )


def _is_for_another(scan: Scan, host: Host, directory: str, views: Iterable[HostView]) -> bool:
    """Whether a folder of skills is named for another agent, or lies in only others' packages."""
    path = os.path.relpath(directory, scan.cwd).replace(os.sep, "/")
    # Below `skills`, an agent's name is a topic.
    folders = re.sub(r"(skills[^/]*)/.*", r"\1", path).split("/")
    named = {re.sub(r"^\.|^skills[-_]|[-_]skills$", "", name) for name in folders}
    if agents := named & {*host_names(), *_OTHER_AGENTS}:
        return host.name not in agents
    around = {v.host.name for v in views for p in v.catalog.packages if is_within(directory, p)}
    return bool(around) and host.name not in around


def _views_of_named_hosts(
    scan: Scan, plan: Plan, settings: Settings, packages: Sequence[HostView]
) -> Iterator[HostView]:
    """Yield other agents' packages as each host that is set would install them, and its losses."""
    view = partial(HostView, scan.environment, settings)
    # A stored `host` is the agent that the author works with, which need not be the package's.
    asked = (plan.overrides.get("host"), *settings.also_check)
    for host in map(get_host, settings.named_hosts):
        own = [each for each in packages if each.host is host]
        installed, report = list(own), scan.for_a_package()
        takes = _package_directories(host, plan)
        for package in (each for each in packages if each.host is not host):
            directory = package.package or ""
            if set(host.patterns.foreign_manifests).isdisjoint(package.host.patterns.manifests):
                if host.name in asked and not own and directory not in takes:
                    report_unchecked(report, host, package)
                continue
            if all(directory != each.package for each in installed):
                sources = methodcaller("package_sources", directory)
                catalog = _catalog(scan.for_a_package(), host, sources)
                installed.append(view(host, catalog, directory, is_peer=host.reads_others))
                yield installed[-1]
            report_losses(report, host, package, installed)
        if report.problems:
            yield view(host, Catalog((), report), scan.cwd, is_peer=True)


def _shipping_folders(packages: Iterable[HostView]) -> dict[str, Host]:
    """Return the folders whose every skill a package means to ship, each with its host."""
    folders: dict[str, Host] = {}
    for view in packages:
        # A faulty manifest has its own finding, which the skills that it loses would repeat.
        faults = (p for found in view.catalog.problems.values() for p in found)
        if all(fault.code != "plugin-manifest" for fault in faults):
            for directory in view.catalog.packages:
                folders.setdefault(os.path.join(directory, "skills"), view.host)
    return folders


def _left_out_sources(
    host: Host, directory: str, paths: Sequence[str], discovery: Discovery
) -> Iterator[Source]:
    origin = discovery.bare_source("skill", directory).origin._replace(directory=None)
    reason = f"The package's manifest leaves it out, so {host.agent} skips it. List it there."
    return (Source(origin, file=path, reason=reason) for path in paths)


def _catalog(
    scan: Scan,
    host: Host,
    sources: Callable[[Discovery], Iterable[Source]],
    registered: Sequence[Entry] = (),
) -> Catalog:
    kinds = {kind for step in host.route.steps for kind in step.kinds}
    own = [entry for entry in registered if entry.kind in kinds]
    entries, parts = discover(scan, host.discovery, sources)
    lister = None
    with scan.isolated(scan.cwd):
        lister = host.lister(None if scan.is_for_package else scan) if host.lister else None
    return Catalog(outranking(own, entries), scan, parts, lister)


def _has_marketplace(host: Host, plan: Plan, directory: str) -> bool:
    marketplaces = (name for name in host.patterns.manifests if "marketplace" in name)
    return any((directory, name) in plan.packages.manifests for name in marketplaces)


def _sources_in_use(
    host: Host, plan: Plan, settings: Settings | None, discovery: Discovery
) -> Iterator[Source]:
    published = list(_installed_sources(host, plan, discovery)) if plan.is_installed else []
    names = {source.origin.package for source in published} - {None}
    own_hooks = len(discovery.hooks)
    # The repository's copy of a package stands in for the one that the author has installed.
    yield from (source for source in discovery.sources() if source.origin.package not in names)
    installed = discovery.hooks[own_hooks:]
    discovery.hooks[own_hooks:] = (hook for hook in installed if hook.origin.package not in names)
    if settings:
        for directory in sorted(plan.packages.unlisted):
            discovery.scan.children(directory)  # It reports why the search could not look there.
        yield from _bare_sources(host, settings, discovery)
    yield from published
    if plan.is_installed:
        yield from _installed_skills(host, plan, discovery)


def _bare_sources(host: Host, settings: Settings, discovery: Discovery) -> Iterator[Source]:
    scan = discovery.scan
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
        apart = (plan.packages.skills - loose) | plan.packages.apart
        yield from _loose_sources(directory, paths, apart, discovery)


def _collections(skills: Iterable[str]) -> dict[str, list[str]]:
    """Group skills by the folder that holds their folders. Each such folder is installed as one."""
    groups: dict[str, list[str]] = {}
    for path in sorted(skills):
        groups.setdefault(os.path.dirname(os.path.dirname(path)), []).append(path)
    return groups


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
