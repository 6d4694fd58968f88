"""What is wrong with a header's syntax, or with its place in the file."""

import re
from itertools import islice

from slash_lsp.base.codes import Severity
from slash_lsp.base.problems import Fault, Fix, Problem, quoted
from slash_lsp.base.text import Edit, Excerpt, Span, find_all, insertion
from slash_lsp.formats import javascript
from slash_lsp.formats.frontmatter import Header
from slash_lsp.formats.yaml_quoting import closing_edit, is_yaml, quote_edits, quoting_edits
from slash_lsp.prompts.header_edits import line_ending
from slash_lsp.prompts.hints import parse_hint

_MISPLACED = r"(\s*+)---[ \t]*\r?\n(?=[a-z][a-z_-]*:\s)"
_KEY_LINES = r"---[ \t]*(?:\r?\n(?:[a-z][\w-]*+:(?!\S)|[ \t]++\S|(?<=:\n)- )[^\r\n]*+)++"


def header_problems(
    text: str, header: Header | None, consequence: str, severity: Severity | None = None
) -> tuple[Problem, ...]:
    """Report a header's syntax. `consequence` is the host's answer to bad YAML."""
    if header is None:
        return _misplaced_header(text)
    if header.is_mapping and not header.error:
        return ()
    if header.error and header.error.code == "limit":
        return (header.error.as_problem(),)
    effect = (consequence, severity) if header.error else ("The header sets nothing.", None)
    if problem := _no_break_space(header.source, *effect) or _no_space(header.source, *effect):
        return (problem,)
    if header.error:
        return (_invalid_yaml(text, header.source, header.error, consequence, severity),)
    content = header.source.stripped(javascript.WHITESPACE)
    message = (
        "This is cut off as frontmatter but is not `key: value` lines, so it sets nothing "
        "and the model never sees it. Put a space after each key's colon, or remove the fences."
    )
    return (Problem("frontmatter-syntax", content.locate(0, len(content.text)), message),)


def _no_break_space(source: Excerpt, consequence: str, severity: Severity | None) -> Problem | None:
    """Report a no-break space after a key. Pasted from a web page, it looks like a space."""
    spans = [source.locate(at + 1, at + 2) for at in find_all(source.text, ":\u00a0")]
    if not spans:
        return None
    message = (
        f"This is a no-break space, which YAML does not take for a space. {consequence} Retype it."
    )
    fix = Fix("Use a plain space", tuple(Edit(span, " ") for span in spans), safe=True)
    return Problem("frontmatter-syntax", spans[0], message, severity, (fix,))


def _no_space(source: Excerpt, consequence: str, severity: Severity | None) -> Problem | None:
    """Report `key:value`, which the parser notices only on a later line."""
    lines = list(islice(re.finditer(r"(?m)^([a-z][\w-]*+:)(?!//)\S[^\r\n]*+", source.text), 100))
    if not lines:
        return None
    is_all = is_yaml(source.edited(insertion(line.end(1), " ") for line in lines).text)
    edits = tuple(insertion(source.locate(*line.span(1)).end, " ") for line in lines)
    message = f"Invalid YAML: no space follows {quoted(lines[0][1])}. {consequence} Add one."
    fix = Fix("Add a space after the colon", edits, safe=is_all)
    return Problem("frontmatter-syntax", source.locate(*lines[0].span()), message, severity, (fix,))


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
    for span, value in zip(spans, values, strict=True):
        if edit := closing_edit(span, value):
            message = f"Invalid YAML: this is never closed. {consequence} Add `{edit.text}`."
            fix = Fix(f"Add the closing `{edit.text}`", (edit,))
            return Problem("frontmatter-syntax", span, message, severity, (fix,))
    fix = Fix(
        "Quote the value" if len(edits) == 1 else "Quote the values",
        tuple(edit for span in spans for edit in quote_edits(span, span.of(text))),
        safe=all(map(_is_meant_as_text, values)),
    )
    advice = "Put it in quotes" + ", or each item if it is a list" * _is_list(values[0])
    message = f"Invalid YAML: {quoted(values[0])} is not a value. {consequence} {advice}."
    return Problem("frontmatter-syntax", spans[0], message, severity, (fix,))


def _is_meant_as_text(value: str) -> bool:
    """Whether a value is text: not a string or list with a slip in it, nor one with a comment."""
    if " #" in value or "\n" in value or "<!--" in value:
        return False
    if value[0] in "\"'":
        is_choice = re.fullmatch(r'"[^"]+"(?: (?:or|\|) "[^"]+")+', value)
        return bool(is_choice) or (value.count(value[0]) % 2 == 0 and value[-1] != value[0])
    if value[0] in "[{":
        balanced = value.count("[") == value.count("]") and value.count("{") == value.count("}")
        return balanced and not _is_list(value)
    return True


def _is_list(value: str) -> bool:
    return value[0] in "[{" and "," in parse_hint(value).parameters[0].text


def _misplaced_header(text: str) -> tuple[Problem, ...]:
    if re.match(r"---\r[a-z][a-z_-]*:", text) and "\r---" in text:
        message = (
            "This file's lines end in CR alone, so its frontmatter is sent as text. "
            "Save it with LF."
        )
        return (Problem("frontmatter-syntax", Span(0, 3), message),)
    start = text.find("-->") + 3 if text.startswith("<!--") else 0
    start += text.startswith("\ufeff", start)
    opening = re.compile(_MISPLACED).match(text, start)
    if not opening:
        return ()
    fence = Span(opening.end(1), opening.end(1) + 3)
    effect = "so its keys are ignored and it is sent to the model as text"
    if fence.start == 0 or "\n---" not in text[fence.end :]:
        return unclosed_header(text, effect, fence.start)
    message = f"This frontmatter is not at the very start of the file, {effect}. Move it there."
    # Not safe: the block may be an example, which the model would then no longer get.
    fix = Fix("Remove the space before the frontmatter", (Edit(Span(0, fence.start), ""),))
    return (Problem("frontmatter-syntax", fence, message, fixes=() if start > 1 else (fix,)),)


def unclosed_header(text: str, effect: str, start: int = 0) -> tuple[Problem, ...]:
    """Report a header that has no closing fence, with a fix that ends it after its last key."""
    keys = re.compile(_KEY_LINES).match(text, start)
    if not keys:
        return ()
    fix = Fix("Close the frontmatter", (insertion(keys.end(), line_ending(text) + "---"),))
    message = f"This frontmatter is never closed, {effect}. End it with a `---` line."
    return (Problem("frontmatter-syntax", Span(start, start + 3), message, fixes=(fix,)),)
