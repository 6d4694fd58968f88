"""Which hosts a project is scanned for."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from slash_lsp.catalog.scan import Scan
from slash_lsp.hosts import FALLBACK_HOST, LOOSE_SKILLS_HOST, all_hosts, get_host
from slash_lsp.project.detect import find_signs
from slash_lsp.project.packages import PackageFiles
from slash_lsp.project.settings import Settings


class HostChoice(NamedTuple):
    in_use: Mapping[str, str]
    """The hosts that are set or in use, each with the reason. There is at least one."""
    checked: Sequence[str]
    """Those, and the others whose files are checked."""
    at_home: Collection[str] = ()
    guests: Collection[str] = ()
    """The hosts in home that judge some of the files there which the others read."""


def choose_hosts(scan: Scan, settings: Settings, installed: PackageFiles | None) -> HostChoice:
    """`installed` are the project's packages, if they count as installed: they select the hosts."""
    if host := settings.host:
        return HostChoice({host: "set"}, settings.named_hosts)
    signs, shorten = find_signs(scan), scan.environment.shorten
    in_use = {name: f"found {shorten(path)}" for name, path in signs.in_use.items()}
    if settings.command_dirs and not signs.is_project_marked:
        in_use = {LOOSE_SKILLS_HOST: "`commandDirs` is set"} | in_use
    if installed:
        loose = {LOOSE_SKILLS_HOST: "found loose skills"} if installed.skills else {}
        in_use = dict.fromkeys(publishers(installed), "found its manifest") or loose or in_use
    in_use = dict(sorted(in_use.items(), key=lambda item: not get_host(item[0]).reads_others))
    in_use = in_use or {FALLBACK_HOST: "found no agent's folder"}
    checked = list(dict.fromkeys((*in_use, *settings.also_check, *signs.stand_ins)))
    read = {folder.root for name in checked for folder in get_host(name).patterns.folders}
    guests = [
        host.name
        for host in map(get_host, signs.at_home)
        if host.reads_others or signs.stand_ins or not read.isdisjoint(host.patterns.signs)
    ]
    return HostChoice(in_use, checked, signs.at_home, guests)


def publishers(packages: PackageFiles) -> list[str]:
    return [host.name for host in all_hosts() if packages.directories(host.patterns.manifests)]


def hosts_to_verify(scan: Scan, settings: Settings, *, is_in_home: bool) -> list[str]:
    """Name the hosts on which a fix must be harmless: those that are set, and the agents in use."""
    signs = find_signs(scan)
    found = (*signs.in_use, *signs.stand_ins, *(signs.at_home if is_in_home else ()))
    return list(dict.fromkeys((*settings.named_hosts, *found)))
