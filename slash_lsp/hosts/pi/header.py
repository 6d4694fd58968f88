"""Where pi finds a header, and the YAML that it rejects though libyaml accepts it."""

import re
from collections.abc import Iterator
from typing import Any

import yaml

from slash_lsp.base.problems import Problem, quoted
from slash_lsp.base.text import Edit, Excerpt, Span, insertion, line_around
from slash_lsp.formats import javascript
from slash_lsp.formats.frontmatter import Fence, limit_refusal
from slash_lsp.formats.yaml import read_flat
from slash_lsp.prompts.header_checks import header_problems
from slash_lsp.prompts.prompt import Prompt

# Neither fence has to be a whole line, and the character after the first is dropped unseen.
_FENCE = Fence(r"(?s)---.", r"\n---")
_BLOCK_COMMENT = re.compile(r"[|>][-+0-9]*#")
_Parser = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_Objection = tuple[Span, str, str]
"""Where the YAML is wrong, what is wrong, and the remedy."""


def read_prompt(text: str, consequence: str) -> Prompt:
    """Split a file into header and body. `consequence` is pi's answer to invalid YAML."""
    source, body = _FENCE.separate(Excerpt(text).with_line_feeds())
    if not source:
        return Prompt(text, None, body, header_problems(text, None, consequence))
    header, body = _FENCE.read(source, _empty_keys), body.stripped(javascript.WHITESPACE)
    place, objection = source, next(_tabbed_blanks(source.text), None)
    if not header.error and not objection:
        place, objection = header.traced, next(_objections(header.traced.text), None)
    if not header.error and objection:
        span, cause, remedy = objection
        message = f"Invalid YAML: {cause}. {consequence} {remedy}"
        problem = Problem("frontmatter-syntax", place.locate(*span), message, "error")
        return Prompt(text, header, body).refused(problem)
    problems = header_problems(text, header, consequence, "error")
    refusal = limit_refusal(header) or (problems[0].as_fault() if header.error else None)
    return Prompt(text, header, body, problems, refusal)


def _empty_keys(text: str) -> list[Edit]:
    """Spell out each key that is left out, which only libyaml rejects."""
    return [insertion(gap.end(), "~") for gap in re.finditer(r"(?m)^[ -]*+(?=:(?!\S))", text)]


def _tabbed_blanks(text: str) -> Iterator[_Objection]:
    """Find a tab on a line that stands where a value is left out."""
    for line in re.finditer(r":[ \t]*+\n(\t[ \t]*+)(?=\n*+(?:[^\s#-]|\Z))(?![^\n])", text):
        yield Span(*line.span(1)), "a tab stands in place of a value", "Remove it."


def _objections(text: str) -> Iterator[_Objection]:
    if read_flat(text):
        return
    # Only positions matter here, so what libyaml alone dislikes is swapped for a letter.
    masked = re.sub(r"[\x7f-\x9f\u2028\u2029]", "x", text) + "\n"
    try:
        events = list(yaml.parse(masked, _Parser))
    except yaml.YAMLError:
        # This is the one error that the first reading, which is made for other hosts too, allows.
        if mark := re.search(r"(?<=: )\?(?= )", text):
            yield Span(*mark.span()), "a value starts with `? `", "Put it in quotes."
        return
    yield from _repeated_keys(events)
    yield from _loose_values(text, events)
    documents = [event for event in events if isinstance(event, yaml.DocumentStartEvent)]
    if len(documents) > 1:
        line = line_around(text, _span(documents[1]).start)
        yield line, "a second document starts here", "Remove this line."


def _span(event: Any) -> Span:
    return Span(event.start_mark.index, event.end_mark.index)


def _repeated_keys(events: list[Any]) -> Iterator[_Objection]:
    # For each open collection: its keys if it is a mapping, and how many nodes it has had.
    keys: list[set[str] | None] = [None]
    counts = [0]
    for event in events:
        if isinstance(event, yaml.CollectionEndEvent):
            del keys[-1], counts[-1]
        elif isinstance(event, yaml.NodeEvent):
            counts[-1] += 1
            seen = keys[-1]
            if isinstance(event, yaml.CollectionStartEvent):
                keys.append(set() if isinstance(event, yaml.MappingStartEvent) else None)
                counts.append(0)
            elif seen is not None and counts[-1] % 2 and isinstance(event, yaml.ScalarEvent):
                if event.value in seen:
                    cause = f"the key {quoted(event.value)} is repeated"
                    yield _span(event), cause, "Remove one of them."
                seen.add(event.value)


def _loose_values(text: str, events: list[Any]) -> Iterator[_Objection]:
    """Find quoted and bracketed values that run on without indentation, or touch a comment."""
    indents: list[int] = []
    openings: list[int] = []
    for event in events:
        (start, end), column = _span(event), event.start_mark.column
        is_bracketed = bool(openings) and isinstance(event, yaml.CollectionEndEvent)
        if is_bracketed:
            start = openings.pop()
        elif isinstance(event, yaml.CollectionEndEvent):
            indents.pop()
        elif isinstance(event, yaml.CollectionStartEvent):
            if event.flow_style:
                openings.append(start)
            else:
                indents.append(column)
        style = event.style if isinstance(event, yaml.ScalarEvent) else None
        if style in ("|", ">") and (mark := _BLOCK_COMMENT.match(text, start)):
            yield _touching_comment(mark.end() - 1)
        is_quoted = style in ("'", '"')
        if openings or not (is_bracketed or is_quoted):
            continue
        if text[end : end + 1] == "#":
            yield _touching_comment(end)
        for line in re.compile(r"\n( *+)[ \t]*+(\S)").finditer(text, start, end) if indents else ():
            is_exempt = is_bracketed and (line[2] == "#" or line.end() == end)
            if len(line[1]) <= indents[-1] and not is_exempt:
                cause = "this line continues a value but is not indented"
                yield line_around(text, line.start(2)), cause, "Indent it."


def _touching_comment(at: int) -> _Objection:
    return Span(at, at + 1), "a comment touches its value", "Put a space before the `#`."
