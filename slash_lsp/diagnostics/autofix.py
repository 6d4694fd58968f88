"""Choosing the fixes to apply without review, and proving that each does only what it says."""

from collections.abc import Sequence
from typing import NamedTuple

from slash_lsp.base.codes import CODES
from slash_lsp.base.problems import Fix, InputError
from slash_lsp.base.text import Edit
from slash_lsp.catalog.entries import Entry
from slash_lsp.catalog.files import SourceFile
from slash_lsp.diagnostics.engine import content_problems, diagnose_file
from slash_lsp.edits.writing import splice
from slash_lsp.project.snapshot import Snapshot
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
    witnesses: Snapshot
    """What the hosts will find once the content is written."""


def plan_fixes(snapshot: Snapshot, key: str, witnesses: Snapshot) -> FixPlan | None:
    """Work out a file's new content. Every host in `witnesses` that reads it must be unharmed."""
    entry = snapshot.view_of(key).catalog.best_in_file(key)
    content = entry.file.data if entry and entry.file else None
    if not entry or content is None or entry.origin.is_installed or entry.is_deliberate:
        return None
    plan = FixPlan(content, [], {}, witnesses)
    for _ in range(_MOST_ROUNDS):
        fixes = [fix for fix in _safe_fixes(snapshot, key) if fix.title not in plan.withheld]
        if not fixes:
            break
        singly = ([fix] for fix in fixes[:_MOST_SINGLE_TRIALS])
        for batch in (fixes, *singly):
            file = SourceFile(key, splice(plan.content, (e for fix in batch for e in fix.edits)))
            after = plan.witnesses.supposing(file)
            if not (harmed := _harmed_host(plan.witnesses, after, key, batch)):
                is_same = len(snapshot.views) == len(after.views)
                snapshot = after if is_same else snapshot.supposing(file)
                plan.applied.extend(fix.title for fix in batch)
                plan = plan._replace(content=file.data or b"", witnesses=after)
                break
            if len(batch) == 1:
                plan.withheld[batch[0].title] = harmed
    return plan


def _safe_fixes(snapshot: Snapshot, key: str) -> list[Fix]:
    """Return the safe fixes of a file's visible problems that can be applied together."""
    fixes, end = [], -1
    entry = snapshot.view_of(key).catalog.best_in_file(key)
    # A body that the host does not load is presumably meant for another.
    is_unread = entry and entry.status == "not-loaded"
    for problem in diagnose_file(snapshot, key):
        for fix in (
            problem.fixes[:1] if problem.code.startswith("frontmatter") or not is_unread else ()
        ):
            if fix.safe and min(fix.edits).span.start > end:
                fixes.append(fix)
                end = max(fix.edits).span.end
    return fixes


def _harmed_host(before: Snapshot, after: Snapshot, key: str, fixes: Sequence[Fix]) -> str | None:
    edits = [edit for fix in fixes for edit in fix.edits]
    # A package's file is for the hosts of its manifests alone.
    judges = before.views_of(key)
    for old in judges if judges and judges[0].package else before.views:
        if not (was := old.catalog.best_in_file(key)) or not was.dialect:
            continue
        new = after.view_like(old)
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
        has_leaked = old and not was.read().header and now.read().header and old.endswith(new)
        remaining = iter(new)
        if old and not has_leaked and not all(c in remaining for c in old if not c.isspace()):
            return False
    return True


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
