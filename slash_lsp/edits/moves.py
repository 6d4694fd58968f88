"""The paths that must change, and the links that would break, when files or folders move."""

import os
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from slash_lsp.base.text import Edit, Span
from slash_lsp.catalog.files import file_key, place_key
from slash_lsp.catalog.scan import is_within, lineage
from slash_lsp.index.paths import Folders, WrittenPath, folders_of, written_paths
from slash_lsp.index.records import SearchedText
from slash_lsp.index.references import ignored_paths, is_ignore_file
from slash_lsp.project.disk import Disk
from slash_lsp.project.packages import files_around, project_directories
from slash_lsp.project.view import HostView

Move = tuple[str, str]


class Change(NamedTuple):
    text: SearchedText
    edit: Edit
    is_certain: bool = True


class Moves:
    """Files and folders that move together."""

    def __init__(self, moves: Sequence[Move]) -> None:
        self._places = {
            place_key(old): os.path.join(file_key(os.path.dirname(new)), os.path.basename(new))
            for old, new in moves
        }
        self.names = {os.path.basename(old) for old in self._places}

    def __iter__(self) -> Iterator[Move]:
        return iter(self._places.items())

    def source(self, path: str) -> str | None:
        """Return the start of a path that moves, even where the path leads through a link."""
        named = (above for above in lineage(path) if os.path.basename(above) in self.names)
        return next((above for above in named if place_key(above) in self._places), None)

    def after(self, path: str) -> str:
        """Return where a path will be, through the same links if they still lead there."""
        if not (start := self.source(path)):
            return path
        new = self._places[old := place_key(start)]
        step = os.path.relpath(new, os.path.dirname(old))
        beside = os.path.normpath(os.path.join(os.path.dirname(start), step))
        is_same = file_key(os.path.dirname(beside)) == os.path.dirname(new)
        return (beside if is_same else new) + path[len(start) :]


def package_of(view: HostView, key: str) -> str | None:
    """Return the folder of the package that holds a file, whichever view that package has."""
    marked = files_around(file_key(view.environment.cwd), key).manifests
    packages = {*(directory for directory, _ in marked), *map(file_key, view.catalog.packages)}
    return next((above for above in lineage(os.path.dirname(key)) if above in packages), None)


def path_changes(view: HostView, moves: Moves, texts: Sequence[SearchedText]) -> Iterator[Change]:
    """Yield the edits that keep paths true: those to what moves, and those from it."""
    disk, sign = Disk(view.environment), "|".join((r"/[\w.]", *map(re.escape, moves.names)))
    for text in texts:
        content, key = text.document.text, text.document.key
        if not (key and moves.source(key)) and not any(
            name.partition(" ")[0] in content or "%" in content for name in moves.names
        ):
            continue
        file = key or os.path.join(view.environment.cwd, "message")
        folders = folders_of(view, file, disk)._replace(package=package_of(view, file))
        if is_ignore_file(text):
            yield from _ignore_line_changes(moves, text, folders.own)
            continue
        for written in written_paths(content, [sign]):
            if outcome := _follow(moves, file, folders, written):
                yield Change(text, _smallest_edit(content, written, outcome[0]), outcome[1])


def _follow(
    moves: Moves, file: str, folders: Folders, written: WrittenPath
) -> tuple[str, bool] | None:
    """Return what a path must become, if it must change, and whether that is certain."""
    is_word, path = written.form == "word", written.path
    if is_word and not (written.lead or "/" in path or "." in path):
        return None
    bases = folders.bases(written)
    # Another package runs in its users' projects, not in this one.
    if folders.package and not any(is_within(old, folders.package) for old, _ in moves):
        bases = [b for b in bases if written.lead or b != folders.project or b == folders.package]
    places = [(base, _joined(base, path)) for base in bases]
    there = (found for found in places if os.path.lexists(found[1]))
    # A path may name a file that is yet to be made, in a folder that moves.
    into = (f for f in places if moves.source(f[1]) not in (None, moves.source(f[0])))
    if not (found := next(there, None) or next(into, None)):
        is_elsewhere = any(os.path.isdir(os.path.dirname(place)) for _, place in places)
        guess = None if is_elsewhere or (bases and written.lead) else _guess(moves, path)
        return (guess, False) if guess else None
    base, place = found
    # A word in a README counts from the project, wherever the README goes.
    is_fixed = written.lead or (is_word and base in folders[1:] and not path.startswith("../"))
    is_from_file = base == folders.own and not is_fixed
    start = os.path.dirname(moves.after(file)) if is_from_file else moves.after(base)
    if (unchanged := _joined(start, path)) == (target := moves.after(place)):
        return None
    new = os.path.relpath(target, start).replace(os.sep, "/") + "/" * path.endswith("/")
    new = "./" + new if path.startswith("./") and not new.startswith("../") else new
    if (as_spelled := _guess(moves, path)) and _joined(start, as_spelled) == target:
        new = as_spelled
    is_written_for_there = start != base and os.path.lexists(unchanged)
    return new, not is_written_for_there and not (is_word and " " in new)


def _guess(moves: Moves, path: str) -> str | None:
    """Return what a path from an unknown folder becomes, if it means one that moves."""
    parts = path.split("/")
    for old, new in moves:
        base = os.path.commonpath([os.path.dirname(old), os.path.dirname(new)])
        tail, fresh = (os.path.relpath(each, base).split(os.sep) for each in (old, new))
        for end in range(max(2, len(tail)), len(parts) + 1):
            named = [part for part in parts[:end] if part not in (".", "..")]
            if len(named) >= len(tail) and old.split(os.sep)[-len(named) :] == named:
                return "/".join((*parts[: end - len(tail)], *fresh, *parts[end:]))
    return None


def _ignore_line_changes(moves: Moves, text: SearchedText, folder: str) -> Iterator[Change]:
    start = os.path.dirname(moves.after(text.document.key or ""))
    for written in ignored_paths(text.document.text):
        target = moves.after(place := _joined(folder, written.path))
        if target not in (place, _joined(start, written.path)) and is_within(target, start):
            new = os.path.relpath(target, start).replace(os.sep, "/")
            yield Change(text, _smallest_edit(text.document.text, written, new))


def _smallest_edit(text: str, written: WrittenPath, path: str) -> Edit:
    """Replace only the parts of a path that differ."""
    old, new = written.span.of(text).split("/"), written.spell(path).split("/")
    start, end = written.span
    while len(old) > 1 < len(new) and old[0] == new[0]:
        start += len(old.pop(0)) + 1
        del new[0]
    while len(old) > 1 < len(new) and old[-1] == new[-1]:
        end -= len(old.pop()) + 1
        del new[-1]
    return Edit(Span(start, end), "/".join(new))


def broken_links(view: HostView, moves: Moves) -> Iterator[str]:
    """Describe each symbolic link, of the project or in what moves, that would lead elsewhere."""
    paths = {
        os.path.join(directory, name)
        for directory, present, _ in project_directories(view.environment)
        for name in present
    }
    for old, _ in moves:
        walked = () if os.path.islink(old) else os.walk(old)
        paths |= {old, *(os.path.join(d, name) for d, ds, fs in walked for name in ds + fs)}
    for link in sorted(map(place_key, filter(os.path.islink, paths))):
        written = os.readlink(link)
        before, after = (_joined(os.path.dirname(at), written) for at in (link, moves.after(link)))
        if os.path.exists(link) and after != moves.after(before):
            yield f"The link {view.environment.shorten(link)} would break. Remove it first."


def _joined(base: str, path: str) -> str:
    return os.path.normpath(os.path.join(base, path))
