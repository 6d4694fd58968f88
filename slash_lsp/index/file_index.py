"""The project's files, to search by any part of a path."""

import os
import unicodedata
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, chain

from slash_lsp.catalog.scan import Environment, as_prefix, is_within
from slash_lsp.project.disk import Disk
from slash_lsp.project.packages import project_directories

_MOST_PATHS = 500_000


def fold(text: str) -> str:
    """Return text as it is compared. macOS may store an accent apart from its letter."""
    return unicodedata.normalize("NFC", text).casefold()


class _Lines:
    """Texts in one string, which is searched far faster than a list."""

    def __init__(self, texts: Iterable[str]) -> None:
        folded = [fold(text) for text in texts]
        self._joined = "\n" + "\n".join(folded)
        self._starts = list(accumulate((len(text) + 1 for text in folded), initial=0))

    def holding(self, part: str) -> Iterator[int]:
        """Yield the position of each text with this part. A line end stands for its start."""
        at = self._joined.find(part)
        while at >= 0:
            yield (position := bisect_right(self._starts, at) - 1)
            at = self._joined.find(part, self._starts[position + 1])


class FileIndex:
    """Paths count from the project and have `/` between names. A folder's ends with one."""

    def __init__(self, folders: Mapping[str, Sequence[str]]) -> None:
        self.folders = folders
        """The names in each folder. The project's own is the empty path."""
        self._folders = sorted(folders, key=len)
        self._holders: dict[str, list[str]] = {}
        for folder in self._folders:
            for name in folders[folder]:
                self._holders.setdefault(name, []).append(folder)
        self._names = sorted(sorted(self._holders), key=len)
        self._name_lines = _Lines(self._names)
        self._folder_lines = _Lines(f"{folder}\0" for folder in self._folders)

    def matching(self, query: str) -> Iterator[str]:
        """Yield paths, some twice: by the name's start, by any part of it, then by the folder."""
        query = fold(query)
        above, slash, start = query.rpartition("/")
        if slash:
            for at in self._folder_lines.holding(f"{above}/\0"):
                folder = self._folders[at]
                fitting = (n for n in self.folders[folder] if fold(n).startswith(start))
                yield from (folder + name for name in fitting)
        elif (first := next(inside := self._name_lines.holding(query), None)) is not None:
            for at in chain(self._name_lines.holding(f"\n{query}"), (first,), inside):
                yield from (folder + self._names[at] for folder in self._holders[self._names[at]])
        for at in self._folder_lines.holding(query):
            yield from (self._folders[at] + name for name in self.folders[self._folders[at]])


def index_files(
    environment: Environment,
    disk: Disk | None = None,
    is_cancelled: Callable[[], bool] = lambda: False,
) -> FileIndex:
    """List what is not ignored, and record in `disk` what that depends on. Home is not walked."""
    if is_within(environment.excluded_home or environment.home, environment.cwd):
        return FileIndex({})
    folders: dict[str, list[str]] = {}
    root, count = as_prefix(environment.cwd), 0
    walk = project_directories(environment, lambda *_: is_cancelled() or count > _MOST_PATHS, disk)
    for directory, present, keeps in walk:
        folder = as_prefix(directory).removeprefix(root).replace(os.sep, "/")
        if not folder.isprintable():
            continue
        files = (name for name, is_folder in present.items() if not is_folder and name != ".git")
        folders[folder] = [name for name in files if name.isprintable() and keeps(name)]
        count += len(present)
        if folder:
            above, slash, name = folder[:-1].rpartition("/")
            folders[above + slash].append(f"{name}/")
    return FileIndex({folder: sorted(names) for folder, names in folders.items()})
