"""What Claude Code tells the model of one skill or command, given room."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from slash_lsp.base.problems import Fault, Problem
from slash_lsp.catalog.config_files import strings
from slash_lsp.formats import javascript
from slash_lsp.hosts.claude import AGENT
from slash_lsp.hosts.claude.body_checks import Context
from slash_lsp.hosts.claude.header import as_listed
from slash_lsp.hosts.shared.cuts import lost_span
from slash_lsp.prompts.dialect import Dialect
from slash_lsp.prompts.prompt import Prompt

JOINT = " - "
"""What stands between a description and `when_to_use`."""
SWITCHED_OFF = Fault(
    "not-loaded", f"`skillOverrides` in the settings turns it off, so {AGENT} refuses it."
)
_TRIGGER = (
    r'(?i)\b(?:use|if|when|whenever|trigger\w*|activat\w+|invok\w+|not for|instead)\b|["\u201c]'
)


class ListedDialect(Dialect):
    """A kind of file that the listing of skills holds."""

    agent = AGENT
    callers = ("user", "model")

    def __init__(self, context: Context) -> None:
        self.context = context
        if context.is_switched_off:
            self.hides = _always

    def listed(self, prompt: Prompt) -> str:
        """Return the text that follows its name, before any cut."""
        raise NotImplementedError


def _always(text: str) -> bool:
    return True


def escaped(text: str) -> str:
    return as_listed(text).replace("<", "&lt;").replace(">", "&gt;")


def capped(text: str, cap: int) -> str:
    if javascript.length(text) <= cap:
        return text
    # Half of a surrogate pair is sent as U+FFFD.
    return javascript.code_units(text[:cap])[: 2 * cap - 2].decode("utf-16-be", "replace") + "…"


def written_description(prompt: Prompt) -> str:
    value = prompt.value("description")
    is_text = javascript.is_primitive(value) and value is not None
    return javascript.trim(javascript.to_string(value)) if is_text else ""


def header_text(prompt: Prompt, key: str) -> str:
    value = prompt.value(key)
    return "" if value is None else javascript.to_string(value)


def waits_for_paths(prompt: Prompt) -> bool:
    """Whether a skill's `paths` limits it. `**` alone does not."""
    value = prompt.value("paths")
    globs = (value if isinstance(value, str) else ",".join(strings(value))).split(",")
    return any(glob.strip().removesuffix("/**") not in ("", "**") for glob in globs)


def long_description(dialect: ListedDialect, prompt: Prompt) -> Iterator[Problem]:
    context, cap = dialect.context, dialect.context.description_cap
    length = javascript.length(dialect.listed(prompt))
    if length <= cap or context.is_name_only or "model" in dialect.bars(prompt):
        return
    if context.is_skill and not context.is_in_plugin and waits_for_paths(prompt):
        return
    trigger = header_text(prompt, "when_to_use")
    before_trigger = length - javascript.length(escaped(trigger))
    if trigger and before_trigger - len(JOINT) < cap:
        key, text, room = "when_to_use", trigger, max(cap - 1 - before_trigger, 0)
    else:
        key, text, room = "description", written_description(prompt), cap - 1
    if not text or (key == "description" and context.description):
        return
    ends = range(1, min(len(text), 4 * cap) + 1)
    kept = bisect_right(ends, room, key=lambda end: javascript.length(escaped(text[:end])))
    what = "`description` and `when_to_use`" if trigger else "description"
    message = (
        f"{AGENT} shows the model only the first {cap - 1:,} of the {length:,} characters of this "
        f"{what}, and drops it from here on. Shorten it, and put the triggers first."
    )
    span, is_slight = lost_span(prompt, key, text[:kept]), not trigger and _is_slight(text, kept)
    yield Problem("frontmatter-value", span, message, "hint" if is_slight else None)


def _is_slight(description: str, cut: int) -> bool:
    """Whether a cut takes only a short tail, after all that says when to use the skill."""
    kept, lost = description[:cut], description[cut:]
    is_short = 2 * len(lost) < len(kept)
    return is_short and bool(re.search(_TRIGGER, kept)) and not re.search(_TRIGGER, lost)
