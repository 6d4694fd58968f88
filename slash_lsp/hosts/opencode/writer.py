"""Writing a command or a skill for OpenCode."""

import re
from collections.abc import Iterator, Sequence

from slash_lsp.base.text import Span
from slash_lsp.catalog.entries import Kind
from slash_lsp.formats.markdown import CodeRegions
from slash_lsp.prompts.inclusions import AT_PATH
from slash_lsp.prompts.placeholders import Placeholder
from slash_lsp.prompts.writer import Escape, Header, Writer, spaced

_SHELL_LANGUAGES = ("", "sh", "bash", "zsh", "shell")
_UNUSED_POSITION = "$99"


class OpenCodeWriter(Writer):
    def __init__(self, kind: Kind) -> None:
        if kind != "skill":
            self.keys, self.fork = ("argument-hint",), ("subtask", "true")

    def argument(self, item: Placeholder, before: str, after: str) -> str | None:
        if not item.is_positional:
            return "$ARGUMENTS"
        is_one = item.stop == item.start + 1
        return f"${item.start + 1}" + " " * after[:1].isdigit() if is_one else None

    def closing(self, placeholders: Sequence[Placeholder]) -> str:
        """The highest position takes the rest too, which is wrong where more words are expected."""
        kinds = {item.is_positional for item in placeholders}
        return _UNUSED_POSITION if len(kinds) > 1 else ""

    def file(self, header: Header, body: str) -> str:
        text = super().file(header, body)
        if header and body.endswith(f"\n{_UNUSED_POSITION}"):
            why = f"# The closing {_UNUSED_POSITION} keeps the highest position to one argument."
            return text.replace("\n", f"\n{why}\n", 1)
        return text

    def shell(self, command: str) -> str | None:
        return None if "`" in command else f"!`{command}`"

    def attachment(self, path: str) -> str | None:
        return AT_PATH.spell(path)

    def escapes(self, text: str) -> Iterator[Escape]:
        """It has no escape for `$`, so this writes the nearest that means the same."""
        yield from spaced("!`", text)
        code = CodeRegions(text)
        for match in re.finditer(r"\$([0-9]+|ARGUMENTS)", text):
            region, line = code.at(match.start()), text[: match.start()].rpartition("\n")[2]
            is_variable = match[1] == "ARGUMENTS" or (
                region and region.language in _SHELL_LANGUAGES and not match[1][1:]
            )
            written = f"${{{match[1]}}}" if is_variable and "awk" not in line else f"$ {match[1]}"
            yield Escape(Span(*match.span()), written, written)
