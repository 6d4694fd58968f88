"""Holding a candidate against what the target would really do with it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from slash_lsp.base.problems import InputError, Problem, quoted
from slash_lsp.base.text import Span
from slash_lsp.catalog.entries import Entry
from slash_lsp.catalog.files import file_key
from slash_lsp.conversion.attached import attached
from slash_lsp.conversion.candidates import Candidate
from slash_lsp.conversion.reading import argument_count
from slash_lsp.index.precedence import label, name_span, winner_over
from slash_lsp.index.samples import Gist, as_shell, compare, expand_text, gist_of, in_place_of
from slash_lsp.pipeline.verdict import own_verdict
from slash_lsp.project.project import Project
from slash_lsp.project.view import HostView
from slash_lsp.prompts.drafts import (
    Inclusion,
    Loss,
    Mention,
    Piece,
    Text,
    Variable,
    placeholders_in,
)
from slash_lsp.prompts.placeholders import Placeholder

# They look like paths, so that a host attaches an `@` before one.
_SAMPLES = ("argument{}.md", "é/{}_b.txt")
_MOST_ARGUMENTS = 100


def loaded_twin(trial: Project, candidate: Candidate) -> Entry:
    """Return the entry that the target makes of a candidate.

    Raises InputError unless it answers to its name, and takes that from nothing on any agent.
    """
    (own, *others), key, typed = trial.views, file_key(candidate.place.path), candidate.place.typed
    agent, twin = own.host.agent, own.catalog.best_in_file(key)
    for view in (own, *others):
        entry = view.catalog.best_in_file(key)
        if entry and (rival := _rival(view, entry, is_target=view is own)):
            name = quoted(view.host.route.spelling(entry, entry.former_name))
            message = f"In {view.host.agent}, {name} is taken by {label(view, rival)}."
            raise InputError("shadowed", f"{message} Rename or move one of them.")
    match = own.router.first_match(typed)
    if not twin or not match or match.entry.file is not twin.file:
        reason = (twin and twin.reason) or ""
        raise InputError(
            "not-loaded", f"{quoted(typed)} would not run in {agent}. {reason}".strip()
        )
    if failure := own_verdict(twin).failure:
        raise InputError("not-loaded", f"{quoted(typed)} would fail in {agent}. {failure}")
    return twin


def _rival(view: HostView, entry: Entry, *, is_target: bool) -> Entry | None:
    if not is_target:  # Another agent may go on running the source in the copy's place.
        return next(iter(view.router.losers(entry)), None)
    sigil, name = view.host.route.spelling(entry)[0], entry.former_name or entry.name
    named = (e for e in view.catalog.named(name) if e.status != "not-loaded")
    rivals = (
        e for e in named if e.file is not entry.file and view.host.route.spelling(e)[0] == sigil
    )
    winner = winner_over(view, entry)
    return next(rivals, winner if isinstance(winner, Entry) else None)


def differences(candidate: Candidate, twin: Entry, target: HostView) -> Iterator[Loss]:
    """Yield how the two sides differ, beyond the losses that the candidate owns up to.

    Raises InputError if the target's model would not get what the candidate is meant to give.
    """
    (_, view, entry), draft, agent = candidate.original, candidate.draft, target.host.agent
    count = min(argument_count(entry, draft.pieces), _MOST_ARGUMENTS)
    for pattern in _SAMPLES[: 1 + bool(count)]:
        words = [pattern.format(number + 1) for number in range(count)]
        sample = compare(entry, twin, " ".join(words))
        if sample.new is None or sample.old is None:
            cause = sample.breakage.message if sample.breakage else "It cannot be expanded."
            raise InputError("not-loaded", cause)
        meant, got = (
            _filled(twin, candidate.pieces, words),
            gist_of(twin, sample.new, partial(attached, view, twin)),
        )
        # A host puts the arguments that no placeholder takes after the text.
        takes_none = words and not any(placeholders_in(candidate.pieces))
        if not (got.text.startswith(meant.text) if takes_none else got.text == meant.text):
            said = in_place_of(got.words, meant.words)
            raise InputError("not-replaced", f"In {agent}, the model would get {said}.")
        if not draft.is_corrected:
            read, was = (
                _filled(entry, draft.pieces, words),
                gist_of(entry, sample.old, partial(attached, view, entry)),
            )
            if read.text != was.text:
                said = in_place_of(read.words, was.words)
                yield Loss(name_span(entry), f"The model gets {said}.")
        yield from _inclusion_differences(candidate, agent, meant, got)


def _inclusion_differences(
    candidate: Candidate, agent: str, meant: Gist, got: Gist
) -> Iterator[Loss]:
    entry = candidate.original.entry
    shell = [p for p in candidate.pieces if isinstance(p, Inclusion) and p.kind == "shell"]
    for piece, ours, theirs in zip(shell, meant.commands, got.commands, strict=False):
        if ours != theirs:
            message = f"{agent} quotes the arguments, so several reach this command as one word."
            yield Loss(piece.span, message)
    for path in sorted(meant.files ^ got.files):
        at = entry.read().text.find(path)
        span = Span(at, at + len(path)) if at >= 0 else name_span(entry)
        effect = "also attaches" if path in got.files else "does not attach"
        yield Loss(span, f"{agent} {effect} {quoted(path if at >= 0 else 'the typed path')}.")


def _filled(entry: Entry, pieces: Iterable[Piece], words: Sequence[str]) -> Gist:
    """Return what a draft is to give for some arguments, with an entry's values for variables."""
    commands, files = [], set()

    def text_of(piece: Piece) -> str:
        if isinstance(piece, Text):
            return piece.text
        if isinstance(piece, Placeholder):
            return " ".join(words[piece.start : piece.stop])
        if isinstance(piece, Variable):
            return expand_text(entry, piece.written, "")
        if isinstance(piece, Mention):
            return piece.written
        content = "".join(map(text_of, piece.parts))
        if piece.kind == "file":
            # Of several arguments, only the first touches the `@`.
            end = "[# ]" if any(placeholders_in(piece.parts)) else "#"
            files.add(re.split(end, content)[0])
            return f"@{content}"
        commands.append(content)
        return as_shell(content)

    return Gist.of("".join(map(text_of, pieces)), commands, files)


def is_serious(problem: Problem) -> bool:
    """Whether `check --strict` fails on it, for this file's own sake."""
    is_own = problem.code not in ("listing-budget", "portability", "shadowed")
    return is_own and problem.severity in ("error", "warning")
