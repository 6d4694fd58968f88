"""The diagnostic rules for pi's templates and skills."""

import re
from collections.abc import Iterator

from slash_lsp.base.limits import examined
from slash_lsp.base.problems import Fix, Problem, quoted
from slash_lsp.base.text import matches_at
from slash_lsp.formats.markdown import CodeRegions
from slash_lsp.formats.yaml_quoting import quote_edits
from slash_lsp.hosts.pi import AGENT
from slash_lsp.hosts.pi.arguments import find_placeholders
from slash_lsp.prompts.prompt import Prompt

_SHELL = re.compile(r"!(?<!\S!)`[^`\n]++`")
_ARGUMENTS = re.compile(r"\$ARGUMENTS\b")


def hint_is_not_text(prompt: Prompt) -> Iterator[Problem]:
    """Report `argument-hint: [file]`, which is a list to YAML."""
    is_text = isinstance(prompt.value("argument-hint"), str | None)
    if is_text or not (field := prompt.field("argument-hint")):
        return
    span = field.value_span
    written = span.of(prompt.text)
    is_inline = "\n" not in written and not written.startswith("- ")
    message = f"YAML does not read this as text, so {AGENT} shows no hint. Put it in quotes."
    fixes = (Fix("Quote the value", quote_edits(span, written)),) if is_inline else ()
    yield Problem("frontmatter-value", span, message, fixes=fixes)


def hint_without_placeholder(prompt: Prompt) -> Iterator[Problem]:
    if not (hint := prompt.value("argument-hint")) or any(find_placeholders(prompt.body.text)):
        return
    is_denial = re.match(r"(?i)\W*(?:none|no arg|n/a|$)", hint) if isinstance(hint, str) else False
    if not is_denial and (span := prompt.span_of("argument-hint")):
        message = (
            f"The body has no placeholder, so {AGENT} drops the arguments. "
            "Add `$ARGUMENTS` to the body, or remove the hint."
        )
        yield Problem("argument-mismatch", span, message)


def inline_shell(prompt: Prompt) -> Iterator[Problem]:
    advice = "and does not run it. Tell the model to run it instead."
    return _sent_as_text(prompt, _SHELL, "!", advice)


def placeholder_in_skill(prompt: Prompt) -> Iterator[Problem]:
    advice = "in a skill, and puts the arguments after the skill. Refer to them in words."
    return _sent_as_text(prompt, _ARGUMENTS, "$", advice)


def _sent_as_text(
    prompt: Prompt, pattern: re.Pattern[str], first: str, advice: str
) -> Iterator[Problem]:
    """Report another agent's syntax, except in code, where it is an example."""
    body = prompt.body
    if matches := list(
        examined(matches_at(pattern, body.text, first), "uses of another agent's syntax")
    ):
        code = CodeRegions(body.text)
        for match in matches:
            if not code.at(match.start()):
                message = f"{AGENT} sends {quoted(match[0])} as it is {advice}"
                yield Problem("not-replaced", body.locate(*match.span()), message)
