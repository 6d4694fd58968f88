"""What Copilot tells the model of one skill, and when it tells nothing."""

import re
from collections.abc import Iterator

from slash_lsp.base.problems import Problem, quoted
from slash_lsp.base.text import Span
from slash_lsp.formats import javascript
from slash_lsp.hosts.copilot import AGENT
from slash_lsp.hosts.shared.cuts import first_units, lost_span
from slash_lsp.prompts.prompt import Prompt

LONGEST = 1024
MANUAL_KEY = "disable-model-invocation"
RESERVED_ENDING = "troubleshoot"
"""Copilot takes any skill whose folder ends so for its own, which needs the debug log."""
_RESERVED = (
    f"{AGENT} keeps a skill from the model if its folder's name ends in `{RESERVED_ENDING}`."
)
_TAG = re.compile("<[^>]+>")
_COMPARISON = re.compile(r"<[\s\d=-]\S*\s")


def without_tags(prompt: Prompt) -> str:
    """Return the description less everything from a `<` to the next `>`."""
    text = prompt.untrimmed("description") or ""
    end = text.rfind(">") + 1  # Searching further would take quadratic time.
    return _TAG.sub("", text[:end]) + text[end:]


def why_unlisted(prompt: Prompt, *, is_reserved: bool) -> str | None:
    if prompt.value(MANUAL_KEY) is True:
        return f"`{MANUAL_KEY}: true` keeps it from the model."
    if not without_tags(prompt):
        return f"{AGENT} finds no `description`, and keeps such a skill from the model."
    return _RESERVED if is_reserved else None


def listing_problems(prompt: Prompt, *, is_reserved: bool) -> Iterator[Problem]:
    """Report what the model does not get of a skill that is meant for it."""
    if why_unlisted(prompt, is_reserved=False):
        return
    if is_reserved:
        span = prompt.span_of("name") or Span(0, 3)
        yield Problem("frontmatter-value", span, f"{_RESERVED} Rename the folder.")
        return
    text, plain = prompt.untrimmed("description") or "", without_tags(prompt)
    end = len(first_units(plain, LONGEST))
    lost = javascript.length(plain[end:].rstrip())
    comparison = None
    for tag in _TAG.finditer(text, 0, text.rfind(">") + 1):
        if tag.start() >= end:
            break
        end += len(tag[0])
        # A real tag is not missed, but the words between two comparisons are.
        comparison = comparison or (tag if _COMPARISON.match(tag[0]) else None)
    if comparison:
        start = lost_span(prompt, "description", text[: comparison.start()]).start
        last = lost_span(prompt, "description", text[: comparison.end() - 1]).start
        message = (
            f"{AGENT} takes {quoted(comparison[0])} for a tag, and removes it from the description "
            "that the model gets. Write `<` and `>` in words."
        )
        yield Problem("frontmatter-value", Span(start, last + 1), message)
    if lost:
        message = (
            f"{AGENT} cuts a description at {LONGEST:,} characters, so the model does not get the "
            f"last {lost:,}. Shorten it."
        )
        yield Problem("frontmatter-value", lost_span(prompt, "description", text[:end]), message)
