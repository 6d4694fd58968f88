"""Paths that work in the author's checkout or home, and not where the agent uses them."""

import os
import re

from slash_lsp.base.problems import quoted
from slash_lsp.catalog.scan import is_within, lineage
from slash_lsp.catalog.walk import SKILL_FILE
from slash_lsp.diagnostics.path_site import (
    BUNDLED,
    READING,
    PathFault,
    PathSite,
)
from slash_lsp.index.near_paths import relative
from slash_lsp.index.paths import WrittenPath, find_from

_IN_HOME = (
    r"\.(?:config/)?([\w-]+)/(?:[\w-]+/)?(?:skills|plugins|extensions)/(?!marketplaces/|cache/)"
)


def out_of_reach(site: PathSite, written: WrittenPath, base: str, place: str) -> PathFault | None:
    """Judge a path that leads somewhere here, by where it leads for the plugin's users."""
    package, path = site.package, written.path
    if written.root == "relative" and base == site.skill and site.is_inline_shell(written):
        is_opened = "/" in path or site.wording(written).is_run
        if not is_opened or find_from(site.folders.project, path, site.disk):
            return None
        cause = f"{site.text.view.host.agent} runs this in the working directory"
        return _from_root(site, written, cause, place)
    if not package or not site.package_variable or not site.text.origin.is_published:
        return None
    if not is_within(place, package):
        if not path.startswith("../") or base == site.folders.project:
            return None
        # Most such links cite a design note or another plugin, for those who browse the source.
        return PathFault(
            f"{quoted(written.lead + path, 80)} lies outside the plugin. Only the plugin's "
            "folder is installed, so its users lack the file. Move it in, or link to its URL."
        ).sure_if(written.root != "relative" or site.wording(written).is_run)
    is_from_skill = site.skill and (base != package or base == site.skill)
    if written.root != "relative" or is_from_skill or site.teaches:
        return None
    wording, top = site.wording(written), path.removeprefix("./").partition("/")[0]
    is_reading = path.endswith(".md") and top in (*READING, "skills", "templates", "..")
    is_needed = wording.is_run or (is_reading and wording.is_pointed_to)
    if "/" not in path or not is_needed or wording.follows_a_move or wording.is_placed:
        return None
    if not site.is_inline_shell(written) and (site.text.is_bundled or site.names_its_root):
        return None
    own = os.path.basename(site.skill or "")
    if not wording.is_run and wording.skill_beside not in (None, own):
        return None
    where = "this skill or the user's project" if site.skill else "the user's project"
    fault = _from_root(site, written, f"The model looks for it in {where}", place)
    # A skill can be called by its name, and is told where it is. A README is for people.
    is_findable = path.endswith((SKILL_FILE, "README.md")) or (site.skill and top == "skills")
    # A subagent that is to follow the file has been told of no skill's place.
    if site.text.origin.kind == "agent" and path.endswith(SKILL_FILE) and wording.is_to_be_read:
        is_findable = False
    # Where the repository is the plugin, its scripts are its developers' too.
    is_developers = package == site.folders.project or site.runs_sources
    is_aside = wording.is_cited or (wording.is_run and (is_developers or not wording.is_step))
    return fault.sure_if(site.is_inline_shell(written) or not (is_findable or is_aside))


def installed_path(site: PathSite, written: WrittenPath) -> PathFault | None:
    """Judge a path through the folder where the author expects the skill to be installed."""
    if written.root == "home":
        in_home = re.match(_IN_HOME, written.path)
        if not in_home or _is_addressed(site, in_home[1]):
            return None
        below = written.path.partition("/")[2]
        homes = filter(site.disk.is_agents_home, lineage(site.folders.own))
        if site.text.origin.is_published and any(site.has(home, below) for home in homes):
            return None
    wording, origin = site.wording(written), site.text.origin
    is_needed = wording.is_run or wording.is_pointed_to
    for folder in filter(None, (site.skill, site.package)):
        _, found, rest = written.path.rpartition(f"/{os.path.basename(folder)}/")
        if not found:
            continue
        if not (target := find_from(folder, rest, site.disk)):
            is_own = rest.partition("/")[0] in BUNDLED and not site.teaches
            return site.absent(written, folder, None).sure_if(is_needed) if is_own else None
        is_in_project = origin.level == "project" and not origin.is_published
        is_elsewhere = site.package or (is_in_project and written.root == "home")
        if is_elsewhere and is_needed:
            cause = "A plugin is not installed there" if site.package else "It is not in home"
            # A page may be a set-up guide, which first installs the skill in that very place.
            installs = site.text.is_bundled and "skills add " in site.text.body.text
            return _from_root(site, written, cause, target.path).sure_if(not installs)
        break
    return None


def _is_addressed(site: PathSite, agent: str) -> bool:
    """Whether the text speaks to another agent, for which the author may install it in home."""
    if agent in (site.text.view.host.name, "agents"):
        return False
    text = f"{os.path.basename(site.text.path)} {site.text.body.text}"
    return bool(re.search(rf"(?i)(?<![\w./-]){re.escape(agent)}(?![\w/])", text))


def _from_root(site: PathSite, written: WrittenPath, cause: str, place: str) -> PathFault:
    text, skill = site.text, site.skill
    shown = quoted(written.lead + written.path, 80)
    is_in_skill = bool(skill and is_within(place, skill))
    meant = relative(place, skill or site.folders.own)
    # A skill that is a plugin by itself is also installed by copying, where that variable is unset.
    is_alone = skill == site.package and not site.is_inline_shell(written)
    # One in a folder such as `.claude` is a project's or a home's as well.
    is_shared = skill and site.package and re.match(r"\.\w", relative(skill, site.package))
    # A shell counts from the project, not from the skill.
    is_run = is_in_skill and site.wording(written).is_run
    if is_in_skill and site.skill_variable and (is_shared or (is_run and not site.package)):
        meant = f"{site.skill_variable}/{meant}"
    elif site.package and site.package_variable and not (text.is_bundled or is_alone):
        meant = f"${{{site.package_variable}}}/{relative(place, site.package)}"
    elif (is_in_skill and site.is_inline_shell(written)) or (is_run and not site.package):
        meant = relative(place, site.folders.project)
    elif not skill:
        return PathFault(f"{shown} will not be found. {cause}.")
    return PathFault(f"{shown} will not be found. {cause}. Write {quoted(meant, 100)}.", meant)
