"""`slash-lsp check --fix`."""

import os
from argparse import Namespace
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from slash_lsp.catalog.files import file_key
from slash_lsp.cli.diffs import print_diff
from slash_lsp.cli.targets import CheckedFile, located
from slash_lsp.cli.terminal import complain
from slash_lsp.diagnostics.autofix import fix_files
from slash_lsp.edits.reach import Reach
from slash_lsp.edits.writing import replace_content, require_replaceable
from slash_lsp.project.project import Project


class FixReport(NamedTuple):
    changed: int
    has_failed: bool


def apply_fixes(options: Namespace, start: Project, targets: Sequence[CheckedFile]) -> FixReport:
    """Apply the safe fixes, or with `--diff` print them. `start` is the working directory's."""
    environment = start.environment
    if options.hook:
        named, given = list(map(os.path.abspath, options.paths)), set(map(file_key, options.paths))
        targets = [target for target in targets if target.key in given]
    else:
        named = [located(path, environment.cwd) for path in options.paths]
    reach = Reach.of(environment, start.root, [*named, *(options.command_dirs or ())])
    changed, has_failed = 0, False
    for project, group in _by_project(targets):
        if (settings := project.settings).has_unknown_host:
            path = environment.shorten(settings.path or "")
            complain(f"nothing is fixed, because the host in {path} is unknown. Correct it first.")
            has_failed = True
            continue
        results = fix_files(project, (target.key for target in group))
        for target in group:
            if not (fixed := results.get(target.key)):
                continue
            path, before = environment.shorten(target.path), project.files[target.key].data or b""
            for title, agent in fixed.withheld.items():
                complain(f"{path}: {title}, as it would do harm on {agent}.", "left out")
            if fixed.content == before:
                continue
            titles = "; ".join(dict.fromkeys(fixed.applied))
            if not reach.allows(target.key):
                remedy = f"To fix it, name {environment.shorten(target.key)}."
                complain(f"{path}: {titles}, as it lies outside the project. {remedy}", "left out")
                continue
            try:
                if options.diff:
                    require_replaceable(target.key)
                else:
                    replace_content(target.key, before, fixed.content)
            except OSError as error:
                complain(f"{path} was left as it is: {error.strerror}.")
                has_failed = True
                continue
            if options.diff:
                print_diff(file_key(environment.cwd), target.key, before, fixed.content)
            else:
                complain(f"{path}: {titles}", "fixed")
            changed += 1
    return FixReport(changed, has_failed)


def _by_project(targets: Sequence[CheckedFile]) -> Iterable[tuple[Project, list[CheckedFile]]]:
    groups: dict[int, tuple[Project, list[CheckedFile]]] = {}
    for target in targets:
        groups.setdefault(id(target.project), (target.project, []))[1].append(target)
    return groups.values()
