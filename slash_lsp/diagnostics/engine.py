"""Runs the rules for a document, then sets severities, filters and sorts, once for all of them."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from slash_lsp.analysis.documents import Document
from slash_lsp.base import limits
from slash_lsp.base.codes import CODES, SEVERITIES
from slash_lsp.base.problems import Fix, Problem
from slash_lsp.catalog.entries import Entry
from slash_lsp.catalog.files import BrokenLink
from slash_lsp.diagnostics import rules  # noqa: F401 - importing them registers them
from slash_lsp.diagnostics.registry import CommandFile, Content, content_rule, file_rule, path_rule
from slash_lsp.project.snapshot import Snapshot
from slash_lsp.project.view import HostView
from slash_lsp.prompts.scaffolds import is_scaffold

_MOST_COMMANDS_IN_A_FILE = 500


def diagnose(snapshot: Snapshot, document: Document) -> list[Problem]:
    """Return a document's problems in order of position, each with its final severity."""
    if document.is_chat:
        return _finish(snapshot.main, _message_problems(snapshot.main, document))
    return diagnose_file(snapshot, document.key) if document.key else []


def diagnose_file(snapshot: Snapshot, key: str) -> list[Problem]:
    """As `diagnose`, for a file that discovery read: a command, a registry or settings."""
    problems: list[Problem] = []
    for view in snapshot.views:
        problems += _under(view, view.catalog.problems_in(key))
    for view in snapshot.views_of(key):
        peers = [peer for peer in snapshot.views if peer is not view]
        problems += _under(view, _command_problems(view, peers, key))
    return _finish(snapshot.main, problems) if problems else []


def content_problems(entry: Entry) -> tuple[Problem, ...]:
    file, dialect = entry.file, entry.dialect
    if not file or not dialect or file.fault:
        return ()

    def find() -> tuple[Problem, ...]:
        prompt = entry.read()
        problems = [*prompt.problems, *content_rule.run(Content(entry, dialect, prompt))]
        for check in dialect.checks:
            problems += islice(check(prompt), limits.PROBLEMS_PER_FILE)
        return tuple(problems)

    return file.derived(("problems", dialect), find)


def safe_fixes(view: HostView, entry: Entry) -> list[Fix]:
    """Return the fixes that may be applied without review, and together."""
    fixes, end = [], -1
    # What one host needs in the body, another would send to the model.
    is_for_another_host = view.settings.also_check or entry.status == "not-loaded"
    for problem in _finish(view, content_problems(entry)):
        is_shared = is_for_another_host and not problem.code.startswith("frontmatter")
        for fix in problem.fixes[:1]:
            if fix.safe and not is_shared and min(fix.edits).span.start > end:
                fixes.append(fix)
                end = max(fix.edits).span.end
    return fixes


def _command_problems(view: HostView, peers: Sequence[HostView], key: str) -> Iterator[Problem]:
    definitions = view.catalog.definitions_in(key)[:_MOST_COMMANDS_IN_A_FILE]
    for entry in definitions:
        subject = CommandFile(view, entry, peers)
        yield from path_rule.run(subject)
        if not (entry.status == "not-loaded" and entry.is_deliberate):
            found = [*content_problems(entry), *file_rule.run(subject)]
            # A template is unfinished on purpose, but what breaks the host still counts.
            is_template = found and entry.dialect and is_scaffold(entry.read(), entry.path or "")
            yield from (p for p in found if not is_template or p.severity == "error")
    judged = set(map(id, definitions))
    for entry in view.catalog.in_file(key)[:_MOST_COMMANDS_IN_A_FILE]:
        if id(entry) in judged or (
            entry.status == "not-loaded" and not isinstance(entry.file, BrokenLink)
        ):
            continue
        # Say which of a linked file's paths is meant, so that the wrong one is not removed.
        path = view.environment.shorten(entry.path or "")
        prefix = "" if entry.path == definitions[0].path else f"As {path}: "
        for problem in path_rule.run(CommandFile(view, entry, peers)):
            yield problem._replace(message=prefix + problem.message)


def _message_problems(view: HostView, document: Document) -> list[Problem]:
    # Imported late, because start-up is half of a `check` and it seldom sees a chat buffer.
    from slash_lsp.diagnostics.rules import chat

    return _under(view, chat.message_problems(view, document))


def _under(view: HostView, problems: Iterable[Problem]) -> list[Problem]:
    return [problem._replace(host=view.host.name) for problem in problems]


def _finish(view: HostView, problems: Iterable[Problem]) -> list[Problem]:
    """Set severities, drop repeats and what is off, keep the most severe past the cap, and sort."""
    kept: dict[object, Problem] = {}
    for problem in problems:
        level = view.settings.severity.get(problem.code)
        if level != "off":
            severity = level or problem.severity or CODES[problem.code].severity
            kept.setdefault(
                (problem.code, problem.span, problem.message), problem._replace(severity=severity)
            )
    finished = list(kept.values())
    if len(finished) > limits.PROBLEMS_PER_FILE:
        finished.sort(key=lambda problem: SEVERITIES.index(problem.severity))
    return sorted(finished[: limits.PROBLEMS_PER_FILE], key=lambda problem: problem.span)
