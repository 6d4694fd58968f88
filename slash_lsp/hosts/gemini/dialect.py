"""How Gemini CLI reads and expands TOML commands, and calls skills."""

import re
import shlex
from collections.abc import Iterable, Iterator

from slash_lsp.base.problems import Fix, InputError, Problem, quoted
from slash_lsp.base.text import Edit, Excerpt, Span, apply_edits, find_all, first_line
from slash_lsp.formats import javascript
from slash_lsp.formats.frontmatter import Header
from slash_lsp.formats.toml import located_fields, string_content
from slash_lsp.hosts.shared.skills import WholeSkill
from slash_lsp.prompts.dialect import Call, Dialect, Prompt
from slash_lsp.prompts.inclusions import AttachmentSyntax
from slash_lsp.prompts.vocabulary import Key, Placeholder, Term

AGENT = "Gemini CLI"
_ARGS = "{{args}}"
_SKIPS = f"{AGENT} skips this file"
_LOOKALIKE = re.compile(r"\$ARGUMENTS\b|\{\{(?: +args *| *args +|ARGS|arguments)\}\}")


class _Command(Dialect):
    agent = AGENT
    placeholder_opening = _ARGS
    key_separator = " = "
    attachments = AttachmentSyntax(
        "@{", r"@\{([^{}\n]*+)", False, "puts the file's text in its place unless it is ignored"
    )
    keys = (
        Key("prompt", "What the model gets. Required."),
        Key("description", "What completion says of it."),
    )

    def read(self, text: str) -> Prompt:
        whole = Excerpt(text)
        try:
            fields = located_fields(text)
        except InputError as error:
            message = f"Invalid TOML: {error.message}. {_SKIPS}. Mend it."
            return _skipped(
                text, Problem(error.code, error.span or first_line(text), message, "error")
            )
        for name in ("prompt", "description"):
            if name in fields and not isinstance(fields[name].value, str):
                message = f"`{name}` must be a string, so {_SKIPS}. Put it in quotes."
                return _skipped(
                    text, Problem("frontmatter-value", fields[name].value_span, message, "error")
                )
        if "prompt" not in fields:
            message = f"There is no `prompt`, so {_SKIPS}. Add one."
            return _skipped(text, Problem("frontmatter-value", first_line(text), message, "error"))
        return Prompt(
            text,
            Header(whole, fields, whole),
            string_content(whole.cut(*fields["prompt"].value_span)),
        )

    def hint(self, prompt: Prompt) -> str | None:
        return None

    def is_in_header(self, prompt: Prompt, offset: int) -> bool:
        before = prompt.text[:offset]
        is_in_string = before.count('"""') % 2 or before.count("'''") % 2
        return not is_in_string and "=" not in before.rpartition("\n")[2]

    def expand(self, prompt: Prompt, call: Call) -> str:
        body, invocation = prompt.body.text, call.invocation
        typed = re.sub(f"[{javascript.WHITESPACE}]+", " ", javascript.trim(invocation.arguments))
        in_shell = {at for span in _shell_spans(prompt.body) for at in range(*span)}
        escaped = shlex.quote(typed)
        edits = [
            Edit(Span(at, at + len(_ARGS)), escaped if at in in_shell else typed)
            for at in find_all(body, _ARGS)
        ]
        javascript.check_output_size(len(edits) * len(escaped))
        if typed and not edits:
            return f"{body}\n\n{javascript.trim(invocation.line)}"
        return apply_edits(body, edits)

    def caveats(self, prompt: Prompt, expansion: str) -> Iterable[str]:
        """Gemini CLI looks for inclusions in the file alone, not in the arguments."""
        return super().caveats(prompt, prompt.body.text)

    def shell_commands(self, text: str) -> Iterable[str]:
        commands = (span.of(text)[2:-1] for span in _shell_spans(Excerpt(text)))
        return (command.replace(_ARGS, "<the arguments, quoted>") for command in commands)

    def body_problems(self, prompt: Prompt) -> Iterable[Problem]:
        try:
            list(_shell_spans(prompt.body))
        except InputError as error:
            yield Problem(error.code, error.span or Span(0, 0), error.message)
        for match in _LOOKALIKE.finditer(prompt.body.text) if _ARGS not in prompt.body.text else ():
            span = prompt.body.locate(*match.span())
            message = (
                f"{AGENT} sends {quoted(match[0])} as it is. Its only placeholder is `{_ARGS}`."
            )
            yield Problem(
                "argument-mismatch",
                span,
                message,
                fixes=(Fix(f"Change to `{_ARGS}`", (Edit(span, _ARGS),)),),
            )

    def placeholders(self, prompt: Prompt) -> Iterable[Placeholder]:
        return (
            Placeholder(prompt.body.locate(at, at + len(_ARGS)))
            for at in find_all(prompt.body.text, _ARGS)
        )

    def terms(self, prompt: Prompt) -> Iterable[Term]:
        return [
            Term("args", "All the arguments, with each run of whitespace made one space.", "helper")
        ]


def _skipped(text: str, problem: Problem) -> Prompt:
    return Prompt(text, None, Excerpt(""), (problem,), problem.as_refusal())


def _shell_spans(body: Excerpt) -> Iterator[Span]:
    """Each `!{...}`, whose braces nest."""
    depth = start = 0
    for brace in re.finditer(r"!?\{|\}", body.text) if "!{" in body.text else ():
        if brace[0] == "!{" and not depth:
            depth, start = 1, brace.start()
        elif depth:
            depth += -1 if brace[0] == "}" else 1
            if not depth:
                yield Span(start, brace.end())
    if depth:
        message = f"This `!{{` is never closed, so {AGENT} fails to run the command. Add the `}}`."
        raise InputError("template-syntax", message, body.locate(start, start + 2))


class _Skill(WholeSkill):
    agent = AGENT
    required = ("name", "description")

    def expand(self, prompt: Prompt, call: Call) -> str:
        if call.is_bare:
            return prompt.body.text
        return javascript.trim(call.invocation.arguments) or f"Use the skill {call.invocation.name}"

    def caveats(self, prompt: Prompt, expansion: str) -> Iterable[str]:
        return [f"{AGENT} first calls its skill tool, which gives the model the skill's text."]


COMMAND = _Command()
SKILL = _Skill()
