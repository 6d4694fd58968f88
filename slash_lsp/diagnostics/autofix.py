"""Choosing the fixes to apply without review, and proving that each does only what it says."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from slash_lsp.base.codes import CODES
from slash_lsp.base.problems import Fix, InputError
from slash_lsp.base.text import Edit, apply_edits
from slash_lsp.catalog.entries import Entry
from slash_lsp.catalog.files import SourceFile
from slash_lsp.catalog.scan import Environment, Scan, is_within
from slash_lsp.diagnostics.engine import content_problems, diagnose_file
from slash_lsp.edits.writing import splice
from slash_lsp.hosts import get_host
from slash_lsp.project.catalogs import Plan
from slash_lsp.project.detect import project_above
from slash_lsp.project.host_choice import hosts_to_verify
from slash_lsp.project.hosts_for import hosts_for, judges
from slash_lsp.project.project import Project, scan_project
from slash_lsp.project.settings import Settings
from slash_lsp.project.view import HostView
from slash_lsp.prompts.invocations import made_up_call
from slash_lsp.prompts.prompt import Call

# One fix can uncover the next: valid YAML shows its keys, a parsed template its tags.
_MOST_ROUNDS = 10
_MOST_SINGLE_TRIALS = 20
_SAMPLE_ARGUMENTS = ("", "one two three")


class FixPlan(NamedTuple):
    content: bytes
    applied: list[str]
    """The titles of the fixes."""
    withheld: dict[str, str]
    """For the title of each safe fix that is left out, the agent on which it would do harm."""
    trial: Project
    """What the hosts will find once the content is written."""


def with_hosts_to_verify(project: Project) -> Project:
    """Return the project with a view for each agent that some fix may have to spare."""
    return project.with_guests(_hosts(project.environment, project.settings, is_in_home=True))


def harms_another_agent(trial: Project, view: HostView, key: str, fix: Fix) -> bool:
    """Whether a fix that is offered for one host would do harm on another that reads the file.

    A fix that is not safe changes the text on purpose, but must change it alike for each.
    """
    own = trial.view_like(view)
    entry = own.catalog.best_in_file(key)
    if not entry or not entry.file:
        return False
    others = [other for other in _spared(trial, [own], key) if other.host is not own.host]
    if not others:
        return False
    if fix.move and entry.status == "not-loaded":  # It is in the right place for its readers.
        return any(e.status == "active" for other in others for e in other.catalog.in_file(key))
    if not fix.edits:
        return False
    data = entry.file.data
    content = apply_edits(entry.file.text, fix.edits) if data is None else splice(data, fix.edits)
    after = trial.with_drafts(SourceFile(key, content))
    if fix.safe:
        return bool(_harmed_host(others, after, key, [fix]))
    meant = after.view_like(own).catalog.best_in_file(key) or entry
    for other in others:
        was, now = (v.catalog.best_in_file(key) for v in (other, _after(other, after, key)))
        if was and was.status != "not-loaded" and not (now and _follows(was, now, entry, meant)):
            return True
    return False


def plan_fixes(project: Project, key: str, trial: Project) -> FixPlan | None:
    """Work out a file's new content. `trial` is from `with_hosts_to_verify`, or a previous plan."""
    entry = hosts_for(project, key=key)[0].catalog.best_in_file(key)
    content = entry.file.data if entry and entry.file and not entry.file.fault else None
    if not entry or content is None or entry.origin.is_installed or entry.is_deliberate:
        return None
    plan = FixPlan(content, [], {}, trial)
    for _ in range(_MOST_ROUNDS):
        fixes = [fix for fix in _safe_fixes(project, key) if fix.title not in plan.withheld]
        if not fixes:
            break
        singly = ([fix] for fix in fixes[:_MOST_SINGLE_TRIALS])
        for batch in (fixes, *singly):
            file = SourceFile(key, splice(plan.content, (e for fix in batch for e in fix.edits)))
            after = plan.trial.with_drafts(file)
            spared = _spared(plan.trial, judges(project, key), key)
            if not (harmed := _harmed_host(spared, after, key, batch)):
                is_same = len(project.views) == len(after.views)
                project = after if is_same else project.with_drafts(file)
                plan.applied.extend(fix.title for fix in batch)
                plan = plan._replace(content=file.data or b"", trial=after)
                break
            if len(batch) == 1:
                plan.withheld[batch[0].title] = harmed
    return plan


def _safe_fixes(project: Project, key: str) -> list[Fix]:
    """Return the safe fixes of a file's visible problems that can be applied together."""
    fixes, end = [], -1
    entry = hosts_for(project, key=key)[0].catalog.best_in_file(key)
    # A body that the host does not load is presumably meant for another.
    is_unread = entry and entry.status == "not-loaded"
    for problem in diagnose_file(project, key):
        for fix in (
            problem.fixes[:1] if problem.code.startswith("frontmatter") or not is_unread else ()
        ):
            if fix.safe and min(fix.edits).span.start > end:
                fixes.append(fix)
                end = max(fix.edits).span.end
    return fixes


def _hosts(environment: Environment, settings: Settings, *, is_in_home: bool) -> list[str]:
    return hosts_to_verify(Scan(environment, {}, {}), settings, is_in_home=is_in_home)


def _spared(trial: Project, owners: Sequence[HostView], key: str) -> list[HostView]:
    """Return the views in which a fix must do no harm: the file's own, and its other readers'."""
    readers = [view for view in trial.views if any(e.dialect for e in view.catalog.in_file(key))]
    is_in_home = any(e.origin.level == "user" for v in readers for e in v.catalog.in_file(key))
    names = _hosts(trial.environment, trial.settings, is_in_home=is_in_home)
    own = [trial.view_like(view) for view in owners]
    spared = [v for v in readers if v.package or v.host.name in names or any(v is o for o in own)]
    return [*spared, *_neighbours(trial, {view.host.name for view in spared}, key)]


def _neighbours(trial: Project, known: set[str], key: str) -> Iterator[HostView]:
    """Yield the further readers of a file that lies in an agent's folder of another project."""
    directory, file = project_above(key), trial.files.get(key)
    if not directory or not file or directory == trial.environment.cwd:
        return
    there = trial.environment._replace(cwd=directory)
    for name in _hosts(there, Settings(), is_in_home=False):
        folders = (os.path.join(directory, f.root, f.name) for f in get_host(name).patterns.folders)
        if name not in known and any(is_within(key, os.path.normpath(f)) for f in folders):
            yield _view_at(there, name, file)


def _after(old: HostView, after: Project, key: str) -> HostView:
    """Return a view once the file is as in `after`."""
    if old.environment.cwd == after.environment.cwd:
        return after.view_like(old)
    return _view_at(old.environment, old.host.name, after.files[key])


def _view_at(place: Environment, host: str, file: SourceFile) -> HostView:
    plan = Plan({"host": host, "alsoCheck": []})
    return scan_project(place, plan, unsaved={file.key: file}).views[0]


def _harmed_host(
    spared: Sequence[HostView], after: Project, key: str, fixes: Sequence[Fix]
) -> str | None:
    edits = [edit for fix in fixes for edit in fix.edits]
    for old in spared:
        if not (was := old.catalog.best_in_file(key)) or not was.dialect:
            continue
        new = _after(old, after, key)
        now = new.catalog.best_in_file(key)
        is_sound = now and _keeps_header(was, now, edits) and _keeps_text(was, now)
        if not is_sound or _other_commands(old, key) != _other_commands(new, key):
            return old.host.agent
    return None


def _keeps_header(was: Entry, now: Entry, edits: Sequence[Edit]) -> bool:
    """Whether the name and every key that is not edited stay, and no error is new."""
    old, new = was.read(), now.read()
    if was.status != "not-loaded" and (was.name, was.status) != (now.name, now.status):
        return False
    if not _errors(now) <= _errors(was):
        return False
    kept = (
        name
        for name in (old.header.written if old.header and not old.header.error else ())
        if (field := old.field(name))
        if not any(field.key_span.start <= e.span.start <= field.value_span.end for e in edits)
    )
    return all(repr(old.value(name)) == repr(new.value(name)) for name in kept)


def _errors(entry: Entry) -> set[str]:
    problems = content_problems(entry)
    return {p.code for p in problems if (p.severity or CODES[p.code].severity) == "error"}


def _keeps_text(was: Entry, now: Entry) -> bool:
    """Whether the model gets the same text, apart from regained text and a leaked header."""
    source = was.read().text
    for arguments in _SAMPLE_ARGUMENTS:
        old, new = _expansion(was, arguments), _expansion(now, arguments)
        if old is not None and new is None:
            return False
        if new is None or new == old:
            continue
        # An escape that reaches the model was not one to this host.
        if new.count("\\") > source.count("\\"):
            return False
        remaining = iter(new)
        is_kept = all(c in remaining for c in old or "" if not c.isspace())
        if old and not is_kept and not (_gains_header(was, now) and old.endswith(new)):
            return False
    return True


def _gains_header(was: Entry, now: Entry) -> bool:
    return bool(not was.read().header and now.read().header)


def _follows(was: Entry, now: Entry, own_was: Entry, own_now: Entry) -> bool:
    """Whether a command still works, and its text changes no more than on the fix's own host."""
    if now.status == "not-loaded" or not _errors(now) <= _errors(was):
        return False
    pairs = zip(_characters(was, now), _characters(own_was, own_now), strict=True)
    for (old, new), (own_old, own_new) in pairs:
        if old is None or (new and new == own_new):
            continue
        if new is None:
            return False
        if own_old is None or own_new is None:  # The edit itself is then all there is to go by.
            own_old, own_new = (_counted(each.read().text) for each in (own_was, own_now))
            own_new.pop("\\", None)
        keeps_text = old - new <= own_old - own_new or _gains_header(was, now)
        if not keeps_text or not new - old <= own_new - own_old:
            return False
    return True


def _characters(was: Entry, now: Entry) -> Iterator[list[Counter[str] | None]]:
    """For each sample call, count the characters that the model gets before and after."""
    for arguments in _SAMPLE_ARGUMENTS:
        texts = (_expansion(entry, arguments) for entry in (was, now))
        yield [None if text is None else _counted(text) for text in texts]


def _counted(text: str) -> Counter[str]:
    return Counter("".join(text.split()))


def _expansion(entry: Entry, arguments: str) -> str | None:
    prompt = entry.read()
    if not entry.dialect or (prompt.refusal and prompt.refusal.code != "not-loaded"):
        return None
    call = Call(made_up_call("/", "name", arguments), entry.path or "", is_bare=True)
    try:
        return entry.dialect.expand(prompt, call)
    except InputError:
        return None


def _other_commands(view: HostView, key: str) -> object:
    """Return the names and statuses of the commands that other files define."""
    others = (e for e in view.catalog.entries if not e.file or e.file.key != key)
    return [(entry.path, entry.name, entry.status) for entry in others]
