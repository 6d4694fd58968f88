"""`slash-lsp check --write-baseline`."""

import contextlib
import os
from collections import Counter
from collections.abc import Sequence

from slash_lsp.base.globs import matches_globs
from slash_lsp.base.problems import InputError
from slash_lsp.catalog.files import SourceFile, file_key, read_file
from slash_lsp.cli.arguments import UsageError
from slash_lsp.cli.summary import Report, counted
from slash_lsp.cli.targets import CheckedFile
from slash_lsp.cli.terminal import complain, write_lines
from slash_lsp.diagnostics.engine import diagnose_file
from slash_lsp.diagnostics.suppressions import NEEDS_HOME
from slash_lsp.edits.reach import Reach
from slash_lsp.edits.writing import create_file, replace_content, require_replaceable
from slash_lsp.formats.json import parse_json
from slash_lsp.hosts import all_hosts
from slash_lsp.project.baseline import accepted_in, format_baseline, identify
from slash_lsp.project.project import Project


def replaced_baseline(path: str, project: Project) -> bytes | None:
    """Return the baseline at a path, or None if it is free. Anything else there is wrong usage."""
    refusal = f"--write-baseline {path}: nothing was written, as"
    reach = Reach.of(project.environment, project.root, [os.path.abspath(path)])
    if not reach.allows(file_key(path)):
        raise UsageError(f"{refusal} a link leads it out of the project. Name the real path.")
    if not os.path.lexists(path):
        if _would_be_command(os.path.abspath(path), project):
            raise UsageError(f"{refusal} an agent would load it as a command. Name another file.")
        return None
    try:
        require_replaceable(path)
    except OSError as error:
        raise UsageError(f"{refusal} {error.strerror}. Name another file.") from None
    with contextlib.suppress(InputError):
        if (file := read_file(path)) and accepted_in(parse_json(file.text)) is not None:
            return file.data
    raise UsageError(f"{refusal} that file is no baseline. Name a new file, or remove it first.")


def _would_be_command(path: str, project: Project) -> bool:
    """Whether a new file at this path would be a command or skill, of any agent."""
    key = file_key(path)
    globs = tuple(
        f"**/{folder.root}/{folder.name}/**/{name}"
        for host in all_hosts()
        for folder in host.patterns.folders
        for name in folder.file_globs
    )
    drafted = project.with_drafts(SourceFile.unsaved(key, "{}"))
    is_found = any(key in view.catalog.file_keys for view in drafted.all_views)
    return is_found or matches_globs(globs, path) or matches_globs(globs, key)


def write_baseline(path: str, replaced: bytes | None, found: Sequence[Report]) -> int:
    findings = [
        identify(report.target.project.relative(report.target.key), report.text, problem)
        for report in found
        if not _is_named_in_home(report.target)
        for problem in report.problems
    ]
    content = format_baseline(findings).encode()
    try:
        if replaced is None:
            create_file(path, content)
        else:
            replace_content(path, replaced, content)
    except OSError as error:
        complain(f"cannot write {path}: {error.strerror}.")
        return 1
    write_lines([[f"Accepted {counted(len(findings), 'finding')} in {path}."]])
    if personal := sum(len(report.problems) for report in found) - len(findings):
        cause = "since a baseline is shared. To hide those, check with --no-home"
        complain(f"{counted(personal, 'finding')} in your home directory, {cause}.", "left out")
    return 0


def report_stale(start: Project, targets: Sequence[CheckedFile], *, is_whole: bool) -> None:
    """Name the accepted findings that are gone. `is_whole` says that every file was checked."""
    accepted = Counter(start.baseline or {})
    named, judged = {entry.path for entry in accepted}, set[str]()
    for target in targets if accepted else ():
        project = target.project
        if target.unscanned or (path := project.relative(target.key)) not in named:
            continue
        everything = project._replace(
            baseline=None, settings=project.settings._replace(baseline="")
        )
        found = diagnose_file(everything, target.key)
        accepted -= Counter(identify(path, target.text, problem) for problem in found)
        judged.add(path)
    unjudged = {code for code, level in start.settings.severity.items() if level == "off"}
    unjudged.update(NEEDS_HOME if start.environment.excluded_home else ())
    stale = Counter[tuple[str, str]]()
    for (path, code, _), count in sorted(accepted.items()):
        is_gone = is_whole and not os.path.lexists(os.path.join(start.root, path))
        if code not in unjudged and (path in judged or is_gone):
            stale[path, code] += count
    for (path, code), count in stale.items():
        complain(
            f"{path}: the baseline accepts {counted(count, 'finding')} of `{code}` too many.",
            "stale",
        )
    if stale:
        complain("write the baseline again, or those findings could come back unseen.", "note")


def _is_named_in_home(target: CheckedFile) -> bool:
    project = target.project
    reach, name = Reach.of(project.environment, project.root), project.relative(target.key)
    path = os.path.normpath(os.path.join(file_key(project.root), name))
    return name.startswith("~/") or reach.is_in_home(path)
