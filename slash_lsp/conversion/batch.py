"""Converting many files at once. They are proved together, so that the cost stays linear."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from slash_lsp.base.problems import InputError, Problem, quoted
from slash_lsp.base.text import apply_edits
from slash_lsp.catalog.entries import Entry
from slash_lsp.catalog.files import SourceFile, file_key
from slash_lsp.catalog.scan import Scan
from slash_lsp.conversion.bundles import CopiedDisk
from slash_lsp.conversion.candidates import Candidate, write_candidate
from slash_lsp.conversion.in_place import losses_in_place
from slash_lsp.conversion.originals import project_originals
from slash_lsp.conversion.places import Place, place_for
from slash_lsp.conversion.proof import differences, is_serious, loaded_twin
from slash_lsp.conversion.records import Conversion, Original
from slash_lsp.diagnostics.engine import content_problems, diagnose_file
from slash_lsp.diagnostics.suppressions import ignoring_fix
from slash_lsp.edits.copies import Copy, is_current
from slash_lsp.edits.creating import as_started_for
from slash_lsp.edits.safeguards import agents_in_use
from slash_lsp.hosts.base import Host
from slash_lsp.index import attachments
from slash_lsp.index.precedence import name_span
from slash_lsp.pipeline.verdict import own_verdict
from slash_lsp.project.catalogs import Plan
from slash_lsp.project.project import Project, scan_project
from slash_lsp.prompts.drafts import Loss

# These rules guess at what an author meant. Here the text has been proved to be what is meant.
_GUESSES = ("not-replaced", "literal-dollar", "argument-mismatch", "accidental-shell")
# These depend on the files around, so a copy of a command has them as its source does.
_SURROUNDINGS = ("dead-reference",)


def target_project(project: Project, host: Host, out: str | None = None) -> Project:
    """Return the project that copies go into, with the target's view first.

    `out` is a folder that stands alone, whatever lies above it.
    """
    overrides = {"host": host.name, "alsoCheck": [], "commandDirs": [], "baseline": ""}
    if out:
        marker = SourceFile.unsaved(os.path.join(file_key(out), ".git"), "")
        alone = project.environment._replace(cwd=file_key(out)).without_home()
        found = scan_project(alone, Plan(overrides), unsaved={marker.key: marker})
        return found._replace(files={**found.files, marker.key: marker})
    top = as_started_for(project, host)
    plan = Plan(overrides, guests=agents_in_use(top, is_in_home=False))
    return top._replace(plan=plan).with_drafts()


def convert(originals: Sequence[Original], target: Project) -> list[Conversion]:
    """Convert each original, in order. A refusal stops no other."""
    return _Batch(originals, target).run()


class _Batch:
    def __init__(self, originals: Sequence[Original], target: Project) -> None:
        self._originals, self._target = originals, target
        self._view, self._scan = target.views[0], Scan(target.environment, {}, {})
        self._bare_names = Counter(each.entry.name.rpartition(":")[2] for each in originals)
        self._results: dict[tuple[str, str], Conversion] = {}
        self._places: dict[tuple[str, str], Place] = {}
        self._names: dict[str, dict[str, str]] = {}

    def run(self) -> list[Conversion]:
        taken: dict[str, Original] = {}
        for original in self._originals:
            try:
                self._begin(original, taken)
            except InputError as error:
                self._refuse(original, error)
        # A call keeps its spelling if the command that it names turns out to be refused.
        while True:
            count = len(self._places)
            self._prove(list(self._candidates()))
            if len(self._places) == count:
                break
        sources = {each.identity[0] for each in self._originals}
        for original in self._originals:
            for copy in self._results[original.identity].copies[-1:]:
                if file_key(copy.path) in sources and not is_current(copy):
                    other = self._view.environment.shorten(copy.path)
                    self._results[original.identity] = Conversion.rivalry(original.entry, other)
        return [self._results[each.identity] for each in self._originals]

    def _refuse(self, original: Original, error: InputError) -> None:
        self._places.pop(original.identity, None)
        self._results[original.identity] = Conversion.refusal(original.entry, error.message)

    def _begin(self, original: Original, taken: dict[str, Original]) -> None:
        _, view, entry = original
        if entry.file and entry.file.fault:
            raise InputError("not-loaded", entry.file.fault.message)
        if not entry.dialect or (entry.status == "not-loaded" and not entry.is_blocked):
            raise InputError("not-loaded", entry.reason or "It is code, not a prompt.")
        if {"\0", "\ufffd"} & set(entry.read().text) and not entry.span:
            raise InputError("not-loaded", "It has bytes that are not text. Save it as UTF-8.")
        if limit := next((p for p in content_problems(entry) if p.code == "limit"), None):
            raise InputError("limit", limit.message)
        verdict = own_verdict(entry)
        if verdict.failure and not (verdict.refusal and verdict.refusal.code == "shell-refused"):
            raise InputError("not-loaded", f"It fails in {view.host.agent}. {verdict.failure}")
        twins = self._view.catalog.definitions_in(original.identity[0])
        twin = next((e for e in twins if e.span == entry.span and e.status != "not-loaded"), None)
        if twin:
            self._results[original.identity] = self._already_read(original, twin)
            return
        is_shared = self._bare_names[entry.name.rpartition(":")[2]] > 1
        place = place_for(entry, self._view, is_qualified=is_shared)
        if (first := taken.setdefault(place.path.casefold(), original)) is not original:
            other = view.environment.shorten(first.entry.path or "")
            other = quoted(first.entry.name) if first.entry.span else other
            raise InputError("shadowed", f"{other} gets the same name. Convert one, or rename it.")
        self._places[original.identity] = place

    def _already_read(self, original: Original, twin: Entry) -> Conversion:
        entry, host = original.entry, self._view.host
        said = Loss(
            name_span(entry),
            f"{host.agent} already reads it, so nothing is copied.",
            changes_behaviour=False,
        )
        losses = [said, *losses_in_place(original, self._view, twin)]
        return Conversion(entry, losses, twin.path, host.route.spelling(twin))

    def _candidates(self) -> Iterator[Candidate]:
        spellings = self._earlier_spellings() | {key: p.typed for key, p in self._places.items()}
        spellings |= {key: each.typed for key, each in self._results.items() if each.typed}
        for original in self._originals:
            if place := self._places.get(original.identity):
                try:
                    yield write_candidate(original, place, self._view, spellings, self._scan)
                except InputError as error:
                    self._refuse(original, error)

    def _earlier_spellings(self) -> dict[tuple[str, str], str]:
        """Return how the target calls the commands that other runs have converted."""
        spellings = {}
        for project in {id(each.project): each.project for each in self._originals}.values():
            for other in project_originals(project):
                try:
                    place = place_for(other.entry, self._view)
                except InputError:
                    continue
                if os.path.exists(place.path):
                    spellings[other.identity] = place.typed
        return spellings

    def _require_room(self, candidate: Candidate) -> None:
        """Raise InputError if the copy's name is taken in another case, as macOS would see it."""
        path = candidate.place.path
        folder, name = os.path.split(os.path.dirname(path) if candidate.place.skill_name else path)
        if folder not in self._names:
            children = self._scan.children(folder)
            self._names[folder] = {child.name.casefold(): child.name for child in children}
        if (there := self._names[folder].get(name.casefold(), name)) != name:
            message = f"{quoted(there)} differs from the copy only in case. Rename one of them."
            raise InputError("shadowed", message)

    def _prove(self, candidates: list[Candidate], *, may_ignore: bool = True) -> None:
        if not candidates:
            return
        drafts = (SourceFile.unsaved(file_key(each.place.path), each.text) for each in candidates)
        trial = self._target.with_drafts(*drafts)
        folders = {
            os.path.dirname(each.place.path): os.path.dirname(each.original.entry.path or "")
            for each in candidates
            if each.original.entry.kind == "skill"
        }
        disk, again = CopiedDisk(trial.environment, folders), []
        for candidate in candidates:
            try:
                twin = loaded_twin(trial, candidate)
                found = list(differences(candidate, twin, trial.views[0]))
                key = file_key(candidate.place.path)
                self._require_room(candidate)
                problems = list(filter(is_serious, diagnose_file(trial, key, disk)))
                guesses = sorted({p.code for p in problems if p.code in _GUESSES})
                if guesses and may_ignore:
                    again.append(candidate._replace(text=_ignoring(twin, guesses, candidate)))
                else:
                    self._results[candidate.original.identity] = _result(candidate, found, problems)
            except InputError as error:
                self._refuse(candidate.original, error)
        self._prove(again, may_ignore=False)


def _ignoring(twin: Entry, codes: Sequence[str], candidate: Candidate) -> str:
    fix = ignoring_fix(twin, ", ".join(codes))
    return apply_edits(candidate.text, fix.edits) if fix else candidate.text


def _result(candidate: Candidate, found: Iterable[Loss], problems: Sequence[Problem]) -> Conversion:
    """Raises InputError if the copy has a finding of its own."""
    (project, view, entry), place = candidate.original, candidate.place
    everything = diagnose_file(project, candidate.original.identity[0])
    if entry.span:  # The file holds other commands too.
        whole = entry.read().body.locate(0, len(entry.read().body.text))
        everything = [problem for problem in everything if whole.touches(problem.span.start)]
    inherited, codes = filter(is_serious, everything), {problem.code for problem in everything}
    losses = [*candidate.draft.losses, *candidate.losses, *found]
    for problem in problems:
        if problem.code in ("missing-file", "broken-link"):
            # An absent file is absent for the source too. One that is there has been passed over.
            path = problem.span.of(candidate.text)
            beside = os.path.join(os.path.dirname(entry.path or ""), path)
            is_link = problem.code == "broken-link"
            is_there = os.path.exists(beside if is_link else attachments.resolve(view, path))
            if is_there or problem.code not in codes:
                losses.append(Loss(name_span(entry), f"In the copy: {problem.message}", is_there))
        elif problem.code not in codes.intersection(_SURROUNDINGS):
            raise InputError(problem.code, f"The copy would get this finding: {problem.message}")
    said = {loss.span for loss in losses}
    losses += (
        Loss(problem.span, f"In the source: {problem.message}", changes_behaviour=False)
        for problem in inherited
        if problem.span not in said
    )
    folder, bundle = os.path.dirname(place.path), candidate.bundle
    copies = [
        Copy(os.path.join(folder, *name.split("/")), content, name in bundle.executable)
        for name, content in bundle.files.items()
    ]
    copies.append(Copy(place.path, candidate.text.encode("utf-8", "replace")))
    return Conversion(entry, sorted(set(losses)), place.path, place.typed, copies)
