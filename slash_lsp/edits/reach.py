"""Where a change may be written: in the project, and at the paths that the user named."""

import os
from collections.abc import Iterable
from typing import NamedTuple

from slash_lsp.catalog.files import file_key
from slash_lsp.catalog.scan import Environment, is_within, lineage


class Reach(NamedTuple):
    """The folders and files that a run may change. All paths have their links resolved."""

    project: str
    home: str
    named: tuple[str, ...] = ()

    @classmethod
    def of(cls, environment: Environment, root: str, named: Iterable[str] = ()) -> "Reach":
        """Return the reach of a run. `named` are absolute paths, as the user spelled them."""
        home = file_key(environment.excluded_home or environment.home)
        cwd, project = file_key(environment.cwd), file_key(root)
        # A repository of dotfiles does not make all of home one project.
        if is_within(home, project) and is_within(cwd, home):
            project = cwd
        reach = cls(project, home)
        meant = (path for path in named if not any(map(reach._is_project_link, lineage(path))))
        return reach._replace(named=tuple(map(file_key, meant)))

    def allows(self, key: str) -> bool:
        return self.is_in_project(key) or any(is_within(key, path) for path in self.named)

    def is_in_project(self, key: str) -> bool:
        """Whether a file is the project's. Home is no project, even to a run started there."""
        is_personal = is_within(self.home, self.project) and is_within(key, self.home)
        return is_within(key, self.project) and not is_personal

    def is_in_home(self, key: str) -> bool:
        return is_within(key, self.home) and not self.is_in_project(key)

    def _is_project_link(self, path: str) -> bool:
        """Whether a path is a link out of this project or another: its author chose the target."""
        folder, target = file_key(os.path.dirname(path)), file_key(path)
        if os.path.dirname(target) == folder and not os.path.islink(path):
            return False
        owner = self.project if self.is_in_project(folder) else repository_of(folder)
        if not owner or (owner != self.project and is_within(self.home, owner)):
            return False
        return not is_within(target, owner)


def repository_of(folder: str) -> str | None:
    roots = (above for above in lineage(folder) if os.path.exists(os.path.join(above, ".git")))
    return next(roots, None)
