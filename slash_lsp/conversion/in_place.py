"""What a file loses on a host that reads it where it is, so that no copy is made."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import islice

from slash_lsp.base.limits import EXAMINED
from slash_lsp.base.problems import InputError, quoted
from slash_lsp.base.text import Edit, Excerpt, Span, apply_edits
from slash_lsp.catalog.entries import Entry
from slash_lsp.conversion.attached import attached
from slash_lsp.conversion.reading import eaten_text
from slash_lsp.conversion.records import Original
from slash_lsp.diagnostics.rules.portability import differences_between
from slash_lsp.index.parameters import meaning, usage
from slash_lsp.index.precedence import name_span
from slash_lsp.index.samples import compare, expand_text, in_place_of, squeezed
from slash_lsp.pipeline.verdict import own_verdict, why_untypable
from slash_lsp.project.view import HostView
from slash_lsp.prompts.drafts import Loss


def losses_in_place(original: Original, target: HostView, twin: Entry) -> list[Loss]:
    """Name every place that the target reads differently. Raises InputError if it fails there."""
    (_, view, entry), agent = original, target.host.agent
    breakage = compare(entry, twin, "").breakage
    if failure := own_verdict(twin).failure or (breakage and breakage.message):
        raise InputError("not-loaded", f"{agent} already reads it, but it fails there. {failure}")
    text, own, theirs = entry.read().text, _meanings(view, entry), _meanings(view, twin)
    for item in usage(entry).literal.keys() - eaten_text(entry, usage(entry).meant).keys():
        own.pop(item.span.start, None)
    found = list(_other_differences(entry, twin))
    for start in {*own, *theirs}:
        plain = (Span(start, start), "plain text")
        (span, here), (other, there) = own.get(start, plain), theirs.get(start, plain)
        if here != there:
            span = max(span, other)
            found.append((span, f"{quoted(span.of(text))} is {there}, not {here}."))
    found += (d for d in differences_between(view, entry, target, twin) if d[0] == name_span(entry))
    losses = {Loss(span, f"In {agent}, {what}") for span, what in found}
    if reason := why_untypable(twin):
        losses.add(Loss(name_span(entry), reason))
    return sorted(losses)


def _meanings(view: HostView, entry: Entry) -> dict[int, tuple[Span, str]]:
    """Return what a host makes of each placeholder and inclusion, by where it starts."""
    assert entry.dialect, "only a prompt is read"
    body = entry.read().body
    shell = islice(entry.dialect.inclusions.shell_commands(body.text), EXAMINED)
    found = [(item.span, meaning(item)) for item in usage(entry).placeholders if any(item.span)]
    found += ((body.locate(*each.span), "shell to run") for each in shell)
    found += (
        (body.locate(*each.whole(body.text)), "a file to attach")
        for each in attached(view, entry, body.text)
    )
    return {span.start: (span, what) for span, what in found}


def _masked(entry: Entry, other: Entry) -> str:
    """Return an entry's body, with `_` for the `$` of each placeholder of either host."""
    text = entry.read().body.text
    bare = entry.read()._replace(body=Excerpt(text))
    syntaxes = (each.dialect.arguments for each in (entry, other) if each.dialect)
    starts = {item.span.start for syntax in syntaxes for item in syntax.placeholders(bare)}
    return apply_edits(text, (Edit(Span(at, at + 1), "_") for at in starts if text[at] == "$"))


def _other_differences(entry: Entry, twin: Entry) -> Iterator[tuple[Span, str]]:
    """Find the lines that differ for another cause, such as a variable or a template's tag."""
    body, masked = entry.read().body, _masked(entry, twin)
    old, new = (
        [line for line in expand_text(each, text, "").splitlines() if line.strip()]
        for each, text in ((entry, masked), (twin, _masked(twin, entry)))
    )
    matcher, at = SequenceMatcher(None, list(map(squeezed, old)), list(map(squeezed, new))), 0
    for _, first, last, new_first, new_last in matcher.get_opcodes():
        was, got = old[first:last], new[new_first:new_last]
        is_paired = len(was) == len(got)
        pairs = zip(was, got, strict=True) if is_paired else [("\n".join(was), "\n".join(got))]
        for pair in pairs:
            # One side usually has the line as it is written.
            places = ((masked.find(line, at), len(line)) for line in pair if line)
            at, size = min((place for place in places if place[0] >= 0), default=(at, 0))
            if squeezed(pair[0]) != squeezed(pair[1]):
                yield body.locate(at, at + size), f"the model gets {in_place_of(*pair[::-1])}."
            at += size
