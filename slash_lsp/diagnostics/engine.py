"""Runs the rules for a document, then sets severities, filters and sorts, once for all of them."""

import json
import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from operator import attrgetter
from typing import NamedTuple

from slash_lsp.base import limits
from slash_lsp.base.codes import CODES, SEVERITIES
from slash_lsp.base.globs import GlobIndex, matches_globs
from slash_lsp.base.problems import Problem
from slash_lsp.base.text import Edit, first_line
from slash_lsp.catalog.entries import Entry
from slash_lsp.catalog.files import BrokenLink, file_key
from slash_lsp.catalog.parts import Definition
from slash_lsp.diagnostics.flattened_links import flattened_link
from slash_lsp.diagnostics.path_site import PathText
from slash_lsp.diagnostics.registry import (
    CommandFile,
    Content,
    PartFile,
    Reading,
    content_rule,
    file_rule,
    header_rule,
    part_rule,
    path_rule,
    run_rules,
)
from slash_lsp.diagnostics.repeats import once_per_cause, once_per_syntax
from slash_lsp.diagnostics.rules import budget, links, references
from slash_lsp.diagnostics.suppressions import apply_comments
from slash_lsp.diagnostics.surroundings import reweighed
from slash_lsp.hosts.base import Host
from slash_lsp.index.documents import Document
from slash_lsp.index.parameters import usage
from slash_lsp.pipeline.requests import ExpandRequest
from slash_lsp.project.baseline import BaselineKey, identify
from slash_lsp.project.bundles import BundledFile
from slash_lsp.project.disk import Dependencies, Disk
from slash_lsp.project.hosts_for import addressable, hosts_for, judges, peers_for, receivers
from slash_lsp.project.project import Project
from slash_lsp.project.view import HostView
from slash_lsp.prompts.dialect import Dialect
from slash_lsp.prompts.scaffolds import is_scaffold

# Each host of a package words these in its own way, but the author has one thing to mend.
_ONE_PER_PLACE = ("broken-link", "dead-reference")
_OF_PAGES = ("broken-link", "limit")


class Diagnosis(NamedTuple):
    problems: list[Problem]
    """In order of position, each with its final severity."""
    dependencies: Dependencies
    """What the rules saw on disk, beyond the project."""


def examine(project: Project, document: Document, views: Sequence[HostView] = ()) -> Diagnosis:
    """Run the rules. `views` are those that a chat buffer may address, if not all in use."""
    disk = Disk(project.holder_of(document.key).environment)
    if document.is_chat:
        found = _message_problems(views or hosts_for(project), document, disk)
        problems = _finish(project, document.key, found, document.text)
    else:
        problems = diagnose_file(project, document.key, disk) if document.key else []
    return Diagnosis(problems, disk.dependencies)


def diagnose(project: Project, document: Document, views: Sequence[HostView] = ()) -> list[Problem]:
    return examine(project, document, views).problems


def diagnose_file(project: Project, key: str, disk: Disk | None = None) -> list[Problem]:
    """As `diagnose`, for a file that discovery read: a command, a registry or settings."""
    project = project.holder_of(key)
    problems: list[Problem] = []
    found: Sequence[Problem]
    for view in project.views_of(key):
        # Two agents that read one registry find the same faults in it.
        is_wanted = view.package or view.host.name in project.settings.also_check or not problems
        if is_wanted and view.catalog.problems and (found := view.catalog.problems_in(key)):
            problems += _under(view, found)
        if key in view.catalog.file_keys and (found := [*budget.listing_budget(view, key)]):
            problems += _under(view, found)
    views, disk = judges(project, key), disk or Disk(project.environment)
    for view in views:
        peers = () if view.package and view is not views[0] else peers_for(project, key)
        if found := _command_problems(view, peers, key, disk):
            problems += _under(view, reweighed(project, view, views, key, disk, found))
        for part in view.catalog.parts_in(key)[: limits.EXAMINED]:
            problems += _under(view, _part_problems(PartFile(view, part, disk)))
    file = project.files.get(key)
    if len(views) > 1 and file:
        problems = references.undisputed(problems, views, Document(file.text, key))
        problems = once_per_syntax(problems, file.text)
    if views and (entry := views[0].catalog.defined_by(key)):
        problems = apply_comments(views[0], entry, problems)
    if not views and file and (bundled := project.bundled.get(key)):
        problems += _bundled_problems(project, bundled, file.text, disk)
    if not problems:
        return []
    return _finish(project, key, problems, file.text if file else "")


def diagnose_foreign(project: Project, key: str, text: str, reader: Host) -> list[Problem]:
    """As `diagnose`, for another agent's file that the host which is set never loads."""
    view = project.views[0]
    message = (
        f"{view.host.agent} never loads this file: its folder is one that {reader.agent} reads. "
        f"Move or link it into one that `slash-lsp doctor` lists, or pass --host {reader.name}."
    )
    return _finish(
        project, key, _under(view, [Problem("not-loaded", first_line(text), message)]), text
    )


def content_problems(entry: Definition) -> tuple[Problem, ...]:
    if not entry.file or not (dialect := entry.dialect) or entry.file.fault:
        return ()
    return entry.file.derived((content_problems, dialect), lambda: _read_problems(entry, dialect))


def _read_problems(entry: Definition, dialect: Dialect) -> tuple[Problem, ...]:
    prompt = entry.read()
    problems = run_rules(header_rule, Reading(dialect, prompt))
    if isinstance(entry, Entry):
        problems += run_rules(content_rule, Content(entry, dialect, prompt, usage(entry)))
    problems = [*prompt.problems, *problems, *run_rules(dialect.checks, prompt)]
    return tuple(map(_within_json, problems) if entry.span else problems)


def is_excluded(project: Project, key: str) -> bool:
    project = project.holder_of(key)
    if not project.settings.exclude:
        return False
    return any(matches_globs(globs, path) for path, globs in _candidates(project, key, "exclude"))


def _within_json(problem: Problem) -> Problem:
    """Escape the fixes for a command in a JSON string, and drop those that add a header."""
    fixes = (
        fix._replace(
            edits=tuple(Edit(span, json.dumps(text)[1:-1]) for span, text in fix.edits), safe=False
        )
        for fix in problem.fixes
        if all(problem.span.touches(span.start) or span.end > span.start for span, _ in fix.edits)
    )
    return problem._replace(fixes=tuple(fixes))


def _command_problems(
    view: HostView, peers: Sequence[HostView], key: str, disk: Disk
) -> list[Problem]:
    definitions = entries = view.catalog.in_file(key)
    if len(entries) > 1:
        definitions = view.catalog.definitions_in(key)[: limits.EXAMINED]
    problems = list(limits.excess(entries, "commands"))
    for entry in definitions:
        if link := _as_flattened_link(view, entry, disk):
            problems.append(link)
            continue
        subject = CommandFile(view, entry, peers, disk)
        problems += (placed := run_rules(path_rule, subject))
        if entry.status == "not-loaded" and not entry.is_blocked:
            skipped = [problem for problem in placed if problem.code == "not-loaded"]
            if skipped and skipped[0].severity != "hint" and not entry.is_deliberate:
                # The host never reads this text. Only what would still keep it out matters.
                problems += (p for p in content_problems(entry) if _is_error(p))
            if skipped or entry.is_deliberate:
                continue
        found = [*content_problems(entry), *run_rules(file_rule, subject)]
        # A template is unfinished on purpose, but what breaks the host still counts.
        if found and entry.file and is_scaffold(entry.file.text, entry.path or ""):
            found = [problem for problem in found if problem.severity == "error"]
        problems += found
    if len(entries) > len(definitions):
        others = (CommandFile(view, entry, peers, disk) for entry in entries[: limits.EXAMINED])
        problems += _other_path_problems(others, definitions)
    return [p for p in problems if p.code in _OF_PAGES] if view.holds_pages else problems


def _as_flattened_link(view: HostView, entry: Definition, disk: Disk) -> Problem | None:
    link = flattened_link(view, entry, disk)
    if not link or (entry.is_deliberate and not entry.is_blocked):
        return None
    return link._replace(severity="error") if any(map(_is_error, content_problems(entry))) else link


def _is_error(problem: Problem) -> bool:
    return (problem.severity or CODES[problem.code].severity) == "error"


def _part_problems(file: PartFile) -> list[Problem]:
    part = file.part
    if part.status == "not-loaded" and part.is_deliberate and not part.is_blocked:
        return []
    if link := _as_flattened_link(file.view, part, file.disk):
        return [link]
    found = [*content_problems(part), *run_rules(part_rule, file)]
    if found and part.file and is_scaffold(part.file.text, part.path or ""):
        return [problem for problem in found if problem.severity == "error"]
    return found


def _bundled_problems(project: Project, file: BundledFile, text: str, disk: Disk) -> list[Problem]:
    """Judge a skill's other Markdown, in which only paths can be wrong."""
    for view in judges(project, file.skill)[:1]:
        skill = view.catalog.best_in_file(file.skill)
        if skill and skill.file and not is_scaffold(skill.file.text, skill.path or ""):
            subject = PathText.bundled(view, disk, skill, file.path, text)
            found = _under(view, run_rules([links.broken_paths], subject))
            # A page with so many paths is a generated index, and the skill itself is checked.
            return [p._replace(severity="hint") if p.code == "limit" else p for p in found]
    return []


def _other_path_problems(
    files: Iterable[CommandFile], definitions: list[Entry]
) -> Iterator[Problem]:
    """Judge the further paths that lead to a file."""
    judged = set(map(id, definitions))
    for file in files:
        entry = file.entry
        if id(entry) in judged or (
            entry.status == "not-loaded" and not isinstance(entry.file, BrokenLink)
        ):
            continue
        # Say which of a linked file's paths is meant, so that the wrong one is not removed.
        path = file.view.environment.shorten(entry.path or "")
        prefix = "" if entry.path == definitions[0].path else f"As {path}: "
        for problem in run_rules(path_rule, file):
            yield problem._replace(message=prefix + problem.message)


def _message_problems(views: Sequence[HostView], document: Document, disk: Disk) -> list[Problem]:
    from slash_lsp.diagnostics.rules import chat  # Most runs of `check` meet no chat buffer.

    chosen = receivers(views, ExpandRequest(document.text))
    if len(chosen) > 1:
        return _under(chosen[0], chat.ambiguous_host(chosen, document))
    if not chosen[0].router.first_match(document.text.strip()):
        chosen += (view for view in addressable(views) if view is not chosen[0])
    # No agent has the name, so the one with the most to suggest is the likeliest meant.
    found = (_under(view, chat.message_problems(view, document, disk)) for view in chosen)
    return max(found, key=lambda problems: sum(bool(f.edits) for p in problems for f in p.fixes))


def _under(view: HostView, problems: Iterable[Problem]) -> list[Problem]:
    return [problem._replace(host=view.host.name) for problem in problems]


def _candidates(project: Project, key: str, field: str) -> list[tuple[str, tuple[str, ...]]]:
    """Return a file's path as the project spells it and as it really is, each with those of a
    setting's globs that might match it."""
    settings = project.settings
    index = project.views[0].catalog.derived(field, lambda: GlobIndex(getattr(settings, field)))
    base = settings.bases[field]
    spelled = project.environment._replace(cwd=base).shorten(project.path_of(key))
    real = key.removeprefix(os.path.join(file_key(base), ""))
    return [(path, index.candidates(path)) for path in {spelled, real}]


def _hidden_codes(project: Project, key: str | None) -> set[str]:
    settings = project.settings
    hidden = {code for code, level in settings.severity.items() if level == "off"}
    if key and is_excluded(project, key):
        hidden.update(CODES)
    for path, globs in _candidates(project, key, "ignore") if key and settings.ignore else ():
        hidden.update(*(settings.ignore[glob] for glob in globs if matches_globs((glob,), path)))
    return hidden - {"discovery-failed"}


def _without_accepted(
    project: Project, key: str, text: str, problems: list[Problem]
) -> list[Problem]:
    """Drop the problems that the baseline accepts. Of more than it counts, the last are new."""
    path, seen, new = project.relative(key), Counter[BaselineKey](), []
    for problem in problems:
        finding = identify(path, text, problem)
        seen[finding] += 1
        if seen[finding] > (project.baseline or {}).get(finding, 0):
            new.append(problem)
    return new


def _finish(
    project: Project, key: str | None, problems: Iterable[Problem], text: str
) -> list[Problem]:
    """Filter, set severities, keep the most severe past the cap, and sort."""
    hidden, levels = _hidden_codes(project, key), project.settings.severity
    kept: dict[object, Problem] = {}
    for problem in problems:
        code, level = problem.code, levels.get(problem.code)
        if code not in hidden:
            severity = (
                (None if level == "off" else level) or problem.severity or CODES[code].severity
            )
            host = problem.host or hosts_for(project, key=key)[0].host.name
            identity = (code, problem.span, None if code in _ONE_PER_PLACE else problem.message)
            kept.setdefault(identity, problem._replace(severity=severity, host=host))
    finished = sorted(kept.values(), key=attrgetter("span"))
    if key and project.baseline:
        finished = _without_accepted(project, key, text, finished)
    # A baseline that is being written must take in every finding.
    if project.settings.baseline == "":
        return finished
    finished = once_per_cause(finished, text)
    if len(finished) > limits.PROBLEMS_PER_FILE:
        finished.sort(
            key=lambda problem: (SEVERITIES.index(problem.severity), problem.code != "limit")
        )
        finished = sorted(finished[: limits.PROBLEMS_PER_FILE], key=attrgetter("span"))
    return finished
