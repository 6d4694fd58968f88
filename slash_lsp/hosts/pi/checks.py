"""The diagnostic rules for pi's templates and skills."""

import re
from collections.abc import Iterator

from slash_lsp.base.problems import Fix, Problem, quoted
from slash_lsp.formats.yaml_quoting import quote_edits
from slash_lsp.hosts.pi import AGENT
from slash_lsp.hosts.pi.arguments import find_placeholders
from slash_lsp.hosts.shared.foreign_syntax import ARGUMENTS, SHELL, in_prose
from slash_lsp.prompts.prompt import Prompt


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
    for span, written in in_prose(prompt, SHELL):
        yield Problem("not-replaced", span, f"{AGENT} sends {quoted(written)} as it is {advice}")


def placeholder_in_skill(prompt: Prompt) -> Iterator[Problem]:
    advice = "in a skill, and puts the arguments after the skill. Refer to them in words."
    for span, written in in_prose(prompt, ARGUMENTS):
        yield Problem("not-replaced", span, f"{AGENT} sends {quoted(written)} as it is {advice}")
