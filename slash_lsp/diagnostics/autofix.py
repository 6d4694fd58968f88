"""Choosing the fixes to apply without review, and proving that each does only what it says."""

from collections.abc import Iterable, Iterator, Sequence, Set
from typing import NamedTuple

from slash_lsp.base.codes import CODES
from slash_lsp.base.problems import Fix
from slash_lsp.base.text import Edit, apply_edits
from slash_lsp.catalog.entries import Entry
from slash_lsp.catalog.files import SourceFile
from slash_lsp.catalog.parts import Definition
from slash_lsp.diagnostics.engine import content_problems, diagnose_file
from slash_lsp.edits.safeguards import agents_in_use
from slash_lsp.edits.writing import splice
from slash_lsp.index.samples import Comparison, characters, compare
from slash_lsp.project.catalogs import Plan
from slash_lsp.project.detect import project_above
from slash_lsp.project.hosts_for import hosts_for, judges
from slash_lsp.project.project import Project, scan_project
from slash_lsp.project.view import HostView

# One fix can uncover the next: valid YAML shows its keys, a parsed template its tags.
_MOST_ROUNDS = 10
_MOST_SINGLE_TRIALS = 20
_SAMPLE_ARGUMENTS = ("", "one two three")

Trials = dict[str, Project]
"""The projects in which fixes are tried, by directory. It starts empty, and is filled on demand."""


class FixedFile(NamedTuple):
    content: bytes
    applied: list[str]
    """The titles of the fixes."""
    withheld: dict[str, str]
    """For the title of each safe fix that is left out, the agent on which it would do harm."""


class _Attempt(NamedTuple):
    """Some fixes of one file."""

    file: SourceFile
    fixes: Sequence[Fix]
    readers: Sequence[HostView]

    @property
    def edits(self) -> list[Edit]:
        return [edit for fix in self.fixes for edit in fix.edits]


def fix_files(project: Project, keys: Iterable[str]) -> dict[str, FixedFile]:
    """Work out each file's content with its safe fixes. Nothing is written.

    The files are tried together, since a trial may need a scan of them all.
    """
    fixed = {key: FixedFile(data, [], {}) for key in keys if (data := _fixable(project, key))}
    pending, trials = list(fixed), dict[str, Project]()
    for _ in range(_MOST_ROUNDS):
        batches = {key: found for key in pending if (found := _batches(project, key, fixed[key]))}
        pending, accepted = list(batches), []
        while batches:
            attempts = []
            for key, (batch, *_) in batches.items():
                content = splice(fixed[key].content, [e for fix in batch for e in fix.edits])
                readers = list(_readers(project, key, trials))
                attempts.append(_Attempt(SourceFile(key, content), batch, readers))
            trials, harmed = _try(attempts, trials)
            for attempt in attempts:
                file, tried, key = attempt.file, attempt.fixes, attempt.file.key
                if key not in harmed:
                    fixed[key].applied.extend(fix.title for fix in tried)
                    fixed[key] = fixed[key]._replace(content=file.data or b"")
                    accepted.append(file)
                elif len(tried) == 1:
                    fixed[key].withheld[tried[0].title] = harmed[key].host.agent
            batches = {key: batches[key][1:] for key in harmed if batches[key][1:]}
        project = project.with_drafts(*accepted) if accepted else project
    return fixed


def _fixable(project: Project, key: str) -> bytes | None:
    entry = hosts_for(project, key=key)[0].catalog.defined_by(key)
    is_own = entry and not (entry.origin.is_installed or entry.is_deliberate)
    return entry.file.data if is_own and entry and entry.file and not entry.file.fault else None


def _batches(project: Project, key: str, fixed: FixedFile) -> list[list[Fix]]:
    """Return a file's fixes to try: all at once, and failing that one by one."""
    fixes = [fix for fix in _safe_fixes(project, key) if fix.title not in fixed.withheld]
    return [fixes] * (len(fixes) > 1) + [[fix] for fix in fixes[:_MOST_SINGLE_TRIALS]]


def _try(attempts: Sequence[_Attempt], trials: Trials) -> tuple[Trials, dict[str, HostView]]:
    """Return the trials with the harmless attempts, and for each other a host that it harms."""
    views = {
        id(v.catalog): v for each in attempts for v in (_tried(r, trials) for r in each.readers)
    }
    files = [each.file for each in attempts]
    after = _with_drafts(trials, views.values(), files)
    keys = {file.key for file in files}
    disturbed = {at for at, old in views.items() if _disturbs(old, _tried(old, after), keys)}
    if disturbed and len(attempts) > 1:  # Halving finds the file that does it.
        trials, first = _try(attempts[: len(attempts) // 2], trials)
        trials, second = _try(attempts[len(attempts) // 2 :], trials)
        return trials, first | second
    harmed = {
        each.file.key: old
        for each in attempts
        for old in (_tried(reader, trials) for reader in reversed(each.readers))
        if id(old.catalog) in disturbed or not _is_unharmed(old, after, each.file.key, each.edits)
    }
    if harmed:
        after = _with_drafts(trials, views.values(), [f for f in files if f.key not in harmed])
    return after, harmed


def harms_another_agent(
    project: Project, own: HostView, key: str, fix: Fix, trials: Trials
) -> bool:
    """Whether a fix that is offered for one host would do harm on another that reads the file.

    A fix that is not safe changes the text on purpose, but must change it alike for each.
    """
    entry = own.catalog.defined_by(key)
    if not entry or not entry.file or key not in project.files:
        return False
    others = [view for view in _readers(project, key, trials) if view.host is not own.host]
    if fix.move and entry.status == "not-loaded":  # It is in the right place for its readers.
        return any(e.status == "active" for other in others for e in other.catalog.all_in(key))
    if not fix.edits or not others:
        return False
    data = entry.file.data
    content = apply_edits(entry.file.text, fix.edits) if data is None else splice(data, fix.edits)
    after = _with_drafts(trials, [own, *others], [SourceFile(key, content)])
    if fix.safe:
        return any(
            _disturbs(old, _tried(old, after), {key})
            or not _is_unharmed(old, after, key, fix.edits)
            for old in others
        )
    meant = _tried(own, after).catalog.defined_by(key) or entry
    for other in others:
        was, now = (view.catalog.defined_by(key) for view in (other, _tried(other, after)))
        if was and was.status != "not-loaded" and not (now and _follows(was, now, entry, meant)):
            return True
    return False


def _safe_fixes(project: Project, key: str) -> Iterator[Fix]:
    """Yield the safe fixes of a file's visible problems that can be applied together."""
    entry, end = hosts_for(project, key=key)[0].catalog.defined_by(key), -1
    # A body that the host does not load is presumably meant for another.
    is_unread = entry and entry.status == "not-loaded"
    for problem in diagnose_file(project, key):
        if problem.fixes and (problem.code.startswith("frontmatter") or not is_unread):
            fix = problem.fixes[0]
            if fix.safe and min(fix.edits).span.start > end:
                end = max(fix.edits).span.end
                yield fix


def _readers(project: Project, key: str, trials: Trials) -> Iterator[HostView]:
    """Yield the views that a fix must spare, here and in the project whose folder has the file.

    An agent that shows only in home counts only for a file that is read from there.
    """
    places = {each.environment.cwd: each for each in (project, project.holder_of(key))}
    own = {view.host.name for view in judges(project, key)}
    for cwd in dict.fromkeys(filter(None, (*places, project_above(key)))):
        if cwd not in trials:
            there, held = project.environment._replace(cwd=cwd), {key: project.files[key]}
            place = places.get(cwd) or scan_project(there, Plan(), unsaved=held)
            trials[cwd] = place.with_guests(agents_in_use(place, is_in_home=True))
        views = [v for v in trials[cwd].views if any(e.dialect for e in v.catalog.all_in(key))]
        is_in_home = any(e.origin.level == "user" for v in views for e in v.catalog.all_in(key))
        names = own.union(agents_in_use(trials[cwd], is_in_home=is_in_home))
        yield from (view for view in views if view.package or view.host.name in names)


def _with_drafts(trials: Trials, views: Iterable[HostView], files: Sequence[SourceFile]) -> Trials:
    directories = {view.environment.cwd for view in views} if files else ()
    return trials | {cwd: trials[cwd].with_drafts(*files) for cwd in directories}


def _tried(view: HostView, trials: Trials) -> HostView:
    return trials[view.environment.cwd].view_like(view)


def _is_unharmed(old: HostView, after: Trials, key: str, edits: Sequence[Edit]) -> bool:
    """Whether a safe fix keeps a host's command as it was."""
    if not (was := old.catalog.defined_by(key)) or not was.dialect:
        return True
    now = _tried(old, after).catalog.defined_by(key)
    if not now or _new_errors(was, now):
        return False
    return _keeps_header(was, now, edits) and _keeps_text(was, now)


def _keeps_header(was: Definition, now: Definition, edits: Sequence[Edit]) -> bool:
    """Whether the name and every key that is not edited stay."""
    old, new = was.read(), now.read()
    if was.status != "not-loaded" and (was.name, was.status) != (now.name, now.status):
        return False
    kept = (
        name
        for name in (old.header.written if old.header and not old.header.error else ())
        if (field := old.field(name))
        if not any(field.key_span.start <= e.span.start <= field.value_span.end for e in edits)
    )
    return all(repr(old.value(name)) == repr(new.value(name)) for name in kept)


def _keeps_text(was: Definition, now: Definition) -> bool:
    """Whether the model gets the same text, apart from regained text and a leaked header."""
    if not (isinstance(was, Entry) and isinstance(now, Entry)):
        return was.read().body.text.endswith(now.read().body.text)
    for arguments in _SAMPLE_ARGUMENTS:
        sample = compare(was, now, arguments)
        if sample.breakage:
            return False
        if sample.new is None:
            continue
        old, remaining = sample.old or "", iter(sample.new)
        # An escape that reaches the model was not one to this host.
        if sample.new.count("\\") > max(was.read().text.count("\\"), old.count("\\")):
            return False
        is_kept = all(c in remaining for c in old if not c.isspace())
        if not is_kept and not (_gains_header(was, now) and old.endswith(sample.new)):
            return False
    return True


def _follows(was: Definition, now: Definition, own_was: Definition, own_now: Definition) -> bool:
    """Whether a command still works, and its text changes no more than on the fix's own host."""
    if now.status == "not-loaded" or _new_errors(was, now):
        return False
    if not (
        isinstance(was, Entry)
        and isinstance(now, Entry)
        and isinstance(own_was, Entry)
        and isinstance(own_now, Entry)
    ):
        return True  # A subagent has no expansion to compare.
    for arguments in _SAMPLE_ARGUMENTS:
        sample, meant = compare(was, now, arguments), compare(own_was, own_now, arguments)
        if sample.breakage:
            return False
        if sample.old is None or (sample.new and characters(sample.new) == characters(meant.new)):
            continue
        if meant.old is None or meant.new is None:  # The edit itself is then all there is to go by.
            meant = Comparison(own_was.read().text, own_now.read().text.replace("\\", ""))
        keeps_text = sample.lost <= meant.lost or _gains_header(was, now)
        if not keeps_text or not sample.gained <= meant.gained:
            return False
    return True


def _gains_header(was: Definition, now: Definition) -> bool:
    return bool(not was.read().header and now.read().header)


def _new_errors(was: Definition, now: Definition) -> set[str]:
    old, new = (
        {p.code for p in content_problems(e) if (p.severity or CODES[p.code].severity) == "error"}
        for e in (was, now)
    )
    return new - old


def _disturbs(old: HostView, new: HostView, keys: Set[str]) -> bool:
    """Whether a command's name or status has changed, other than by an edited file's loading."""
    loading = {e.file.key for e in old.catalog.definitions if e.file and e.status == "not-loaded"}
    own = keys & loading if len(keys) > 1 else keys

    def others(view: HostView) -> object:
        found = (e for e in view.catalog.definitions if not e.file or e.file.key not in own)
        return [(entry.path, entry.name, entry.status) for entry in found]

    is_clash = any(e.status == "shadowed" for key in own for e in new.catalog.all_in(key))
    return others(old) != others(new) or (is_clash and len(keys) > 1)
