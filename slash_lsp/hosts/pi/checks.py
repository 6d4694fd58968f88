"""The diagnostic rules for pi's templates and skills."""

import re
from collections.abc import Iterator

from slash_lsp.base.problems import Fix, Problem, quoted
from slash_lsp.formats.yaml_quoting import quote_edits
from slash_lsp.hosts.pi import AGENT
from slash_lsp.hosts.pi.arguments import find_placeholders
from slash_lsp.hosts.shared.foreign_syntax import ARGUMENTS, SHELL, in_prose
from slash_lsp.prompts.placeholders import NEAR_MISS
from slash_lsp.prompts.prompt import Prompt

# pi reads only the first, but each shows that the author expects arguments.
_ARGUMENT_KEYS = ("argument-hint", "args", "arguments", "argument", "params", "parameters")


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
    """Report a header that asks for arguments, above a body that takes none."""
    key = next(filter(prompt.value, _ARGUMENT_KEYS), None)
    # A misspelled placeholder has a finding of its own.
    if not key or any(find_placeholders(prompt.body.text)) or in_prose(prompt, NEAR_MISS):
        return
    hint = prompt.value(key)
    is_denial = re.match(r"(?i)\W*(?:none|no arg|n/a|$)", hint) if isinstance(hint, str) else False
    if not is_denial and (span := prompt.span_of(key)):
        message = (
            f"The body has no placeholder, so {AGENT} drops the arguments. "
            f"Add `$ARGUMENTS` to the body, or remove `{key}`."
        )
        yield Problem("argument-mismatch", span, message)


def inline_shell(prompt: Prompt) -> Iterator[Problem]:
    advice = "and does not run it. Tell the model to run it instead."
    for span, written in in_prose(prompt, SHELL):
        message = f"{AGENT} sends {quoted(written)} as it is {advice}"
        yield Problem("not-replaced", span, message, cause=written)


def placeholder_in_skill(prompt: Prompt) -> Iterator[Problem]:
    advice = "in a skill, and puts the arguments after the skill. Refer to them in words."
    for span, written in in_prose(prompt, ARGUMENTS):
        message = f"{AGENT} sends {quoted(written)} as it is {advice}"
        yield Problem("not-replaced", span, message, cause=written)
