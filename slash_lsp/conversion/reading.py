"""Reading a command into a draft.

Whatever is not plain text is swapped for a token, and the dialect then expands the body. So its
escapes, comments and templates are resolved by the code that the agent was recorded against.
"""

import re
import sys
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from slash_lsp.base.limits import examined
from slash_lsp.base.problems import quoted
from slash_lsp.base.text import Edit, Excerpt, Span, apply_edits
from slash_lsp.catalog.entries import Entry
from slash_lsp.conversion.attached import attached
from slash_lsp.diagnostics.engine import content_problems
from slash_lsp.index.documents import Document
from slash_lsp.index.names import name_references
from slash_lsp.index.parameters import usage
from slash_lsp.index.records import SearchedText
from slash_lsp.index.samples import expand_text, squeezed
from slash_lsp.project.view import HostView
from slash_lsp.prompts.drafts import Inclusion, Loss, Mention, Piece, Text, placeholders_in
from slash_lsp.prompts.hints import parse_hint
from slash_lsp.prompts.placeholders import Placeholder

_FIRST_TOKEN = 0xF0000


class Draft(NamedTuple):
    pieces: list[Piece]
    losses: list[Loss]
    is_corrected: bool
    """Whether it holds what the author meant, where the source's host does something else."""


class _Mark(NamedTuple):
    span: Span
    """In the body."""
    meaning: Piece | Literal["end"]
    """An inclusion is marked by its opening, which has no parts yet, and by its end."""


def read_draft(view: HostView, entry: Entry) -> Draft:
    """Raises InputError if the body cannot be expanded."""
    assert entry.dialect, "only a prompt is read"
    body, losses = entry.read().body, []
    arguments, unmarked = _arguments(entry)
    if (shift := _miscount(entry)) and (lowest := usage(entry).off_by_one):
        written = quoted(lowest.span.of(entry.read().text))
        message = f"{written} is not the first argument in {entry.dialect.agent}, but it is here."
        losses.append(Loss(lowest.span, f"{message} Renumber the source too."))
        losses += (
            Loss(item.span, f"{quoted(item.span.of(entry.read().text))} is renumbered likewise.")
            for item in usage(entry).positions
            if item.span != lowest.span and not item.name
        )
    marks = [_Mark(span, _renumbered(meaning, shift)) for span, meaning in arguments]
    marks += (
        _Mark(v.span, v._replace(span=body.locate(*v.span)))
        for v in examined(entry.dialect.variables(body.text), "variables")
    )
    marks += _inclusions(view, entry, marks)
    marks += examined(_mentions(view, entry), "calls")
    used = set(body.text)
    spare = (token for token in map(chr, range(_FIRST_TOKEN, sys.maxunicode)) if token not in used)
    meanings: dict[str, Piece | Literal["end"]] = {}
    edits: list[Edit] = []
    for span, meaning in sorted(marks, key=lambda mark: mark.span):
        if not edits or edits[-1].span.end <= span.start:
            meanings[token := next(spare)] = meaning
            edits.append(Edit(span, token))
    marked = apply_edits(body.text, edits)
    text = _expanded(entry, marked, unmarked, meanings, spare, losses)
    # A host's tidying is no part of the meaning.
    text = marked if squeezed(text) == squeezed(marked) else text
    text = re.sub(r"\r\n?", "\n", text).strip()
    pieces = _pieces(text, meanings, body.locate(0, len(body.text)))
    if entry.dialect.arguments.quotes_in_shell:
        pieces = list(map(_with_quotes, pieces))
    eaten = list(_accidents(entry, pieces))
    return Draft(pieces, [*losses, *eaten], bool(shift or eaten))


def eaten_text(entry: Entry, pieces: Sequence[Piece]) -> dict[Placeholder, str]:
    """Return each `$1` that is meant as text, but that its host replaces in a usual call."""
    assert entry.dialect, "only a prompt is read"
    count = max(argument_count(entry, pieces), len(parse_hint(entry.hint).parameters))
    return {
        item: looks_like
        for item, looks_like in usage(entry).literal.items()
        if item.start < count or not entry.dialect.arguments.keeps_unfilled
    }


def _accidents(entry: Entry, pieces: Sequence[Piece]) -> Iterator[Loss]:
    """Report the text that the source's host takes for its own syntax."""
    assert entry.dialect, "checked by the caller"
    prompt, agent = entry.read(), entry.dialect.agent
    advice = "It is converted as text. Escape it in the source."
    for item, looks_like in eaten_text(entry, pieces).items():
        written = quoted(item.span.of(prompt.text))
        yield Loss(
            item.span, f"{agent} replaces {written}, which looks like {looks_like}. {advice}"
        )
    for problem in content_problems(entry):
        if problem.code == "accidental-shell":
            yield Loss(problem.span, f"{agent} takes this for shell to run. {advice}")


def argument_count(entry: Entry, pieces: Sequence[Piece]) -> int:
    """Return how many arguments a command takes: two, where it takes any number."""
    found, hint = list(placeholders_in(pieces)), parse_hint(entry.hint)
    hinted = len(hint.parameters) + hint.is_open_ended if hint.is_plain else 0
    needed = (p.stop or (p.start + 2 if p.is_positional else hinted or 2) for p in found)
    return max(needed, default=0)


def _arguments(entry: Entry) -> tuple[list[_Mark], list[Placeholder]]:
    """Return the marks of the placeholders, and apart those that only a template engine fills."""
    assert entry.dialect, "checked by the caller"
    prompt, syntax = entry.read(), entry.dialect.arguments
    body, literal = prompt.body, {item.span for item in usage(entry).literal}
    marks, unmarked = [], []
    for item in syntax.placeholders(prompt._replace(body=Excerpt(body.text))):
        written, placed = item.span.of(body.text), item._replace(span=body.locate(*item.span))
        if placed.span in literal:
            marks.append(_Mark(item.span, Text(placed.span, written)))
        elif written.startswith(syntax.opening):
            marks.append(_Mark(item.span, placed))
        else:
            unmarked.append(placed)
    return marks, unmarked


def _miscount(entry: Entry) -> int:
    """Return the change to each position, if the author counted from the wrong number."""
    if not (lowest := usage(entry).off_by_one):
        return 0
    return 1 if lowest.stop == 0 else -1 if lowest.span.of(entry.read().text) == "$1" else 0


def _renumbered(item: Piece | Literal["end"], shift: int) -> Piece | Literal["end"]:
    if not isinstance(item, Placeholder) or not item.is_positional:
        return item
    if item.stop is None and not item.is_optional:
        # A host may give its highest position the rest too, but it is written as one argument.
        if not item.start and not shift:
            return item._replace(is_positional=False)
        item = item._replace(stop=item.start + 1)
    if item.name or not shift:
        return item
    start = 0 if item.stop == 0 else item.start + shift
    return item._replace(start=start, stop=None if item.stop is None else item.stop + shift)


def _inclusions(view: HostView, entry: Entry, marks: list[_Mark]) -> list[_Mark]:
    assert entry.dialect, "checked by the caller"
    body, inclusions = entry.read().body, entry.dialect.inclusions
    faults = {(p.code, p.span) for p in content_problems(entry)}
    found: list[tuple[Literal["shell", "file"], Span, Span]] = [
        ("shell", shell.span, shell.content)
        for shell in inclusions.shell_commands(body.text)
        if ("accidental-shell", body.locate(*shell.span)) not in faults
    ]
    filled = [mark.span.start for mark in marks if not isinstance(mark.meaning, Text)]
    in_shell = [whole for _, whole, _ in found]
    for each in attached(view, entry, body.text, filled):
        if not any(shell.touches(each.span.start) for shell in in_shell):
            # A closing bracket is no part of a path, unless it is a placeholder's.
            end = max(
                [each.span.end, *(m.span.end for m in marks if each.span.touches(m.span.start + 1))]
            )
            path = each._replace(span=Span(each.span.start, end))
            found.append(("file", path.whole(body.text), path.span))
    edges: list[_Mark] = []
    for kind, whole, content in found:
        span = body.locate(*whole)
        opening = Inclusion(span, kind, (), is_allowed=("shell-refused", span) not in faults)
        edges += (
            _Mark(Span(whole.start, content.start), opening),
            _Mark(Span(content.end, whole.end), "end"),
        )
    return edges


def _mentions(view: HostView, entry: Entry) -> Iterator[_Mark]:
    body = entry.read().body

    def called(target: str) -> Entry | None:
        match = view.router.first_match(target)
        if match and (match.entry.file or not entry.origin.package):
            return match.entry
        # Authors often leave a namespace out.
        near = view.catalog.derived(_by_last_name, lambda: _by_last_name(view)).get(target[1:], ())
        own = [name for name in near if name.startswith(entry.origin.prefix)] or near
        return view.catalog.named(own[0])[0] if len(own) == 1 else None

    source = SearchedText("", Document(body.text))
    for found in name_references(view, source, lambda n: n.kind == "command" and called(n.target)):
        is_meant = found.is_certain or ":" in found.target
        if is_meant and (other := called(found.target)) and other.file:
            span = body.locate(*found.whole)
            yield _Mark(found.whole, Mention(span, found.target, other.file.key, other.name))


def _by_last_name(view: HostView) -> dict[str, list[str]]:
    names: dict[str, list[str]] = {}
    for entry in (entry for entry in view.catalog.entries if entry.status == "active"):
        names.setdefault(re.split("[:/]", entry.name)[-1], []).append(entry.name)
    return names


def _expanded(
    entry: Entry,
    marked: str,
    unmarked: list[Placeholder],
    meanings: dict[str, Piece | Literal["end"]],
    spare: Iterator[str],
    losses: list[Loss],
) -> str:
    """Expand a marked body. A template gets tokens as its arguments, which join `meanings`."""
    if not unmarked:
        return expand_text(entry, marked, "")
    span = unmarked[0].span
    words = [next(spare) for _ in range(max(item.stop or 2 for item in unmarked))]
    text = expand_text(entry, marked, " ".join(words))
    if squeezed(re.sub(f"[{''.join(words)}]", "", text)) != squeezed(
        expand_text(entry, marked, "")
    ):
        message = "The text depends on which arguments are given. It is written as if all were."
        losses.append(Loss(span, message))
    if everything := next((item for item in unmarked if not item.is_positional), None):
        meanings[token := next(spare)] = Placeholder(everything.span)
        text = text.replace(" ".join(words), token)
    for at, word in enumerate(words):
        own = next((item.span for item in unmarked if item.takes(at)), span)
        meanings[word] = Placeholder(own, at, at + 1, is_positional=True)
    return text


def _pieces(text: str, meanings: dict[str, Piece | Literal["end"]], whole: Span) -> list[Piece]:
    """Split a text at its tokens. A text's span runs from one of them to the next."""
    outer: list[Piece] = []
    opening: Inclusion | None = None
    current, start = outer, whole.start
    parts = re.split(f"([{''.join(meanings)}])", text) if meanings else [text]
    for plain, token in zip(parts[::2], [*parts[1::2], ""], strict=True):
        meaning = meanings.get(token)
        if plain:
            end = whole.end if isinstance(meaning, str | None) else max(start, meaning.span.start)
            current.append(Text(Span(start, end), plain))
        if isinstance(meaning, Inclusion):
            current, opening, start = [], meaning, meaning.span.start
        elif meaning == "end" and opening:
            outer.append(opening._replace(parts=tuple(current)))
            current, start = outer, opening.span.end
            opening = None
        elif not isinstance(meaning, str | None):
            current.append(meaning)
            start = meaning.span.end
    return outer


def _with_quotes(piece: Piece) -> Piece:
    """Spell out the quotes that a host puts around the arguments in a shell command."""
    if not isinstance(piece, Inclusion) or piece.kind != "shell":
        return piece
    parts: list[Piece] = []
    for part in piece.parts:
        quote = [Text(part.span, '"')] * isinstance(part, Placeholder)
        parts += (*quote, part, *quote)
    return piece._replace(parts=tuple(parts))
