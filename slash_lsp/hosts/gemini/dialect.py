"""How Gemini CLI reads and expands TOML commands."""

import re
import shlex
from collections.abc import Iterable, Mapping

from slash_lsp.base.problems import Fix, InputError, Problem, quoted
from slash_lsp.base.text import (
    Edit,
    Excerpt,
    Span,
    apply_edits,
    find_all,
    first_line,
    insertion,
    is_one_slip_from,
)
from slash_lsp.formats import javascript
from slash_lsp.formats.frontmatter import Field, Header
from slash_lsp.formats.toml import located_fields, parse_toml, string_content, unclosed_string
from slash_lsp.hosts.gemini import AGENT
from slash_lsp.hosts.gemini.arguments import ARGS, GeminiArguments, inclusion_spans, shell_commands
from slash_lsp.hosts.gemini.body_checks import CHECKS, unclosed_inclusion
from slash_lsp.hosts.gemini.vocabulary import VOCABULARY
from slash_lsp.hosts.shared.toml_files import invalid_toml
from slash_lsp.prompts.dialect import Dialect, Flaw
from slash_lsp.prompts.header_edits import line_ending
from slash_lsp.prompts.inclusions import AttachmentSyntax, Inclusions
from slash_lsp.prompts.prompt import Call, Prompt

_SKIPS = f"{AGENT} skips this file"
_WHEN_EMPTY = "Please continue."
_KEY_LINE = r"""(?m)^[ \t]*+(?:["']?(?P<own>prompt|description)["']?[ \t]*=|[\w"'. -]++=|\[)"""
_MOST_ENDS_TRIED = 20
_ATTACHMENTS = AttachmentSyntax(
    "@{",
    r"@\{([^{}\n]*+)",
    applies_to_arguments=False,
    effect="puts the file's text in its place unless it is ignored",
    ignore_file=".geminiignore",
    spell=lambda path: "@{" + path,
)


class _Command(Dialect):
    agent = AGENT
    arguments = GeminiArguments()
    vocabulary = VOCABULARY
    inclusions = Inclusions(_ATTACHMENTS, shell_commands)
    checks = CHECKS

    def read(self, text: str) -> Prompt:
        whole = Excerpt(text)
        try:
            fields = located_fields(text)
        except InputError as error:
            fixes = () if error.code == "limit" else _closing_fix(text)
            return _skipped(text, invalid_toml(text, error, _SKIPS)._replace(fixes=fixes))
        for name in ("prompt", "description"):
            if name in fields and not isinstance(fields[name].value, str):
                message = f"`{name}` must be a string, so {_SKIPS}. Put it in quotes."
                span = fields[name].value_span
                return _skipped(text, Problem("frontmatter-value", span, message, "error"))
        if "prompt" not in fields:
            return _skipped(text, _no_prompt(text, fields))
        body = string_content(whole.cut(*fields["prompt"].value_span))
        return Prompt(text, Header(whole, fields, whole), body)

    def hint(self, prompt: Prompt) -> str | None:
        return None

    def flaw(self, prompt: Prompt) -> Flaw | None:
        return next((Flaw(problem.as_fault()) for problem in unclosed_inclusion(prompt)), None)

    def expand(self, prompt: Prompt, call: Call) -> str:
        body, invocation = prompt.body.text, call.invocation
        typed = re.sub(f"[{javascript.WHITESPACE}]+", " ", javascript.trim(invocation.arguments))
        list(inclusion_spans(prompt.body, "@"))  # It raises if one is never closed.
        in_shell = {at for span in inclusion_spans(prompt.body, "!") for at in range(*span)}
        escaped = shlex.quote(typed)
        edits = [
            Edit(Span(at, at + len(ARGS)), escaped if at in in_shell else typed)
            for at in find_all(body, ARGS)
        ]
        javascript.check_output_size(len(edits) * len(escaped))
        if typed and not edits:
            return f"{body}\n\n{javascript.trim(invocation.line)}"
        return apply_edits(body, edits) or _WHEN_EMPTY

    def caveats(self, prompt: Prompt, expansion: str) -> Iterable[str]:
        """Name the file's inclusions. Gemini CLI looks for none in the arguments."""
        return super().caveats(prompt, prompt.body.text)


def _closing_fix(text: str) -> tuple[Fix, ...]:
    """Close a string before the command's next key, or else at the end. No fix if in doubt."""
    if not (opening := unclosed_string(text)):
        return ()
    marks = opening.of(text)

    def closing(at: int) -> Edit | None:
        edit = insertion(at, marks + (line_ending(text) if text.endswith("\n", 0, at) else ""))
        try:
            parse_toml(apply_edits(text, [edit]))
        except InputError:
            return None
        return edit

    keys = list(re.compile(_KEY_LINE).finditer(text, opening.end))
    own = next((key for key in keys if key["own"]), None)
    end = own.start() if own else len(text)
    earlier = [key.start() for key in keys if key.start() < end][-_MOST_ENDS_TRIED:]
    last_line = text[opening.end : end].rstrip().rpartition("\n")[2].strip()
    # That line may be a comment on the key, or a mistyped attempt to close the string.
    is_odd = (own and last_line.startswith("#")) or re.search(r"""^["']$|["']{2}$""", last_line)
    if is_odd or any(map(closing, earlier)) or not (edit := closing(end)):
        return ()
    place = f"before `{own['own']}`" if own else "at the end"
    return (Fix(f"Add the closing `{marks}` {place}", (edit,)),)


def _no_prompt(text: str, fields: Mapping[str, Field]) -> Problem:
    message = f"There is no `prompt`, so {_SKIPS}."
    for name, field in fields.items():
        if is_one_slip_from(name.lower(), "prompt") or name in ("template", "content", "body"):
            fix = Fix("Change to `prompt`", (Edit(field.key_span, "prompt"),))
            message += f" Is {quoted(name)} meant to be it?"
            return Problem("frontmatter-value", field.key_span, message, "error", (fix,))
    return Problem("frontmatter-value", first_line(text), f"{message} Add one.", "error")


def _skipped(text: str, problem: Problem) -> Prompt:
    return Prompt(text, None, Excerpt("")).refused(problem)


COMMAND = _Command()
