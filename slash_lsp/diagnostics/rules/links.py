"""Links and paths to a skill's or plugin's own files that lead nowhere, or will once installed."""

import os
import posixpath
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import filterfalse

from slash_lsp.base.limits import examined, excess
from slash_lsp.base.problems import Problem, change_to
from slash_lsp.catalog.parts import Definition
from slash_lsp.catalog.scan import is_within
from slash_lsp.catalog.walk import SKILL_FILE
from slash_lsp.diagnostics.path_faults import fault_of
from slash_lsp.diagnostics.path_site import PathSite, PathText
from slash_lsp.diagnostics.registry import CommandFile, PartFile, file_rule, part_rule
from slash_lsp.index.path_wording import Wording
from slash_lsp.index.paths import MOST_PATHS, WrittenPath, find_from, may_name_paths, written_paths
from slash_lsp.project.bundles import is_copied
from slash_lsp.project.disk import Disk
from slash_lsp.project.view import HostView

_PLAIN = re.compile(r"(?:\.\.?/)*+\w[\w./-]*\.md")
_NO_FILE = re.compile(r"[^./%<(\\]*+")
_FILE = re.compile(r".*[\w)]\.(?!(?:com|org|net|io|dev|ai)$)[A-Za-z]\w{0,8}")
_FEWEST_IN_A_LIST, _FEWEST_IN_A_FOLDER = 3, 5


@file_rule
def broken_link(file: CommandFile) -> Iterable[Problem]:
    return _in_definition(file.view, file.disk, file.entry)


@part_rule
def broken_link_in_part(file: PartFile) -> Iterable[Problem]:
    return _in_definition(file.view, file.disk, file.part)


def _in_definition(view: HostView, disk: Disk, entry: Definition) -> Iterable[Problem]:
    is_read = entry.status != "not-loaded" or entry.is_blocked
    if not (entry.file and entry.dialect and entry.path and is_read) or entry.span:
        return ()
    file = entry.file
    if not file.derived(may_name_paths, lambda: may_name_paths(file.text)):
        return ()
    above, folder = os.path.split(os.path.dirname(entry.path))
    if is_copied(folder) and find_from(above, SKILL_FILE, disk):
        return ()  # It is the original that the skill above was made from.
    prompt = entry.read()
    text = PathText(view, disk, entry.origin, entry.path, prompt.body, file.text, entry.dialect)
    is_page = any(problem.code == "stray-file" for problem in prompt.problems)
    return broken_paths(text._replace(purpose="", is_bundled=True) if is_page else text)


def broken_paths(text: PathText) -> Iterator[Problem]:
    folder = os.path.dirname(text.path)

    def is_sound(path: str) -> bool:
        exists = _PLAIN.fullmatch(path) and find_from(folder, path, text.disk)
        return bool(exists or _NO_FILE.fullmatch(path))

    paths = list(filter(_names_a_file, written_paths(text.body.text, is_sound=is_sound)))
    if not paths:
        return
    site = PathSite(text, paths)
    yield from excess(paths, "paths", MOST_PATHS - 1)
    doubtful = examined(filterfalse(site.is_beside, paths), "paths")
    faults = [(w, fault) for w in doubtful if (fault := fault_of(site, w))]
    lists = {w: _list_of(text.body.text, w) for w, fault in faults if not fault.meant}
    sizes = Counter(lists.values())
    folders = Counter(map(_folder_of, lists))
    for written, fault in faults:
        span, meant = text.body.locate(*written.whole), fault.meant
        fixes = (change_to(span, written.spell(meant)),) if meant else ()
        code = "missing-file" if written.form == "attachment" else "broken-link"
        listed = lists[written] if sizes[lists.get(written, "")] >= _FEWEST_IN_A_LIST else None
        if written in lists and folders[_folder_of(written)] >= _FEWEST_IN_A_FOLDER:
            listed = _folder_of(written)
        cause = fault.lost_folder or listed or _cause(written, meant)
        problem = Problem(code, span, fault.message, None if fault.is_sure else "hint", fixes)
        shared = f"{_scope(site, written)} {fault.message}"
        yield problem._replace(cause=cause, shared_cause=shared)


def _scope(site: PathSite, written: WrittenPath) -> str:
    """Return a path's plugin or skill, or its target if that lies outside."""
    own = site.folders.own
    place = os.path.normpath(os.path.join(own, written.path))
    home = site.package or site.skill or own
    return home if is_within(place, home) else place


def _folder_of(written: WrittenPath) -> str:
    return f"{written.lead}{posixpath.dirname(written.path)}/"


def _list_of(text: str, written: WrittenPath) -> str:
    """Name a path's paragraph and folder. A list of files that are not there is one fault."""
    return f"{Wording(text, written).paragraph.start} {posixpath.dirname(written.path)}"


def _names_a_file(written: WrittenPath) -> bool:
    is_folder = written.form == "link" and written.path.endswith("/")
    return written.root not in ("unknown", "project") and bool(
        is_folder or _FILE.fullmatch(written.path)
    )


def _cause(written: WrittenPath, meant: str | None) -> str:
    """Return what the places of one fault share: the wrong part, and what it should be."""
    wrong = posixpath.normpath(written.lead + written.path).split("/")
    right = posixpath.normpath(meant).split("/") if meant else []
    while wrong and right and wrong[-1] == right[-1]:
        del wrong[-1], right[-1]
    return f"{wrong} {right}"
