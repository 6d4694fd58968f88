"""Where a file that two hosts read means different things to them."""

from collections.abc import Iterator
from itertools import islice

from slash_lsp.base.problems import Problem, quoted
from slash_lsp.base.text import Excerpt, Span
from slash_lsp.catalog.entries import Entry
from slash_lsp.diagnostics.registry import CommandFile, file_rule
from slash_lsp.index import attachments
from slash_lsp.index.parameters import meaning, usage
from slash_lsp.index.precedence import label, name_span, winner_over
from slash_lsp.index.samples import compare, first_difference, squeezed
from slash_lsp.index.spellings import bare_name
from slash_lsp.project.view import HostView
from slash_lsp.prompts.inclusions import is_plainly_a_path
from slash_lsp.prompts.placeholders import Placeholder

_MOST_SAMPLES = 9
_PLAIN = "$ARGUMENTS"


@file_rule
def portability(file: CommandFile) -> Iterator[Problem]:
    view, entry = file.view, file.entry
    if not entry.file or not entry.dialect or entry.file.fault or entry.status == "not-loaded":
        return
    for other in file.peers:
        twins = other.catalog.definitions_in(entry.file.key)
        twin = next((e for e in twins if e.declaration.span == entry.declaration.span), None)
        if twin and twin.dialect:
            for span, difference in differences_between(view, entry, other, twin):
                yield Problem("portability", span, f"On {other.host.name}, {difference}")


def differences_between(
    view: HostView, entry: Entry, other: HostView, twin: Entry
) -> Iterator[tuple[Span, str]]:
    if twin.status == "not-loaded":
        if not twin.is_deliberate:
            yield name_span(entry), f"this file does not load. {twin.reason}"
        return
    there = quoted(other.host.route.spelling(twin))
    if not _own_names(entry) & _own_names(twin):
        here = quoted(view.host.route.spelling(entry))
        yield name_span(entry), f"this is {there}, not {here}. Name or place it so that both agree."
    winner = winner_over(other, twin)
    if winner and winner.file is not twin.file and not winner_over(view, entry):
        yield name_span(entry), f"{there} runs {label(other, winner)} instead. Rename one of them."
    assert entry.file, "checked by the caller"
    key = ("portability", entry.dialect, twin.dialect)
    if difference := entry.file.derived(key, lambda: _text_difference(entry, twin)):
        yield difference
    if not entry.read().refusal and not twin.read().refusal:
        yield from _inclusion_difference(entry, twin)


def _own_names(entry: Entry) -> set[str]:
    return {bare_name(entry, name) for name in (entry.name, *entry.aliases)}


def _takes_plain_arguments(entry: Entry) -> bool:
    assert entry.dialect, "checked by the caller"
    prompt = entry.read()._replace(text=_PLAIN, body=Excerpt(_PLAIN))
    return any(True for _ in entry.dialect.arguments.placeholders(prompt))


def _text_difference(entry: Entry, twin: Entry) -> tuple[Span, str] | None:
    ours, theirs = usage(entry).placeholders, usage(twin).placeholders
    count = max((item.start + 1 if item.is_positional else 2 for item in ours or theirs), default=0)
    arguments = " ".join(f"<arg{number + 1}>" for number in range(min(count, _MOST_SAMPLES)))
    sample = compare(entry, twin, arguments)
    if fault := sample.breakage:
        return fault.span or name_span(entry), f"this command fails. {fault.message}"
    if sample.old is None or sample.new is None:
        return None  # The file's own diagnostics say so.
    if squeezed(sample.old) == squeezed(sample.new):
        return None
    meanings = [{item.span.start: item for item in found} for found in (ours, theirs)]
    for start in sorted({*meanings[0], *meanings[1]}):
        pair = [found.get(start) for found in meanings]
        own, foreign = map(_role, pair)
        span = max(item.span for item in pair if item)
        if own != foreign and (text := span.of(entry.read().text)).startswith("$"):
            travels = text != _PLAIN and all(map(_takes_plain_arguments, (entry, twin)))
            advice = f"Plain `{_PLAIN}` travels best." if travels else "Say it in words instead."
            return span, f"{quoted(text)} is {foreign}, not {own}. {advice}"
    there, here = first_difference(sample.new, sample.old)
    said = [quoted(" ".join(words)) if words else "nothing" for words in (there, here)]
    span = _place(entry, here[:1] + there[:1])
    return span, f"the model gets {said[0]} where here it gets {said[1]}. See `slash-lsp compare`."


def _role(item: Placeholder | None) -> str:
    if not item:
        return "plain text"
    return "deleted" if item.stop == 0 else meaning(item)


def _inclusion_difference(entry: Entry, twin: Entry) -> Iterator[tuple[Span, str]]:
    """Find a shell command or `@path` that only one host acts on. Samples show it as written."""
    here, there = _inclusions(entry), _inclusions(twin)
    if first := next((item for item in (*here, *there) if (item in here) != (item in there)), None):
        is_ours = first in here
        effect = (
            "is sent as text, and nothing is put in for it" if is_ours else "is run or attached"
        )
        yield _place(entry, [first]), f"{quoted(first)} {effect}. Say it in words instead."


def _inclusions(entry: Entry) -> list[str]:
    assert entry.dialect, "checked by the caller"
    paths = [path for _, path in attachments.in_file(entry) if is_plainly_a_path(path)]
    shell = entry.dialect.inclusions.shell_commands(entry.read().body.text)
    return [*(each.command for each in islice(shell, _MOST_SAMPLES)), *paths]


def _place(entry: Entry, words: list[str]) -> Span:
    """Return the span of a word that the file has just once, or else that of the name."""
    text = entry.read().text
    unique = (word for word in words if text.count(word) == 1)
    return next(
        (Span(text.find(word), text.find(word) + len(word)) for word in unique), name_span(entry)
    )
