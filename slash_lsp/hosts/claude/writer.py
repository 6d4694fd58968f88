"""Writing a command or a skill for Claude Code."""

import re
from collections.abc import Iterator

from slash_lsp.base.text import Span
from slash_lsp.catalog.entries import Kind
from slash_lsp.hosts.claude.arguments import slots
from slash_lsp.hosts.claude.inclusions import shell_commands
from slash_lsp.hosts.claude.permissions import find_refusal, split_rules
from slash_lsp.prompts.drafts import Variable
from slash_lsp.prompts.inclusions import in_quotes_if_spaced
from slash_lsp.prompts.placeholders import Placeholder
from slash_lsp.prompts.writer import Escape, Header, Writer, as_scalar, value_of


class ClaudeWriter(Writer):
    keys = ("argument-hint", "user-invocable", "disable-model-invocation")
    fork = ("context", "fork")
    is_offered_to_model = True

    def __init__(self, kind: Kind) -> None:
        self._is_skill = kind == "skill"

    def argument(self, item: Placeholder, before: str, after: str) -> str | None:
        gap = " " * before.endswith("\\")
        if not item.is_positional:
            return f"{gap}$ARGUMENTS" + " " * bool(re.match(r"\[\d+\]", after))
        if item.stop != item.start + 1:
            return None
        short, lead = f"${item.start}", before[-3:] + gap
        is_read = Span(len(lead), len(lead + short)) in (
            slot.span for slot in slots(lead + short + after[:6], ())
        )
        return gap + (short if is_read else f"$ARGUMENTS[{item.start}]")

    def shell(self, command: str) -> str | None:
        if "`" not in command and "\n" not in command:
            return f"!`{command}`"
        return None if "```" in command else f"```!\n{command}\n```"

    def permitting(self, header: Header, command: str) -> Header | None:
        rules = split_rules(value_of(header, "allowed-tools"))
        if not find_refusal(command, rules):
            return header
        # Only a wildcard would cover an argument, and that allows more than this command.
        rule = f"Bash({command})"
        if re.search(r"\$(?:ARGUMENTS|\d)|[*\n]", command) or split_rules(rule) != [rule]:
            return None
        return header | {"allowed-tools": as_scalar(", ".join((*rules, rule)))}

    def attachment(self, path: str) -> str | None:
        return in_quotes_if_spaced(path)

    def variable(self, variable: Variable) -> str | None:
        is_filled = variable.folder != "package" and "PLUGIN" not in variable.written
        is_filled = is_filled and (self._is_skill or variable.folder != "skill")
        return variable.written if is_filled and "CLAUDE_" in variable.written else None

    def model(self, name: str) -> str | None:
        return name.removeprefix("anthropic/") if name.startswith("anthropic/claude-") else None

    def escapes(self, text: str) -> Iterator[Escape]:
        for slot in slots(text, ()):
            at = slot.span.end - 1 if slot.is_escape else slot.span.start
            # A backslash of the text's own must not touch the one that escapes.
            yield Escape(Span(at, at + 1), " " * text.endswith("\\", 0, at) + "\\$")
        for shell in shell_commands(text):
            at = text.index("!", shell.span.start)
            yield Escape(Span(at, at + 1), "! " if at == shell.span.start else " !")
