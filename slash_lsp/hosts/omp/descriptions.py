"""The start of a skill's description, which omp lists until a model has summarised the whole."""

import re
from collections.abc import Iterator

from slash_lsp.base.problems import Problem
from slash_lsp.formats import javascript
from slash_lsp.hosts.shared.cuts import lost_span
from slash_lsp.hosts.shared.omp_family.listing import written_description
from slash_lsp.prompts.prompt import Prompt

LONGEST = 100
_SHORTEST_SENTENCE = 40


def one_line(text: str) -> str:
    return re.sub(f"[{javascript.WHITESPACE}]+", " ", text).strip(" ")


def shortened(line: str) -> str:
    """Return a line that is short enough, else its first sentence, else its first words."""
    if javascript.length(line) <= LONGEST:
        return line
    start = _first_units(line, LONGEST - 1)
    sentence = re.match(r".*?[.!?](?= |\Z)", start)
    if sentence and javascript.length(sentence[0]) >= _SHORTEST_SENTENCE:
        return sentence[0]
    return (start.rpartition(" ")[0] or _first_units(line, LONGEST - 2)) + "…"


def _first_units(text: str, count: int) -> str:
    """Cut as JavaScript does. Half a character reaches the model as U+FFFD."""
    return javascript.code_units(text[:count])[: 2 * count].decode("utf-16-be", "replace")


def cut_description(prompt: Prompt) -> Iterator[Problem]:
    line = one_line(written_description(prompt))
    if (kept := shortened(line)) != line:
        span = lost_span(prompt, "description", kept.removesuffix("…").removesuffix("\ufffd"))
        message = (
            "omp lists the description only up to here, until a small model has summarised it in "
            f"12 words. Say first when to use the skill, or keep to {LONGEST} characters."
        )
        # Most descriptions are this long, and the summary is made from the whole.
        yield Problem("frontmatter-value", span, message, "hint")
