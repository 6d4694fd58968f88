"""Text that xcsh loses or changes: in a file, and in typed arguments."""

import re
from collections.abc import Iterator

from slash_lsp.base.problems import Fix, Problem, quoted
from slash_lsp.base.text import Span, insertion
from slash_lsp.formats.markdown import CodeRegions
from slash_lsp.hosts.shared.alterations import protect_word, replacement_patterns
from slash_lsp.hosts.xcsh import arguments, header, template
from slash_lsp.prompts.invocations import Word
from slash_lsp.prompts.prompt import Prompt

# An empty Handlebars comment: it renders as nothing, after comments and `$1` have been looked for.
SPLITTER = "{{!}}"
_QUOTE_GROUP = re.compile(r""""[^"]*"?|'[^']*'?""")


def comments_in_code(prompt: Prompt) -> Iterator[Problem]:
    if not (comments := header.comment_spans(prompt.text)):
        return
    code = CodeRegions(prompt.text)
    for span in comments:
        if code.at(span.start):
            lines = span.of(prompt.text).count("\n") + 1
            lost = "this" if lines == 1 else f"these {lines} lines, up to the next `-->`"
            message = (
                f"xcsh deletes every HTML comment, even in code, so the model never sees {lost}. "
                f"Write `<{SPLITTER}!--` to keep it."
            )
            starts = re.finditer("<!--", span.of(prompt.text))
            edits = tuple(insertion(span.start + found.start() + 1, SPLITTER) for found in starts)
            yield Problem(
                "template-drops-text", span, message, fixes=(Fix("Keep the comment", edits),)
            )


def template_problems(prompt: Prompt) -> Iterator[Problem]:
    if template.is_template(prompt.body.text):
        from slash_lsp.hosts.xcsh import template_analysis

        yield from template_analysis.problems(prompt)


def second_header(prompt: Prompt) -> Iterator[Problem]:
    """Report a body that starts with `---`, for the providers whose files xcsh 17 cuts twice."""
    first_body = header.read(prompt.text).body
    if (lost := len(first_body.text) - len(prompt.body.text)) and first_body.text.startswith("---"):
        message = (
            "xcsh cuts this off as a second header. Start the body with something other than `---`."
        )
        yield Problem("template-drops-text", first_body.locate(0, lost), message)


def alterations(body: str, typed: str) -> Iterator[Problem]:
    for group in _QUOTE_GROUP.finditer(typed):
        at, mark = group.start(), group[0][0]
        is_unclosed = len(group[0]) == 1 or group[0][-1] != mark
        # Quotes around a word, or after `key=`, are meant to group. Others are part of the text.
        if is_unclosed or typed[at - 1 : at] not in " \t\n=":
            yield protect_word(
                typed, at, f"xcsh reads this `{mark}` as opening a quote, and removes it"
            )
    if indent := re.search(
        r"(?<=\n)(?: {2,}|\t)[ \t]*", _QUOTE_GROUP.sub(lambda m: "x" * len(m[0]), typed)
    ):
        message = (
            "xcsh shrinks each run of spaces to one, so indentation is lost. "
            "Put the text in quotes."
        )
        yield Problem("argument-altered", Span(*indent.span()), message)
    used = {arguments.dollar_bounds(match) for match in arguments.DOLLAR_PLACEHOLDER.finditer(body)}
    if re.search(r"\$ARGUMENTS|\$@(?!\[[0-9])", body):
        yield from replacement_patterns(typed, "xcsh", r"\$[$&`]")
    for index, word in enumerate(
        arguments.split_words(typed) if "{{" in typed or "$@" in typed else ()
    ):
        # Only what goes in through a `$` placeholder is read again.
        if "{{" not in word.text and "$" not in word.text:
            continue
        if any(start <= index and (stop is None or index < stop) for start, stop in used):
            yield from _read_again(typed, word)


def _read_again(typed: str, word: Word) -> Iterator[Problem]:
    for match in re.finditer(r"(?<!\\)\{\{++(?!!\}\})|\$@", word.span.of(typed)):
        span = Span(*match.span()).shifted(word.span.start)
        if match[0] == "$@":
            message = f"xcsh may replace this {quoted(match[0])} with all the arguments."
            fix = Fix("Keep `$@` as text", (insertion(span.start + 1, SPLITTER),))
            yield Problem(
                "argument-altered", span, f"{message} Write `${SPLITTER}@`.", fixes=(fix,)
            )
        else:
            message = (
                "xcsh renders the arguments as Handlebars, so this vanishes or fails. Write `\\{{`."
            )
            fix = Fix("Escape `{{`", (insertion(span.start, "\\"),))
            yield Problem("argument-altered", span, message, fixes=(fix,))
