"""Whether a file is the one that runs, and if not, why."""

import codecs
import contextlib
import os
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import PurePath

from slash_lsp.base.codes import Severity
from slash_lsp.base.problems import Fix, InputError, Problem, Related, quoted
from slash_lsp.base.text import Span
from slash_lsp.catalog.entries import Entry
from slash_lsp.catalog.files import BrokenLink, is_taken
from slash_lsp.catalog.parts import Definition
from slash_lsp.catalog.scan import is_within
from slash_lsp.catalog.walk import SKILL_FILE
from slash_lsp.diagnostics.flattened_links import stands_for
from slash_lsp.diagnostics.registry import CommandFile, path_rule
from slash_lsp.diagnostics.set_aside import (
    is_flat_skill,
    is_near_copy,
    is_set_aside,
    is_supporting_page,
    reader_of,
)
from slash_lsp.edits.naming import renaming
from slash_lsp.edits.safeguards import ignore_changes, is_safe_alone
from slash_lsp.index.precedence import (
    interception_rule,
    is_other_edition,
    label,
    name_span,
    winner_over,
)
from slash_lsp.pipeline.verdict import usual_callers, verdict_on, why_untypable
from slash_lsp.project.disk import Disk
from slash_lsp.project.view import HostView

_MOST_NAMED = 3
_FEWEST_EDITIONS = 3
_LONGEST_NAME = 500
_UTF16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


@path_rule
def not_loaded(file: CommandFile) -> Iterator[Problem]:
    entry = file.entry
    fault = entry.file.fault if entry.file else None
    if fault:
        yield from _with_other_links(file.view, entry, fault.as_problem())
    if entry.status == "not-loaded":
        # Where the file's own syntax is the cause, its diagnostic says so, at the right place.
        refusal = entry.read().refusal if entry.dialect else None
        is_meant = entry.is_deliberate or is_supporting_page(entry)
        if not (fault or is_meant or (refusal and refusal.message == entry.reason)):
            yield naming_link(file.view, entry, file.disk, _skipped(file.view, entry, file.disk))
    elif message := why_untypable(entry):
        fixes = _rename(file.view, entry, "-".join(entry.name.split()))
        yield Problem("not-loaded", name_span(entry), message, fixes=fixes)


def naming_link(view: HostView, entry: Definition, disk: Disk, problem: Problem) -> Problem:
    """Say which path is meant if it is a link, since the finding shows on the link's target."""
    if not entry.path or not disk.ask(os.path.islink, entry.path):
        return problem
    return problem._replace(message=f"As {view.environment.shorten(entry.path)}: {problem.message}")


def _skipped(view: HostView, entry: Entry, disk: Disk) -> Problem:
    problem = Problem("not-loaded", name_span(entry), entry.reason or "")
    if entry.origin.package or entry.kind == "skill":
        fault = f"flat {bool(entry.proper_path)}" if is_flat_skill(entry) else entry.reason
        problem = problem._replace(shared_cause=f"{entry.origin.directory} {fault}")
    if reader := reader_of(view, entry):
        path = view.environment.shorten(reader)
        message = f"{problem.message} {path} names this path, and would have to change too."
        return problem._replace(message=message, severity="hint")
    severity: Severity | None = "hint" if is_set_aside(view, entry, disk) else None
    return problem._replace(severity=severity, fixes=_tidy_file_name(view, entry))


@path_rule
def wrong_encoding(file: CommandFile) -> Iterator[Problem]:
    entry = file.entry
    data = entry.file.data if entry.file and entry.dialect and entry.dialect.garbles_utf16 else None
    if data and data.startswith(_UTF16_MARKS):
        message = f"The file is UTF-16, which {file.view.host.agent} garbles. Save it as UTF-8."
        yield Problem("not-loaded", Span(0, 0), message)


@path_rule
def name_clash(file: CommandFile) -> Iterator[Problem]:
    view, entry = file.view, file.entry
    is_alone = entry.status == "active" and not view.catalog.may_clash(entry.name)
    if (is_alone and not entry.former_name) or entry.status == "not-loaded" or why_untypable(entry):
        return
    if entry.former_name:
        yield _renamed(view, entry, entry.former_name)
    elif entry.status == "shadowed":
        winner = winner_over(view, entry)
        is_same = winner and (winner.file is entry.file or is_other_edition(winner, entry))
        if not (entry.is_deliberate or is_same or stands_for(winner, entry, file.disk)):
            lost = _shadowed(view, entry, winner)
            yield lost._replace(severity="hint") if _is_one_per_agent(file, winner) else lost
    elif interceptor := view.router.interceptor(entry):
        if stands_for(interceptor, entry, file.disk):
            return
        rule = interception_rule(view, interceptor, entry)
        outcome = f"runs {label(view, interceptor)}, not this file: {rule} Rename this one."
        lost = _lost(view, entry, interceptor, outcome)
        is_meant = _is_paired(interceptor, entry) or _is_wrapped(view, entry, interceptor)
        yield lost._replace(severity="hint") if is_meant else lost
    elif (problem := shadows(view, entry)) and _hides_unawares(view, entry, file.disk):
        yield problem._replace(span=name_span(entry), shared_cause=_folders_at_odds(view, entry))


def _folders_at_odds(view: HostView, entry: Entry) -> str | None:
    """Name the folders that have this name, if several do. Many such clashes are one fault."""
    folders = {d for each in view.catalog.named(entry.name) if (d := each.origin.directory)}
    return " ".join(sorted(folders)) if len(folders) > 1 else None


def _is_paired(winner: Entry, loser: Entry) -> bool:
    """Whether a command reads its package's skill, is made from it, or is cited by it in turn."""
    package = loser.origin.package
    if not (package and package == winner.origin.package and winner.file and loser.file):
        return False
    skill = "/".join(PurePath(loser.path or "").parts[-3:])
    command = "/".join(PurePath(winner.path or "").parts[-2:])
    mutual = [f"`{skill}`"] if command in loser.file.text else []
    return winner.file.fact(_names(f"}}/{skill}", f"generated from {skill}", *mutual))


def _is_wrapped(view: HostView, skill: Entry, winner: Entry) -> bool:
    """Whether the command that takes a skill's name has the model load it, and the model can."""
    # Where the model calls commands too, the name leads back to this one.
    if not winner.file or "model" in usual_callers(winner):
        return False
    forms = ("`{}` skill", "the {} skill", "skill `{}`", 'name: "{}"')
    is_named = winner.file.fact(_names(*(form.format(skill.name) for form in forms)))
    return is_named and "model" in verdict_on(view.router, skill).callers


@cache
def _names(*paths: str) -> Callable[[str], bool]:
    """Return a fact, so that an edit of the winner has the loser checked again."""
    return lambda text: any(path.lower() in text.lower() for path in paths)


def _is_one_per_agent(file: CommandFile, winner: Definition | None) -> bool:
    """Whether both are among the copies of a skill that a project keeps in each agent's folder."""
    rivals = (each for each in file.view.catalog.named(file.entry.name) if each is not file.entry)
    rival = winner or next(rivals, None)  # On some hosts both lose.
    if not rival or {rival.origin.level, file.entry.origin.level} != {"project"}:
        return False
    own, other = PurePath(file.entry.path or ""), PurePath(rival.path or "")
    root, tail = str(PurePath(*own.parts[:-4])), own.parts[-3:]
    if own.name != SKILL_FILE or own == other or tail != other.parts[-3:]:
        return False
    # An installer keeps another set, in a folder of its own.
    if own.parts[:-4] != other.parts[:-4] and not is_near_copy(file.entry, rival.path, file.disk):
        return False
    hidden = (child.name for child in file.disk.children(root) if child.name.startswith("."))
    copies = sum(file.disk.exists(os.path.join(root, name, *tail)) for name in hidden)
    return copies >= _FEWEST_EDITIONS


@path_rule
def missed_name(file: CommandFile) -> Iterator[Problem]:
    view, entry = file.view, file.entry
    if not entry.missed_name or entry.status != "active" or entry.is_hidden:
        return
    if view.router.interceptor(entry) or not (span := entry.read().span_of("name")):
        return
    spell = view.host.route.spelling
    wanted, own = spell(entry, entry.missed_name), _whole(spell(entry))
    if match := view.router.first_match(wanted):
        if match.entry.path and entry.origin.is_loose:
            return  # People pick from a collection, whose skills may be variants of one another.
        outcome = f"runs {label(view, match.entry)}, not this file. Call it as {own}"
        message = f"{_whole(wanted)} {outcome}, or change this `name`."
        # The name works on the other agents that a loose skill is for.
        is_idle = entry.origin.is_loose or is_near_copy(entry, match.entry.path, file.disk)
        yield Problem("shadowed", span, message, "hint" if is_idle else None)
    elif entry.aliases:
        message = (
            f"{_whole(wanted)} calls nothing: {view.host.agent} puts its own prefix before this "
            f"`name`, and shows {_whole(spell(entry, entry.aliases[0]))}. Keep only the last part."
        )
        yield Problem("frontmatter-value", span, message)


@path_rule
def stray_file(file: CommandFile) -> Iterator[Problem]:
    view, entry = file.view, file.entry
    is_readme = entry.name.upper().endswith("README") and entry.kind in ("file", "template")
    if is_readme and entry.status == "active" and os.path.basename(entry.path or "") == "README.md":
        typed = quoted(view.host.route.spelling(entry))
        message = f"{view.host.agent} loads this as the command {typed}."
        yield Problem("stray-file", name_span(entry), f"{message} If it is none, move it out.")


def _with_other_links(view: HostView, entry: Entry, problem: Problem) -> Iterator[Problem]:
    """Report a folder's many broken links at the first: one move of their targets broke them."""
    by_folder = view.catalog.derived(_broken_links, lambda: _broken_links(view))
    paths = by_folder.get(entry.origin.directory, [])
    if len(paths) <= _MOST_NAMED or entry.path not in paths:
        yield problem
    elif entry.path == paths[0]:
        folder = view.environment.shorten(entry.origin.directory or "")
        more = f"{folder} has {len(paths) - 1} more, which `slash-lsp list --all` shows."
        yield problem._replace(message=f"{problem.message} {more}")


def _broken_links(view: HostView) -> dict[str | None, list[str]]:
    by_folder: dict[str | None, list[str]] = {}
    for entry in view.catalog.entries:
        if isinstance(entry.file, BrokenLink) and entry.path and entry.origin.directory:
            by_folder.setdefault(entry.origin.directory, []).append(entry.path)
    return by_folder


def _hides_unawares(view: HostView, winner: Entry, disk: Disk) -> bool:
    """Whether a winner's own file should say what it hides.

    A nested project overrides an outer one on purpose, and in a package the loser is reported.
    """
    cwd, own = view.environment.cwd, winner.origin
    is_nested = own.level == "project" and is_within(winner.path or "", cwd)
    for loser in view.router.losers(winner):
        is_outer = loser.origin.level == "project" and not is_within(loser.path or cwd, cwd)
        is_packed = own.is_published and own.package and own.package == loser.origin.package
        if not (
            is_packed
            or loser.is_deliberate
            or stands_for(loser, winner, disk)
            or (is_nested and is_outer and not loser.origin.package)
        ):
            return True
    return False


def _renamed(view: HostView, entry: Entry, wanted: str) -> Problem:
    rival = next((e.path for e in view.catalog.named(wanted) if e is not entry and e.path), None)
    return Problem(
        "shadowed",
        name_span(entry),
        f"{entry.reason} Rename {'one of them' if rival else 'this one'}.",
        fixes=_rename(view, entry, f"{wanted}-{entry.origin.level}"),
        related=(Related(rival, "The other one"),) if rival else (),
    )


def shadows(view: HostView, winner: Entry) -> Problem | None:
    """Say what a command hides. The caller sets the span: in its file, or where it is called."""
    if not (losers := view.router.losers(winner)):
        return None
    labels = [label(view, loser) for loser in losers[:_MOST_NAMED]]
    if len(losers) > _MOST_NAMED:
        labels.append(f"{len(losers) - _MOST_NAMED} more")
    typed = quoted(view.host.route.spelling(winner))
    message = f"{typed} runs {label(view, winner)}, which shadows {', '.join(labels)}."
    related = tuple(Related(loser.path, "Shadowed copy") for loser in losers[:20] if loser.path)
    return Problem("shadows", Span(0, 0), message, related=related)


def _shadowed(view: HostView, loser: Entry, winner: Definition | None) -> Problem:
    outcome, advice = "does not run this file.", "Rename or remove one of them."
    if winner:
        verb = "runs" if winner.status == "active" else "is taken by"
        outcome = f"{verb} {label(view, winner)}, not this file."
    if loser.aliases:
        advice = f"Call it as {_whole(view.host.route.spelling(loser, loser.aliases[0]))}."
    return _lost(view, loser, winner, " ".join(filter(None, (outcome, loser.reason, advice))))


def _lost(view: HostView, loser: Entry, winner: Definition | None, outcome: str) -> Problem:
    """Report a name that reaches another command. `outcome` follows the name in the message."""
    message = f"{_whole(view.host.route.spelling(loser))} {outcome}"
    fixes = _rename(view, loser, f"{loser.name}-{loser.origin.level or 'own'}")
    cause = _folders_at_odds(view, loser)
    problem = Problem("shadowed", name_span(loser), message, fixes=fixes, shared_cause=cause)
    if not winner or not winner.path:
        return problem
    fixes += (Fix(f"Open the winner, {view.environment.shorten(winner.path)}", open=winner.path),)
    return problem._replace(fixes=fixes, related=(Related(winner.path, "The copy that wins"),))


def _whole(name: str) -> str:
    """Quote a name that is to be typed. A plugin's names differ only at their ends."""
    return quoted(name, _LONGEST_NAME)


def _rename(view: HostView, entry: Entry, wanted: str) -> tuple[Fix, ...]:
    """Offer a rename to the first free name of `wanted`, `wanted-2` and so on."""
    if not entry.origin.separator:
        wanted = entry.origin.prefix + wanted.removeprefix(entry.origin.prefix).replace(":", "-")
    for name in (wanted, *(f"{wanted}-{number}" for number in range(2, 6))):
        if not view.catalog.named(name):
            with contextlib.suppress(InputError):
                if is_safe_alone(view, entry, name, fix := renaming(entry, name)):
                    return (fix,)
    return ()


def _tidy_file_name(view: HostView, entry: Entry) -> tuple[Fix, ...]:
    """Offer to move a file to where it would load, unless git would then treat it otherwise."""
    old, new = entry.path, entry.proper_path
    if not old or not new or entry.origin.is_installed:
        return ()
    if os.path.basename(old) == SKILL_FILE and os.path.dirname(old) != os.path.dirname(new):
        old, new = os.path.dirname(old), os.path.dirname(new)  # Its other files go with it.
    if is_taken(new, old):
        return ()
    may_break = os.path.islink(old) and os.path.dirname(old) != os.path.dirname(new)
    if may_break or any(ignore_changes(view.environment, (old, new))):
        return ()
    place = os.path.relpath(new, os.path.dirname(entry.origin.directory or old))
    return (Fix(f"Move to {place}", move=(old, new)),)
