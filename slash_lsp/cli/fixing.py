"""`slash-lsp check --fix`."""

import difflib
import os
import re
import sys
from argparse import Namespace
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from slash_lsp.base.text import visible
from slash_lsp.cli.context import snapshot_of, working_directory
from slash_lsp.cli.targets import Target
from slash_lsp.cli.terminal import complain
from slash_lsp.diagnostics.autofix import FixPlan, plan_fixes
from slash_lsp.edits.writing import replace_content
from slash_lsp.project.detect import hosts_with_signs
from slash_lsp.project.snapshot import Snapshot


class FixReport(NamedTuple):
    changed: int
    has_failed: bool


def fix_files(options: Namespace, targets: Sequence[Target]) -> FixReport:
    """Apply the safe fixes, or with `--diff` print them."""
    changed, has_failed = 0, False
    for snapshot, group in _by_project(targets):
        environment, _, settings, *_ = snapshot.main
        if settings.has_unknown_host:
            path = environment.shorten(settings.path or "")
            complain(f"nothing is fixed, because the host in {path} is unknown. Correct it first.")
            has_failed = True
            continue
        witnesses = _witnesses(options, snapshot)
        for target in group:
            if not (plan := plan_fixes(snapshot, target.key, witnesses)):
                continue
            path = environment._replace(cwd=working_directory(options)).shorten(target.path)
            before = snapshot.files[target.key].data or b""
            for title, agent in plan.withheld.items():
                remedy = "" if settings.host else " If that does not matter, set the host."
                complain(f"{path}: {title}, as it would do harm on {agent}.{remedy}", "left out")
            if plan.content == before:
                continue
            changed += 1
            if options.diff:
                _print_diff(path, before, plan.content)
            elif not _write(target.path, path, before, plan):
                has_failed = True
                continue
            witnesses = plan.witnesses
    return FixReport(changed, has_failed)


def _by_project(targets: Sequence[Target]) -> Iterable[tuple[Snapshot, list[Target]]]:
    groups: dict[int, tuple[Snapshot, list[Target]]] = {}
    for target in targets:
        groups.setdefault(id(target.snapshot), (target.snapshot, []))[1].append(target)
    return groups.values()


def _witnesses(options: Namespace, snapshot: Snapshot) -> Snapshot:
    """Return the hosts that a fix must not harm: with none set, also those that seem in use."""
    environment, _, settings, *_ = snapshot.main
    if settings.host:
        return snapshot
    names = [*settings.also_check, *(host.name for host in hosts_with_signs(environment))]
    return snapshot_of(Namespace(**vars(options) | {"also_check": names}), environment.cwd)


def _write(path: str, shown: str, before: bytes, plan: FixPlan) -> bool:
    try:
        replace_content(path, before, plan.content)
    except OSError as error:
        complain(f"{path} was left as it is: {error.strerror}.")
        return False
    complain(f"{shown}: {'; '.join(dict.fromkeys(plan.applied))}", "fixed")
    return True


def _print_diff(path: str, before: bytes, after: bytes) -> None:
    """Print a diff that `git apply` takes. A terminal gets it without control characters."""
    old, new = (re.findall(rb"[^\n]*\n|[^\n]+", content) for content in (before, after))
    name = os.fsencode(path.replace(os.sep, "/"))
    lines = difflib.diff_bytes(difflib.unified_diff, old, new, b"a/" + name, b"b/" + name)
    diff = b"".join(
        line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n"
        for line in lines
    )
    if sys.stdout.isatty():
        diff = visible(diff.decode("utf-8", "replace").replace("\r\n", "\n")).encode()
    sys.stdout.buffer.write(diff)
