"""What is wrong with a header's syntax, or with its place in the file."""

import re

from slash_lsp.base.codes import Severity
from slash_lsp.base.problems import Fault, Fix, Problem, quoted
from slash_lsp.base.text import Edit, Excerpt, Span, find_all
from slash_lsp.formats import javascript
from slash_lsp.formats.frontmatter import Header
from slash_lsp.formats.yaml_quoting import is_yaml, quote_edits, quoting_edits

_MISPLACED = re.compile(r"(\s*+)---[ \t]*\r?\n(?=[a-z][a-z_-]*:\s)")


def header_problems(
    text: str, header: Header | None, consequence: str, severity: Severity | None = None
) -> tuple[Problem, ...]:
    """What is wrong with a header's syntax. `consequence` is the host's answer to bad YAML."""
    if header is None:
        return _misplaced_header(text)
    if (header.error or not header.is_mapping) and (
        problem := _no_break_space(header, consequence, severity)
    ):
        return (problem,)
    if header.error and header.error.code == "limit":
        return (Problem("limit", header.error.span or Span(0, 0), header.error.message),)
    if header.error:
        return (_invalid_yaml(text, header.source, header.error, consequence, severity),)
    if not header.is_mapping:
        content = header.source.stripped(javascript.WHITESPACE)
        message = (
            "This is cut off as frontmatter but is not `key: value` lines, so it sets nothing "
            "and the model never sees it. Put a space after each key's colon, or remove the fences."
        )
        return (Problem("frontmatter-syntax", content.locate(0, len(content.text)), message),)
    return ()


def _no_break_space(header: Header, consequence: str, severity: Severity | None) -> Problem | None:
    """Pasted from a web page, it looks like the space that YAML needs after a key."""
    spans = [header.source.locate(at + 1, at + 2) for at in find_all(header.source.text, ":\u00a0")]
    if not spans or (header.error and header.error.code == "limit"):
        return None
    effect = consequence if header.error else "The header sets nothing."
    message = f"This is a no-break space, which YAML does not take for a space. {effect} Retype it."
    fix = Fix("Use a plain space", tuple(Edit(span, " ") for span in spans), safe=True)
    return Problem(
        "frontmatter-syntax", spans[0], message, severity if header.error else None, (fix,)
    )


def _invalid_yaml(
    text: str, source: Excerpt, error: Fault, consequence: str, severity: Severity | None
) -> Problem:
    edits = quoting_edits(source.text)
    if not edits or not is_yaml(source.edited(edits).text):
        is_colon = error.message.startswith("mapping values")
        advice = (
            "Quote any value that holds `: `." if is_colon else "Check the quotes and indentation."
        )
        message = f"Invalid YAML: {error.message}. {consequence} {advice}"
        return Problem("frontmatter-syntax", error.span or Span(0, 0), message, severity)
    spans = [source.locate(*edit.span) for edit in edits]
    values = [span.of(text) for span in spans]
    fix = Fix(
        "Quote the value" if len(edits) == 1 else "Quote the values",
        tuple(edit for span in spans for edit in quote_edits(span, span.of(text))),
        safe=all(map(_is_meant_as_text, values)),
    )
    message = f"Invalid YAML: {quoted(values[0])} is not a value. {consequence} Put it in quotes."
    return Problem("frontmatter-syntax", spans[0], message, severity, (fix,))


def _is_meant_as_text(value: str) -> bool:
    """Not a string or list with a slip in it, nor a value followed by a comment."""
    if " #" in value or "\n" in value or "<!--" in value:
        return False
    if value[0] in "\"'":
        return value.count(value[0]) % 2 == 0 and value[-1] != value[0]
    if value[0] in "[{":
        balanced = value.count("[") == value.count("]") and value.count("{") == value.count("}")
        return balanced and "," not in value.partition("]")[0]
    return True


def _misplaced_header(text: str) -> tuple[Problem, ...]:
    if re.match(r"---\r[a-z][a-z_-]*:", text) and "\r---" in text:
        message = (
            "This file's lines end in CR alone, so its frontmatter is sent as text. "
            "Save it with LF."
        )
        return (Problem("frontmatter-syntax", Span(0, 3), message),)
    start = 0
    if text.startswith("<!--"):
        start = text.find("-->") + 3
    start += text.startswith("\ufeff", start)
    opening = _MISPLACED.match(text, start)
    if not opening:
        return ()
    fence = Span(opening.end(1), opening.end(1) + 3)
    effect = "so its keys are ignored and it is sent to the model as text"
    if fence.start == 0 or "\n---" not in text[fence.end :]:
        message = f"This frontmatter is never closed, {effect}. End it with a `---` line."
        return (Problem("frontmatter-syntax", fence, message),)
    message = f"This frontmatter is not at the very start of the file, {effect}. Move it there."
    fix = Fix(
        "Remove the space before the frontmatter", (Edit(Span(0, fence.start), ""),), safe=True
    )
    return (Problem("frontmatter-syntax", fence, message, fixes=() if start > 1 else (fix,)),)
