"""The diagnostic rules for pi's templates and skills."""

import re
from collections.abc import Iterator
from itertools import islice

from slash_lsp.base.problems import Fix, Problem, quoted
from slash_lsp.formats.markdown import CodeRegions
from slash_lsp.formats.yaml_quoting import quote_edits
from slash_lsp.hosts.pi import AGENT
from slash_lsp.hosts.pi.arguments import find_placeholders
from slash_lsp.prompts.prompt import Prompt

_MOST_EXAMINED = 200


def hint_is_not_text(prompt: Prompt) -> Iterator[Problem]:
    """Report `argument-hint: [file]`, which is a list to YAML."""
    field = prompt.field("argument-hint")
    if not field or isinstance(field.value, str | None):
        return
    span = field.value_span
    written = span.of(prompt.text)
    is_inline = "\n" not in written and not written.startswith("- ")
    message = f"YAML does not read this as text, so {AGENT} shows no hint. Put it in quotes."
    fixes = (Fix("Quote the value", quote_edits(span, written)),) if is_inline else ()
    yield Problem("frontmatter-value", span, message, fixes=fixes)


def hint_without_placeholder(prompt: Prompt) -> Iterator[Problem]:
    span, hint = prompt.span_of("argument-hint"), prompt.value("argument-hint")
    is_denial = re.match(r"(?i)\W*(?:none|no arg|n/a|$)", hint) if isinstance(hint, str) else False
    if span and hint and not is_denial and not any(find_placeholders(prompt.body.text)):
        message = (
            f"The body has no placeholder, so {AGENT} drops the arguments. "
            "Add `$ARGUMENTS` to the body, or remove the hint."
        )
        yield Problem("argument-mismatch", span, message)


def inline_shell(prompt: Prompt) -> Iterator[Problem]:
    advice = "and does not run it. Tell the model to run it instead."
    return _sent_as_text(prompt, r"!(?<!\S!)`[^`\n]++`", advice)


def placeholder_in_skill(prompt: Prompt) -> Iterator[Problem]:
    advice = "in a skill, and puts the arguments after the skill. Refer to them in words."
    return _sent_as_text(prompt, r"\$ARGUMENTS\b", advice)


def _sent_as_text(prompt: Prompt, pattern: str, advice: str) -> Iterator[Problem]:
    """Report another agent's syntax, except in code, where it is an example."""
    body = prompt.body
    if matches := list(islice(re.finditer(pattern, body.text), _MOST_EXAMINED)):
        code = CodeRegions(body.text)
        for match in matches:
            if not code.at(match.start()):
                message = f"{AGENT} sends {quoted(match[0])} as it is {advice}"
                yield Problem("not-replaced", body.locate(*match.span()), message)
