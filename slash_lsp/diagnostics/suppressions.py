"""The comment `# slash-lsp: ignore[code, code]`, which hides those codes in its file."""

import re
from collections.abc import Iterator
from itertools import islice

from slash_lsp.base.codes import CODES
from slash_lsp.base.problems import Fix, Problem, change_to, quoted
from slash_lsp.base.text import Edit, Span, insertion, is_one_slip_from, line_around
from slash_lsp.catalog.parts import Definition
from slash_lsp.formats.markdown import CodeRegions
from slash_lsp.project.view import HostView
from slash_lsp.prompts.dialect import Dialect

_MARKER = "slash-lsp:"
_COMMENT = r"#[ \t]*slash-lsp:[ \t]*ignore\b(?:[ \t]*\[(?P<codes>[^\]\r\n]*+)\])?"
_UNUSED = "unused-suppression"
# These depend on the user's own commands, which CI does not have.
NEEDS_HOME = ("shadowed", "shadows", "listing-budget")
_MOST_COMMENTS = 100


def apply_comments(view: HostView, entry: Definition, problems: list[Problem]) -> list[Problem]:
    """Drop the problems that a file's comments hide, and add one for each that hides nothing."""
    if not entry.file or not entry.dialect or _MARKER not in entry.file.text:
        return problems
    text, present = entry.file.text, {problem.code for problem in problems}
    comments = _comments(entry.dialect, text)
    hidden = {code for comment in comments for code, _ in _codes(comment)}
    unused = [
        _unused(text, comment, code, span)
        for comment in comments
        for code, span in _codes(comment)
        if code not in (*present, _UNUSED) and not (code in NEEDS_HOME and _lacks_home(view))
    ]
    unused += _misplaced(text, {comment.start() for comment in comments})
    return [problem for problem in (*problems, *unused) if problem.code not in hidden]


def ignoring_fix(entry: Definition, code: str) -> Fix | None:
    """Return the fix that hides a code in this file, if the file has a place for a comment."""
    if not entry.dialect or entry.span or entry.origin.is_installed or code == _UNUSED:
        return None
    prompt = entry.read()
    comment = next((c for c in _comments(entry.dialect, prompt.text) if c["codes"]), None)
    edit = (
        insertion(comment.end("codes"), f", {code}")
        if comment
        else entry.dialect.vocabulary.add_comment(prompt, f"# {_MARKER} ignore[{code}]")
    )
    return Fix(f"Ignore `{code}` in this file", (edit,)) if edit else None


def _lacks_home(view: HostView) -> bool:
    return view.environment.excluded_home is not None or "CI" in view.environment.variables


def _comments(dialect: Dialect, text: str) -> list[re.Match[str]]:
    found = (re.compile(_COMMENT).search(text, *span) for span in dialect.vocabulary.comments(text))
    return list(islice(filter(None, found), _MOST_COMMENTS))


def _codes(comment: re.Match[str]) -> list[tuple[str, Span]]:
    """Return each code with its span. A comment without any gives one empty code."""
    words = islice(re.finditer(r"[^\s,]+", comment["codes"] or ""), _MOST_COMMENTS)
    codes = [(word[0], Span(*word.span()).shifted(comment.start("codes"))) for word in words]
    return codes or [("", Span(*comment.span()))]


def _unused(text: str, comment: re.Match[str], code: str, span: Span) -> Problem:
    if not code:
        message = "This hides nothing. Name the codes, as in `ignore[shadowed]`."
        return Problem(_UNUSED, span, message)
    if code not in CODES:
        near = [name for name in CODES if is_one_slip_from(code, name)]
        message = f"There is no code {quoted(code)}, so this hides nothing."
        return Problem(_UNUSED, span, message, fixes=tuple(change_to(span, name) for name in near))
    line = line_around(text, comment.start())
    if others := [name for name, _ in _codes(comment) if name != code]:
        edit = Edit(Span(*comment.span("codes")), ", ".join(others))
    elif text[line.start : comment.start()].strip():
        edit = Edit(Span(comment.start(), line.start + len(line.of(text).rstrip())), "")
    else:
        edit = Edit(Span(line.start, min(line.end + 1, len(text))), "")
    message = f"This file has no `{code}` finding to hide. Remove it."
    return Problem(_UNUSED, span, message, fixes=(Fix(f"Remove `{code}`", (edit,)),))


def _misplaced(text: str, known: set[int]) -> Iterator[Problem]:
    code = CodeRegions(text)
    for match in islice(re.finditer(r"(?:# ?|<!-- ?)slash-lsp: ?ignore\b", text), _MOST_COMMENTS):
        if match.start() not in known and not code.at(match.start()):
            message = "An ignore comment in the body hides nothing. Move it into the header."
            yield Problem(_UNUSED, Span(*match.span()), message)
