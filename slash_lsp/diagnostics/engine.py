"""Everything that is wrong with a document. The editor and `check` both ask here.

What only some documents need is imported where it is used, since imports are half of a `check`.
"""

import os
from collections.abc import Iterable
from itertools import islice

from slash_lsp.analysis.documents import Document
from slash_lsp.base import limits
from slash_lsp.base.problems import DEFAULT_SEVERITY, SEVERITIES, Fix, Problem
from slash_lsp.catalog.entries import Entry
from slash_lsp.catalog.files import BrokenLink, file_key
from slash_lsp.diagnostics.rules.arguments import placeholder_problems
from slash_lsp.diagnostics.rules.header import key_problems
from slash_lsp.diagnostics.rules.resolution import resolution_problems
from slash_lsp.project.snapshot import Snapshot

_MOST_CONSIDERED = 5 * limits.PROBLEMS_PER_FILE


def diagnose(snapshot: Snapshot, document: Document) -> list[Problem]:
    """In order of position, each with its final severity."""
    if document.is_chat:
        from slash_lsp.diagnostics.rules.chat import chat_problems

        return _finished(snapshot, chat_problems(snapshot, document))
    return diagnose_file(snapshot, document.key) if document.key else []


def diagnose_file(snapshot: Snapshot, key: str) -> list[Problem]:
    """For a file that discovery read: a command file, a registry or a settings file."""
    problems = list(snapshot.catalog.problems_in(key))
    best = snapshot.catalog.best_in_file(key)
    for entry in snapshot.catalog.in_file(key):
        is_broken_link = entry.file and isinstance(entry.file.fault, BrokenLink)
        if entry is best or entry.status != "not-loaded" or is_broken_link:
            found = resolution_problems(snapshot, entry)
            is_by_another_path = best and entry.path != best.path
            problems += _by_path(snapshot, entry, found) if is_by_another_path else found
    if best and not (best.status == "not-loaded" and best.is_deliberate):
        problems += content_problems(best)
        if best.dialect and best.dialect.attachments:
            from slash_lsp.analysis import attachments

            problems += attachments.missing_files(snapshot, attachments.in_file(best))
        if snapshot.others:
            from slash_lsp.diagnostics.rules.portability import portability_problems

            problems += portability_problems(snapshot, best)
    return _finished(snapshot, problems) if problems else []


def _by_path(snapshot: Snapshot, entry: Entry, problems: Iterable[Problem]) -> list[Problem]:
    """Says which of a linked file's paths is meant, lest the wrong one be removed."""
    path = snapshot.environment.shorten(entry.path or "")
    return [problem._replace(message=f"As {path}: {problem.message}") for problem in problems]


def safe_fixes(snapshot: Snapshot, entry: Entry) -> list[Fix]:
    """The fixes that may be applied unseen, and together."""
    fixes, end = [], -1
    # What one host needs in the body, another would send to the model.
    is_for_another_host = snapshot.settings.also_check or entry.status == "not-loaded"
    for problem in _finished(snapshot, content_problems(entry)):
        is_shared = is_for_another_host and not problem.code.startswith("frontmatter")
        for fix in problem.fixes[:1]:
            if fix.safe and not is_shared and min(fix.edits).span.start > end:
                fixes.append(fix)
                end = max(fix.edits).span.end
    return fixes


def known_files(snapshot: Snapshot) -> dict[str, str]:
    """The key and path of each file that can have diagnostics."""
    files = {file_key(path): path for path in snapshot.catalog.problems}
    cwd = snapshot.environment.cwd
    project, real = os.path.join(cwd, ""), os.path.join(file_key(cwd), "")
    for entry in snapshot.catalog.entries:
        if entry.file and (path := entry.path):
            key = entry.file.key
            # A command of the project's that home links to may be listed under home alone.
            if not path.startswith(project) and key.startswith(real):
                own = project + key[len(real) :]
                path = own if snapshot.reads(own) else path
            if key not in files or (os.path.islink(files[key]) and not os.path.islink(path)):
                files[key] = path
    return files


def content_problems(entry: Entry) -> tuple[Problem, ...]:
    file, dialect = entry.file, entry.dialect
    if not file or not dialect or file.fault:
        return ()

    def find() -> tuple[Problem, ...]:
        prompt = entry.read()
        # Each has its own cap, so that a flood from one cannot hide the others.
        return (
            *prompt.problems,
            *islice(key_problems(dialect, prompt), limits.PROBLEMS_PER_FILE),
            *islice(dialect.body_problems(prompt), limits.PROBLEMS_PER_FILE),
            *islice(placeholder_problems(entry, dialect, prompt), limits.PROBLEMS_PER_FILE),
        )

    return file.derived(("problems", dialect), find)


def _finished(snapshot: Snapshot, problems: Iterable[Problem]) -> list[Problem]:
    """Past the cap, the gravest are kept."""
    finished = []
    for problem in dict.fromkeys(islice(problems, _MOST_CONSIDERED)):
        level = snapshot.settings.severity.get(problem.code)
        if level != "off":
            severity = level or problem.severity or DEFAULT_SEVERITY[problem.code]
            finished.append(problem._replace(severity=severity))
    if len(finished) > limits.PROBLEMS_PER_FILE:
        finished.sort(key=lambda problem: SEVERITIES.index(problem.severity))
    return sorted(finished[: limits.PROBLEMS_PER_FILE], key=lambda problem: problem.span)
