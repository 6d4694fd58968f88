"""Which of the paths that lead nowhere are their author's to mend.

Such a path is more often an example, an output or the user's than a fault. So a warning needs
evidence both that the file is the author's and that the model needs it.
"""

import os
import posixpath
import re
from functools import partial

from slash_lsp.catalog.ignore import ignoring_line
from slash_lsp.catalog.scan import is_within, lineage
from slash_lsp.catalog.walk import SKILL_FILE
from slash_lsp.diagnostics.misplaced_paths import installed_path
from slash_lsp.diagnostics.path_site import (
    BUNDLED,
    READING,
    SHARED,
    PathFault,
    PathSite,
    folder_names,
)
from slash_lsp.index.near_paths import nearest, relative, respelled
from slash_lsp.index.path_wording import Wording
from slash_lsp.index.paths import WrittenPath

_INVENTORY = r"(?i)(?:resource|reference|script|asset|template)(?:s| files)\b|bundled|supporting"
_PROJECT_PAGE = r"(?:\.\./)+[A-Z_]+\.md"
_HOSTS_VARIABLE = r"\$\{?(?:CLAUDE_|extensionPath)"


def missing_path(site: PathSite, written: WrittenPath) -> PathFault | None:
    folders, path = site.folders, written.path
    if written.root != "relative":
        return _missing_below_root(site, written)
    if written.form == "attachment":
        is_own = path.startswith(("./", "../")) or not site.text.origin.is_published
        if not is_own or site.wording(written).code:
            return None
        return site.absent(written, folders.own, nearest(site.disk, folders.own, path))
    if _is_beside_once_installed(site, path):
        return None
    if written.form == "link":
        fault = _missing_link(site, written)
    else:
        fault = _missing_word(site, written, site.skill) if site.skill else None
    return fault._replace(is_sure=False) if fault and _may_be_built_in(site, path) else fault


def _may_be_built_in(site: PathSite, path: str) -> bool:
    """Whether a folder above has the file, and a build may copy it in.

    That folder is a source tree, or git ignores the path when it is counted from a nearer one.
    """
    root, text = site.folders.project, site.text
    places: list[str] = []
    for folder in lineage(site.folders.own):
        if not is_within(place := os.path.normpath(os.path.join(folder, path)), root):
            break
        if site.has(folder, path):
            is_source = os.path.basename(folder) == "src" and site.skill and not site.package
            is_ignored = partial(ignoring_line, site.disk.scan, root)
            return bool(is_source or (any(map(is_ignored, places)) and not is_ignored(text.path)))
        places.append(place)
    return False


def _is_beside_once_installed(site: PathSite, path: str) -> bool:
    """Whether it leads to a loose skill of another group. Installers drop the groups."""
    if ".." not in path or not site.skill or site.package or not site.text.origin.is_published:
        return False
    group = os.path.dirname(site.skill)
    above, place = os.path.dirname(group), os.path.normpath(os.path.join(site.folders.own, path))
    if os.path.basename(above) != "skills" or not is_within(place, group):
        return False
    rest = relative(place, group)
    is_another = not is_within(place, site.skill) and "/" in rest
    return is_another and any(
        site.has(above, f"{c.name}/{rest}") for c in site.disk.children(above)
    )


def _missing_below_root(site: PathSite, written: WrittenPath) -> PathFault | None:
    base, path = site.package if written.root == "package" else site.skill, written.path
    if not base or site.teaches or posixpath.basename(path).startswith("."):
        return None
    wording, is_shipped = site.wording(written), path.partition("/")[0] in BUNDLED
    is_needed = wording.is_run or wording.is_pointed_to
    # The author's own variable may stand for any skill or plugin, or for a folder in one.
    is_hosts = re.match(_HOSTS_VARIABLE, written.lead)
    if not is_hosts and not (is_shipped and is_needed):
        return None
    if path.endswith(".js") and not wording.is_run and site.has(base, f"{path[:-2]}ts"):
        return None  # TypeScript imports a module by the name that it compiles to.
    near = nearest(site.disk, base, path)
    is_sure = (is_needed or is_shipped or near) if is_hosts else written.root == "bundle"
    return site.absent(written, base, near).sure_if(is_sure)


def _missing_link(site: PathSite, written: WrittenPath) -> PathFault | None:
    own, path = site.folders.own, written.path
    home = site.skill or site.package
    place = os.path.normpath(os.path.join(own, path))
    near = nearest(site.disk, own, path, home)
    near = None if near == os.path.basename(site.text.path) else near
    if site.skill:
        top = path.removeprefix("./").partition("/")[0]
        is_users = top in ("src", "docs") or bool(re.match(r"\.\w", top))
        if site.text.origin.is_published and not is_within(place, home or own):
            is_users = not path.endswith((".md", "/")) and not re.search(SHARED, path)
            # It climbs out of the repository, so it counts from where the skill is installed.
            if re.fullmatch(_PROJECT_PAGE, path) and not is_within(place, site.folders.project):
                return None
        is_own = bool(near) or not is_users or site.has_folder(top)
    else:
        is_beside = path.startswith("../") or path.removeprefix("./").startswith(READING)
        is_own = is_beside and is_within(place, site.folders.project)
    if not is_own:
        return None
    # A sample's links, or a copied page's, lead to folders where none of its links works.
    folder = posixpath.dirname(path)
    is_sure = (
        not site.text.is_bundled
        or (near and (near.lower() == path.lower() or near.endswith(posixpath.basename(path))))
        or not {"references", SKILL_FILE}.isdisjoint(path.split("/"))
        or any(w.form == "link" and posixpath.dirname(w.path) == folder for w in site.working)
    )
    near = near or _at_another_depth(site, path)
    is_left = not near and _is_left_behind(site, place)
    return site.absent(written, own, near).sure_if(is_sure and not is_left)


def _is_left_behind(site: PathSite, place: str) -> bool:
    """Whether a loose skill cites a page of a tree that is not here, as a copied skill does."""
    folder, name = os.path.split(place)
    if not site.skill or site.package or not site.text.origin.is_published or name == SKILL_FILE:
        return False
    return not is_within(place, site.skill) and not site.disk.exists(folder)


def _at_another_depth(site: PathSite, path: str) -> str | None:
    """Return a link with one `../` less or more, if it then works, as after a skill has moved."""
    own, home = site.folders.own, site.package or site.folders.project
    others = (path.removeprefix("../"), f"../{path}") if path.startswith("../") else ()
    inside = (p for p in others if is_within(os.path.normpath(os.path.join(own, p)), home))
    return next((p for p in inside if p.startswith("../") and site.has(own, p)), None)


def _missing_word(site: PathSite, written: WrittenPath, skill: str) -> PathFault | None:
    path = written.path.removeprefix("./")
    top, slash, _ = path.partition("/")
    name = os.path.basename(skill)
    if not slash:
        near = respelled(site.disk, site.folders.own, path)
        is_other = near and near != os.path.basename(site.text.path)
        is_told = is_other and site.wording(written).is_pointed_to
        return site.absent(written, skill, near) if is_told else None
    if top.isupper() and not site.has_folder(top):
        return None  # It stands for a folder, as a variable does.
    if f"skills/{name}/" in path:
        return installed_path(site, written)
    is_sibling = bool(re.fullmatch(r"\.\./[\w-]+/(?:SKILL\.md|references/.*)", path))
    if not (top.lower() in (*BUNDLED, name) or is_sibling or site.has_folder(top)):
        return None
    wording = site.wording(written)
    if site.teaches or not wording.is_instruction or wording.follows_a_move:
        return None
    if top == name:
        is_own = wording.is_run and not site.has(skill, path.partition("/")[2])
        is_lost = is_own and not _is_copied_there(site, wording, path)
        return site.absent(written, skill, None) if is_lost else None
    if wording.is_anothers or _is_another_skills(site, path, wording):
        return None
    # A list of examples may also be one of files that hold them.
    if wording.is_specimen and "example" not in path and not _is_among_own(site, wording, top):
        return None
    stated = wording.folders_with(top) if wording.is_listed else ()
    if any(site.has(site.folders.project, f"{folder}/{path}") for folder in stated):
        return None
    # A part of a skill may be laid out like a skill, and count its paths from its own folder.
    if any(site.has(part, path) for part in lineage(site.folders.own) if is_within(part, skill)):
        return None
    near = nearest(site.disk, site.folders.own, written.path, skill)
    if not is_sibling and not (top in READING and path.endswith(".md")):
        return _missing_file(site, written, skill, near)
    if wording.is_in_block and not wording.is_pointed_to:
        return None
    is_sure = near or wording.is_pointed_to or _is_in_inventory(site, written, top)
    is_likely = is_sibling or site.has_folder(top) or not site.text.is_bundled
    return site.absent(written, skill, near).sure_if(is_sure) if is_sure or is_likely else None


def _is_copied_there(site: PathSite, wording: Wording, path: str) -> bool:
    """Whether the skill copies its script into a folder of its own name in the project."""
    if not re.search(r"(?i)\bcop(?:y|ie)", wording.nearby):
        return False
    return any(each.path.endswith(f"/{posixpath.basename(path)}") for each in site.working)


def _missing_file(
    site: PathSite, written: WrittenPath, skill: str, near: str | None
) -> PathFault | None:
    """Judge a path such as `scripts/a.py`, which the user's project may have as well."""
    wording, top = site.wording(written), written.path.removeprefix("./").partition("/")[0]
    if wording.is_in_block and not wording.is_run:
        return None
    has_folder, is_usual = site.has_folder(top), top.lower() in BUNDLED
    near_top = near and relative(os.path.join(site.folders.own, near), skill).partition("/")[0]
    if near_top in ("template", "templates", "assets") and near_top != top:
        return None  # The skill copies it into the project.
    is_run = wording.is_run and has_folder and not wording.is_in_project
    # A script in a folder that the skill lacks is a copy, or the project's own.
    is_here = site.has_folder(posixpath.dirname(written.path))
    is_moved = near_top and near_top.lower() == top.lower() and (is_here or not is_run)
    is_sure = (
        (is_usual and (is_moved or (near and top in READING)))
        or (is_usual and _is_in_inventory(site, written, top))
        or (has_folder and top != "docs" and written.path.endswith(".md") and wording.is_pointed_to)
        # A skill's pages mostly show how to work in the user's project.
        or (is_run and is_here and wording.is_step and (near or not site.text.is_bundled))
    )
    is_likely = is_run or (is_usual and (near or (has_folder and top != "scripts")))
    return site.absent(written, skill, near).sure_if(is_sure) if is_sure or is_likely else None


def _is_in_inventory(site: PathSite, written: WrittenPath, top: str) -> bool:
    """Whether it is in a list of the skill's files, by its heading or its other paths."""
    wording = site.wording(written)
    if not wording.is_listed:
        return False
    if re.search(_INVENTORY, wording.heading):
        return site.has_folder(top) or not site.text.is_bundled
    return _is_among_own(site, wording, top)


def _is_among_own(site: PathSite, wording: Wording, top: str) -> bool:
    """Whether its paragraph has a path that works, into the same folder."""
    paragraph = wording.paragraph
    return any(
        paragraph.touches(each.span.start) and f"{top}/" in each.path for each in site.working
    )


def _is_another_skills(site: PathSite, path: str, wording: Wording) -> bool:
    beside, own = os.path.split(site.skill or "")
    if wording.skill_beside not in (None, own):
        return True
    # Skills may be grouped in folders.
    above = os.path.dirname(beside)
    is_grouped = os.path.basename(beside) != "skills" and is_within(above, site.folders.project)
    folders = (beside, above) if is_grouped else (beside,)
    # A model that knows the other skill's name will find a text there, but just runs a script.
    told = site.names_in_text if path.endswith(".md") else folder_names(wording.nearby)
    return any(
        site.has(folder, f"{child.name}/{path}")
        for folder in folders
        for child in site.disk.children(folder)
        if child.name in told
    )
